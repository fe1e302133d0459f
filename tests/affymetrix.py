"""Writers of Affymetrix's file formats, and arrays simulated from fRMA's model."""

import gzip
import io
import json
import struct
import tarfile
from pathlib import Path

import numpy as np

from survsieve.io.affymetrix.cdf import Layout
from survsieve.microarray.probes import rank_probes, stack_in

REFERENCE = Path(__file__).parent / "reference" / "arrays"
TOY_CDF, TOY_VECTORS = REFERENCE / "toycdf_1.0.0.tar.gz", REFERENCE / "toyfrmavecs_1.0.0.tar.gz"


def toy_values():
    return json.loads((REFERENCE / "values.json").read_text())


def toy_scans():
    """The six arrays that R summarized, as arrays x rows x columns."""
    values = toy_values()
    scans = np.full((6, values["side"] ** 2), 50.0)
    scans[:, values["cells"]] = values["raw"]
    return scans.reshape(6, values["side"], -1)


def tar_of(files, mode="w"):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode=mode) as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return data.getvalue()


def package_data(tarball):
    with tarfile.open(tarball) as tar:
        name = tarball.name.partition("_")[0]
        return tar.extractfile(f"{name}/data/{name}.rda").read()


def _header(scan, chip):
    rows, columns = scan.shape
    lines = [f"Cols={columns}", f"Rows={rows}", f"TotalX={columns}", f"TotalY={rows}"]
    lines += [f"GridCorner{corner}=1 1" for corner in ("UL", "UR", "LR", "LL")]
    lines += [
        f"DatHeader=[0..46000]  scan:CLS=1 RWS=1 \x14  \x14 {chip}.1sq \x14  \x14 6",
        "Algorithm=Percentile",
    ]
    return "\n".join([*lines, "AlgorithmParameters=Percentile:75\n"])


def text_cel(scan, chip="Toy"):
    cells = "".join(f"{x:3}\t{y:3}\t{mean:.1f}\t9.9\t 16\n" for (y, x), mean in np.ndenumerate(scan))
    text = f"[CEL]\nVersion=3\n\n[HEADER]\n{_header(scan, chip)}\n[INTENSITY]\nNumberCells={scan.size}\n"
    text += f"CellHeader=X\tY\tMEAN\tSTDV\tNPIXELS\n{cells}\n[MASKS]\nNumberCells=0\nCellHeader=X\tY\n"
    return text.replace("\n", "\r\n").encode()


def xda_cel(scan, chip="Toy", deviation=9.9):
    cells = np.empty(scan.size, "<f4,<f4,<i2")
    cells["f0"], cells["f1"], cells["f2"] = scan.ravel(), deviation, 16
    texts = (_header(scan, chip).encode(), b"Percentile", b"Percentile=75")
    head = struct.pack("<5i", 64, 4, *scan.shape, scan.size)
    head += b"".join(struct.pack("<i", len(text)) + text for text in texts)
    return head + struct.pack("<4i", 2, 1, 0, 0) + cells.tobytes() + struct.pack("<2h", 1, 1)


def calvin_cel(scan, chip="Toy", kind=b"affymetrix-calvin-intensity"):
    def counted(data):
        return struct.pack(">i", len(data)) + data

    def wide(text):
        return struct.pack(">i", len(text)) + text.encode("utf-16-be")

    header = counted(kind) + counted(b"id") + wide("") + wide("en-US") + struct.pack(">i", 3)
    header += (
        wide("affymetrix-array-type") + counted(chip.encode("utf-16-be") + bytes(20)) + wide("text/plain")
    )
    for side, size in zip(("rows", "cols"), scan.shape, strict=True):
        header += wide(f"affymetrix-cel-{side}") + counted(struct.pack(">i12x", size))
        header += wide("text/x-calvin-integer-32")
    group = 10 + len(header) + 4
    data = struct.pack(">BBiI", 59, 1, 1, group) + header + bytes(4)
    data += struct.pack(">IIi", 0, group + 16, 2) + wide("")
    for name in ("Intensity", "StdDev"):
        head = wide(name) + struct.pack(">ii", 0, 1) + wide(name) + struct.pack(">bii", 6, 4, scan.size)
        start = len(data) + 8 + len(head)
        data += struct.pack(">II", start, start + 4 * scan.size) + head + scan.astype(">f4").tobytes()
    return data


def _pairs(layout):
    """Each set's name and cells as (x, y, bases); every perfect match has a mismatch in the row below."""
    for name, cells in zip(layout.probe_sets, np.split(layout.cells, np.cumsum(layout.sizes)), strict=False):
        places = [divmod(int(cell), layout.columns) for cell in cells]
        yield name, [(x, y + down, bases) for y, x in places for down, bases in ((1, "AA"), (0, "TA"))]


def text_cdf(layout):
    text = (
        f"[CDF]\nVersion=GC3.0\n\n[Chip]\nName={layout.chips[0]}\nRows={layout.rows}\nCols={layout.columns}\n"
    )
    text += f"NumberOfUnits={len(layout.sizes)}\n"
    for unit, (name, cells) in enumerate(_pairs(layout)):
        text += f"\n[Unit{unit}]\nName=NONE\nUnitType=3\nNumberBlocks=1\n\n[Unit{unit}_Block1]\nName={name}\n"
        text += f"NumCells={len(cells)}\nCellHeader=X\tY\tPBASE\tTBASE\tATOM\n"
        text += "".join(f"Cell{k}={x}\t{y}\t{p}\t{t}\t{k // 2}\n" for k, (x, y, (p, t)) in enumerate(cells))
    return text.encode()


def binary_cdf(layout):
    units = [
        struct.pack("<HBiiiiB", 1, 1, len(cells) // 2, 1, len(cells), unit, 2)
        + struct.pack("<iiBBii64s", len(cells) // 2, len(cells), 2, 1, 0, 0, name.encode())
        + b"".join(
            struct.pack("<iHHi2s", k // 2, x, y, 0, bases.encode()) for k, (x, y, bases) in enumerate(cells)
        )
        for unit, (name, cells) in enumerate(_pairs(layout))
    ]
    head = struct.pack("<iiHHiii", 67, 1, layout.columns, layout.rows, len(units), 0, 0) + bytes(
        64 * len(units)
    )
    starts = len(head) + 4 * len(units) + np.cumsum([0, *map(len, units[:-1])])
    return head + starts.astype("<i4").tobytes() + b"".join(units)


def make_layout(sizes, columns, rows, chip="Toy"):
    """Perfect matches lie scattered over the even rows."""
    places = np.arange(columns * rows).reshape(rows, columns)[: rows - 1 : 2].ravel()
    cells = np.split(np.random.default_rng(0).permutation(places), np.cumsum(sizes))[:-1]
    return Layout.of((chip,), columns, rows, [(f"{k}_at", own.tolist()) for k, own in enumerate(cells)])


def on_stack(work, layout, arrays, *arguments):
    with stack_in(None, layout) as stack:
        for probes in arrays:
            stack.add(probes)
        return work(stack, *arguments)


def error_sd(estimate, truth):
    """Around each probe set's mean error: background correction shifts whole sets, which no analysis sees."""
    return np.sqrt((estimate - truth).var(axis=0, ddof=1).mean())


class Model:
    """A chip with fixed probe effects and variances, whose arrays can be drawn batch by batch."""

    def __init__(self, layout, rng):
        self.layout, self.rng = layout, rng
        self.set_of = np.repeat(np.arange(len(layout.sizes)), layout.sizes)
        self.level = rng.gamma(4, 0.9, len(layout.sizes)) + 4
        effect = rng.normal(0, 0.8, len(layout.cells))
        self.effect = effect - (np.bincount(self.set_of, effect) / layout.sizes)[self.set_of]
        self.sigma, self.tau = rng.lognormal(np.log(0.15), 0.6, (2, len(layout.cells)))

    def batch(self, arrays):
        """The true expression, arrays x sets, and the probes' log2 signal."""
        truth = self.level + self.rng.normal(0, 0.5, (arrays, len(self.level)))
        noise = self.rng.normal(0, self.tau) + self.rng.normal(0, self.sigma, (arrays, len(self.tau)))
        return truth, truth[:, self.set_of] + self.effect + noise

    def scan(self, signal):
        """With a background, a brightness of its own and the scanner's rounding and saturation."""
        cells = self.rng.normal(60, 5, self.layout.columns * self.layout.rows)
        cells[self.layout.cells] += 2**signal
        return np.round(cells * self.rng.uniform(0.8, 1.3), 1).clip(max=65535).reshape(self.layout.rows, -1)

    def probes(self, signal):
        return rank_probes(self.scan(signal).ravel()[self.layout.cells])

    def write(self, folder, names, signals):
        folder.mkdir(parents=True, exist_ok=True)
        for name, signal in zip(names, signals, strict=True):
            data = xda_cel(self.scan(signal), self.layout.chips[0])
            (folder / f"{name}.CEL.gz").write_bytes(gzip.compress(data, 1))
