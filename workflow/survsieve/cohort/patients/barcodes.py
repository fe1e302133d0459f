"""TCGA and TARGET barcodes, which say whose sample it is and of what tissue."""

import re
from typing import NamedTuple

_BARCODE = re.compile(
    r"(?P<patient>TCGA[-._][A-Z\d]{2}[-._][A-Z\d]{4}|TARGET[-._]\d\d[-._][A-Z\d]{6})"
    r"(?:[-._](?P<kind>\d\d)(?P<vial>[A-Z]?)(?P<rest>[-._ ].*)?|\.\d|\.[XY]| \(\d+\))?"
)
# Primary solid, blood and marrow tumours, then a new primary, recurrences and metastases.
_PREFERRED = ("01", "03", "09", "05", "02", "04", "40", "06", "07")
_IN_LETTERS = {"01": "TP|T|TUMOU?R", "02": "TR", "03": "TB", "06": "TM", "10": "NB", "11": "NT|N|NORMAL"}
_LETTERED = re.compile("(?<=[-._])(?:" + "|".join(f"({words})" for words in _IN_LETTERS.values()) + ")$")
NORMAL = 100  # the rank of tissue that is not a tumour


class Barcode(NamedTuple):
    patient: str
    kind: str  # the two digits of the sample type; empty in a patient's barcode
    vial: str
    rest: str

    @property
    def rank(self) -> int:
        """The lowest is the sample to keep."""
        if self.kind[:1] in ("1", "2"):  # normal tissues and controls
            return NORMAL
        return _PREFERRED.index(self.kind) if self.kind in _PREFERRED else len(_PREFERRED) * bool(self.kind)


def barcode(name: str) -> Barcode | None:
    """In any letter case, with dots, underscores or spaces for the dashes, and with Firehose's letters for the type."""
    if not (name := name.upper()).startswith(("TCGA", "TARGET")):
        return None
    name = re.sub(r"[\u2010-\u2014]| (?=\w)", "-", name)
    if letters := _LETTERED.search(name):
        name = name[: letters.start()] + list(_IN_LETTERS)[(letters.lastindex or 1) - 1]
    if not (found := _BARCODE.fullmatch(name)):
        return None
    return Barcode(*(re.sub("[._]", "-", part or "") for part in found.groups()))
