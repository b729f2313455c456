"""Give `at` damaged, endlessly nested and hugely packed files, under a cap of 1 GB on its memory.

    bad_input.py AT [NAME...]

Each file gets `read`, and a `grep` that misses. Then one `at mcp` reads them all, and must still read a plain file.
The exit status is 1 if a call crashed, or took more than 5 s of processor time.
"""

import gzip
import io
import json
import os
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

MEBIBYTE = 1 << 20
MEMORY_CAP = 1 << 30
MAX_SECONDS = 5
# A call is killed after this much processor time.
KILL_SECONDS = 10
KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def zipped(members: dict[str, str | bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def gzip_of_100_gb(piece: bytes) -> bytes:
    """Gzip streams may follow one another, so one is packed and then repeated."""
    return gzip.compress(piece * (64 * MEBIBYTE // len(piece))) * 1600


def tar_of_100_gb() -> bytes:
    header = tarfile.TarInfo("zeros")
    header.size = 1600 * 64 * MEBIBYTE
    return gzip.compress(header.tobuf(tarfile.GNU_FORMAT)) + gzip_of_100_gb(b"\0")


def zip_of_100_gb() -> bytes:
    """All 1,600 members share one packed stream."""
    file = zipped({"0000": (b"a" * 63 + b"\n") * MEBIBYTE})
    start, end = file.rindex(b"PK\1\2"), file.rindex(b"PK\5\6")
    table = b"".join(file[start : end - 4] + b"%04d" % number for number in range(1600))
    return file[:start] + table + struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 1600, 1600, len(table), start, 0)


def nested_zips(depth: int, width: int) -> bytes:
    file = b"text\n"
    for _ in range(depth):
        file = zipped({f"{number}.zip": file for number in range(width)})
    return file


def relationships(*targets: tuple[str, str]) -> str:
    listed = "".join(f'<Relationship Id="{kind}" Type="{KINDS}/{kind}" Target="{name}"/>' for kind, name in targets)
    return f"<Relationships>{listed}</Relationships>"


def document(body: str) -> bytes:
    root = relationships(("officeDocument", "word/document.xml"))
    return zipped({"_rels/.rels": root, "word/document.xml": f"<document><body>{body}</body></document>"})


def workbook(rows: str, after_rows: str = "", strings: str = "", styles: str = "") -> bytes:
    return zipped({
        "_rels/.rels": relationships(("officeDocument", "xl/workbook.xml")),
        "xl/workbook.xml": '<workbook><sheets><sheet name="A" r:id="worksheet"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relationships(("worksheet", "worksheets/1.xml")),
        "xl/sharedStrings.xml": f"<sst>{strings}</sst>",
        "xl/styles.xml": f"<styleSheet><cellXfs>{styles}</cellXfs></styleSheet>",
        "xl/worksheets/1.xml": f"<worksheet><sheetData>{rows}</sheetData>{after_rows}</worksheet>",
    })  # fmt: skip


def shared_formula() -> bytes:
    first = f'<row><c><f t="shared" si="0" ref="A1:A900000">{"B1+" * 30_000}1</f><v>1</v></c></row>'
    return workbook(first + '<row><c><f t="shared" si="0"/><v>1</v></c></row>' * 900_000)


def slide_show(slide: str, times: int) -> bytes:
    listed = '<sldId r:id="slide"/>' * times
    return zipped({
        "_rels/.rels": relationships(("officeDocument", "ppt/presentation.xml")),
        "ppt/presentation.xml": f"<presentation><sldIdLst>{listed}</sldIdLst></presentation>",
        "ppt/_rels/presentation.xml.rels": relationships(("slide", "1.xml")),
        "ppt/1.xml": f"<sld><cSld><spTree>{slide}</spTree></cSld></sld>",
    })  # fmt: skip


def pdf(content: bytes, times_listed: int = 1, pages: int = 1) -> bytes:
    packed = zlib.compress(content)
    resources = b"<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</Loop 4 0 R>>>>"
    kids = b" ".join(b"%d 0 R" % (5 + page) for page in range(pages))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        b"<</Type/Pages/Kids[%s]/MediaBox[0 0 612 792]/Resources%s>>" % (kids, resources),
        b"<</Filter/FlateDecode/Length %d>>stream\n%s\nendstream" % (len(packed), packed),
        b"<</Subtype/Form/BBox[0 0 1 1]/Length 17>>stream\n/Loop Do /Loop Do\nendstream",
        *[b"<</Type/Page/Parent 2 0 R/Contents[%s]>>" % (b"3 0 R " * times_listed)] * pages,
    ]
    file, table = bytearray(b"%PDF-1.4\n"), bytearray(b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1))
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return bytes(
        file + table + b"trailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (len(objects) + 1, len(file))
    )


def png(side: int) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    head = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + head + chunk(b"IDAT", zlib.compress(bytes(MEBIBYTE))) + chunk(b"IEND", b"")


ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(11))
TEXT_BOX = "<sp><txBody><p><r><t>word</t></r></p></txBody></sp>"

FILES: dict[str, Callable[[], bytes]] = {
    "lines.gz": lambda: gzip_of_100_gb(b"a\n"),
    "one-line.gz": lambda: gzip_of_100_gb(b"a"),
    "empty-streams.gz": lambda: gzip.compress(gzip.compress(b"") * 3_000_000) * 100,
    "cut.gz": lambda: gzip.compress(os.urandom(5000).hex().encode())[:3000],
    "zeros.tar.gz": tar_of_100_gb,
    "shared-stream.zip": zip_of_100_gb,
    "deep.zip": lambda: nested_zips(200, 1),
    "wide.zip": lambda: nested_zips(5, 40),
    "cut.docx": lambda: document("<p/>")[:200],
    "encrypted.docx": lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(4096),
    "deep.docx": lambda: document("<sdt>" * 1_000_000 + "</sdt>" * 1_000_000),
    "entities.docx": lambda: document(f'<!DOCTYPE d [<!ENTITY e0 "a">{ENTITIES}]><p><r><t>&e11;</t></r></p>'),
    "paragraphs.docx": lambda: document("<p><r><t>a</t></r></p>" * 2_500_000),
    "nested-tables.docx": lambda: document(
        "<tbl><tr><tc>" * 60 + f"<p><r><t>{'|' * 50_000_000}</t></r></p>" + "</tc></tr></tbl>" * 60
    ),
    "lines.docx": lambda: document(f"<p><r><t>{('a' + chr(10)) * 30_000_000}</t></r></p>"),
    "slides.pptx": lambda: slide_show(TEXT_BOX * 20_000, 100_000),
    "cells.xlsx": lambda: workbook(f"<row>{'<c><v>1</v></c>' * 100}</row>" * 160_000),
    "diagonal.xlsx": lambda: workbook(
        "".join(f"<row>{'<c/>' * column}<c><v>1</v></c></row>" for column in range(0, 16_000, 4))
        + "<row><c><v>1</v></c></row>" * 900_000
    ),
    "shared-string.xlsx": lambda: workbook(
        '<row><c t="s"><v>0</v></c></row>' * 900_000, strings=f"<si><t>{'a' * MEBIBYTE}</t></si>"
    ),
    "blank-string.xlsx": lambda: workbook(
        '<row><c t="s"><v>0</v></c></row>' * 900_000, strings=f'<si><t xml:space="preserve">{" " * MEBIBYTE}</t></si>'
    ),
    "shared-formula.xlsx": shared_formula,
    "array-formulas.xlsx": lambda: workbook(
        '<row><c><f t="array" ref="Z9:Z999999">1</f></c><c><v>1</v></c></row>' * 500_000
    ),
    "merges.xlsx": lambda: workbook("", "<mergeCells>" + '<mergeCell ref="A1:B2"/>' * 10_000_000 + "</mergeCells>"),
    "links.xlsx": lambda: workbook("", "<hyperlinks>" + '<hyperlink ref="A1"/>' * 12_000_000 + "</hyperlinks>"),
    "styles.xlsx": lambda: workbook("", styles="<xf/>" * 12_000_000),
    "listed-often.pdf": lambda: pdf(b" " * 50_000_000, times_listed=200),
    "many-pages.pdf": lambda: pdf(b"q Q " * 2_000_000, pages=20_000),
    "saved-states.pdf": lambda: pdf(b"q " * 30_000_000),
    "glyphs.pdf": lambda: pdf(b"BT /F 1 Tf 9 9 Td (" + b"a" * 60_000_000 + b") Tj ET"),
    "endless-form.pdf": lambda: pdf(b"/Loop Do", pages=2000),
    "cut.pdf": lambda: pdf(b"")[:300],
    "huge.png": lambda: png(160_000),
    "deep.ipynb": lambda: b'{"cells":' + b"[" * 10_000_000,
}


def capped(at: Path, calls: int = 1) -> list[str]:
    """The words that start `at` with its memory and processor time limited."""
    return ["prlimit", f"--as={MEMORY_CAP}", f"--cpu={KILL_SECONDS * calls}", str(at)]


def call(at: Path, folder: Path, *arguments: str) -> tuple[str, bool]:
    """A table's cell on how the call ended, and whether that was in good order."""
    with tempfile.TemporaryFile() as reply, tempfile.NamedTemporaryFile("r") as usage:
        command = ["time", "-qf", "%U %S %M", "-o", usage.name, *capped(at), *arguments, "--json"]
        status = subprocess.run(command, cwd=folder, stdout=reply, stderr=subprocess.DEVNULL, check=False).returncode
        user, system, peak = map(float, usage.read().split())
        reply.seek(0)
        has_crashed = status not in (0, 1, 2)
        outcome = "CRASHED" if has_crashed else json.load(reply).get("error", {}).get("code", "answered")
    return f"{outcome}, {user + system:.2f} s, {peak / 1024:.0f} MiB", not has_crashed and user + system <= MAX_SECONDS


def server_survives(at: Path, folder: Path, names: list[str]) -> bool:
    (folder / "plain").write_text("still here\n")
    with subprocess.Popen(
        [*capped(at, len(names)), "mcp"], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:

        def ask(method: str, **params: object) -> bytes:
            os.write(
                server.stdin.fileno(),
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n",
            )
            return server.stdout.readline()

        ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "1"})
        for name in names:
            if not ask("tools/call", name="read", arguments={"path": name}):
                return False
        return b"still here" in ask("tools/call", name="read", arguments={"path": "plain"})


def main() -> None:
    at, names = Path(sys.argv[1]).resolve(), sys.argv[2:] or list(FILES)
    is_all_well = True
    print("| file | KiB | read | grep |\n|---|--:|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["AT_STATE_DIR"] = str(folder / ".state")
        for name in names:
            size = (folder / name).write_bytes(FILES[name]())
            read, is_read_well = call(at, folder, "read", name)
            grep, is_grep_well = call(at, folder, "grep", "absent", name)
            is_all_well &= is_read_well and is_grep_well
            print(f"| {name} | {size // 1024} | {read} | {grep} |", flush=True)
        survives = server_survives(at, folder, names)
    print("\n`at mcp`", "served the next call" if survives else "DIED")
    sys.exit(0 if is_all_well and survives else 1)


if __name__ == "__main__":
    main()
