"""What a column's heading says about it."""

import re

_ROW_LABEL = re.compile(
    r"|unnamed: ?0(\.\d)?|column \d+|x(\.\d)?|v1|\.\.\.1|index|level_0|#|no?\.?|nr\.?|obs"
    r"|row[ _.]?(names?|number|no|id)?",
    re.IGNORECASE,
)
_ID_NAME = re.compile(
    r"(.*[ _.])?id(_ref)?|(.*[ _.])?barcode|_?(sample|patient|subject|case|participant|donor|feature|probe|probeset"
    r"|entrez|gene|entrez[ _.]?gene)[ _.]?(id|s|name|no|number)?"
    r"|(p|pt|pat|s|u?subj|study|record)id|mrn|(?-i:.*[a-z]I[Dd])",
    re.IGNORECASE,
)


def is_row_label(name: str) -> bool:
    """No heading, or one that R, pandas or a spreadsheet makes up for row numbers."""
    return _ROW_LABEL.fullmatch(name) is not None


def is_id_name(name: str) -> bool:
    return _ID_NAME.fullmatch(name) is not None and not is_row_label(name)
