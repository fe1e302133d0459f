"""GEO's file formats built in code, and a server on loopback that can misbehave."""

import gzip
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MATRIX_PATH = "/series/GSE1nnn/GSE1234/matrix/GSE1234_series_matrix.txt.gz"
FAMILY_PATH = "/series/GSE1nnn/GSE1234/soft/GSE1234_family.soft.gz"
ANNOT_PATH = "/platforms/GPLnnn/GPL96/annot/GPL96.annot.gz"


def packed(text):
    return gzip.compress(text.encode(), mtime=0)


def series_matrix(characteristics, values, platform="GPL96", accession="GSE1234"):
    """`characteristics` holds a list of cells per sample, and `values` a list of numbers per probe."""
    samples = [f"GSM{number + 1}" for number in range(len(characteristics))]

    def line(name, cells):
        return "\t".join([name, *(f'"{cell}"' for cell in cells)])

    lines = [line("!Series_title", ['a "test" series']), line("!Series_geo_accession", [accession]), ""]
    lines += [line("!Sample_title", [f"tumour {sample[3:]}" for sample in samples])]
    lines += [line("!Sample_geo_accession", samples), line("!Sample_platform_id", [platform] * len(samples))]
    for row in range(max(map(len, characteristics))):
        cells = [own[row] if row < len(own) else "" for own in characteristics]
        lines.append(line("!Sample_characteristics_ch1", cells))
    lines.append(
        line("!Sample_supplementary_file", [f"ftp://127.0.0.1/{sample}.CEL.gz" for sample in samples])
    )
    lines += ["!series_matrix_table_begin", line('"ID_REF"', samples)]
    lines += ["\t".join([f'"{probe}"', *map(str, row)]) for probe, row in values.items()]
    return "\n".join([*lines, "!series_matrix_table_end", ""])


def platform_table(symbols, column="Gene symbol"):
    rows = [f"ID\tTitle\t{column}", *(f'{probe}\t"5 prime\t{symbol}' for probe, symbol in symbols.items())]
    return "\n".join(["!platform_table_begin", *rows, "!platform_table_end", ""])


def annotation(symbols, platform="GPL96"):
    return f"^Annotation\n!Annotation_platform = {platform}\n" + platform_table(symbols)


def family_soft(samples, symbols):
    """`samples` holds a platform and a dictionary of values per accession."""
    text = "^DATABASE = GeoMiame\n!Database_name = GEO\n^SERIES = GSE1234\n"
    text += "".join(f"!Series_sample_id = {sample}\n" for sample in samples)
    text += "^PLATFORM = GPL96\n!Platform_title = chip\n" + platform_table(symbols, "Gene Symbol")
    for sample, (platform, values) in samples.items():
        text += (
            f"^SAMPLE = {sample}\n!Sample_platform_id = {platform}\n!Sample_characteristics_ch1 = age: 50\n"
        )
        rows = "".join(f"{probe}\t{value}\n" for probe, value in values.items())
        text += f"!sample_table_begin\nID_REF\tVALUE\n{rows}!sample_table_end\n"
    return text


@contextmanager
def serve(replies):
    """`replies` holds per path a body, or a list of (status, headers, body) whose last entry repeats.

    Yields the address and the list of paths asked for.
    """
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            reply = replies.get(self.path, [(404, {}, b"")])
            script = [(200, {}, reply)] if isinstance(reply, bytes) else reply
            status, headers, body = script[min(asked.count(self.path), len(script) - 1)]
            asked.append(self.path)
            if status is None:  # silence
                self.rfile.read(1)
                return
            self.send_response(status)
            for name, value in ({"Content-Length": len(body)} | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            server.shutdown()
