import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from tests.sample_files import docx_bytes, hwpx_bytes, pdf_bytes, xlsx_bytes, zip_bytes, zip_parts
from xval.core import limits
from xval.core.errors import InputError
from xval.documents import formats, isolation
from xval.documents.reading import read_bytes, read_source


def with_part(data, name, content):
    return zip_bytes(zip_parts(data) | {name: content})


REFUSALS = {
    "empty.txt": (lambda: b" \n", "empty"),
    "blank.docx": (lambda: docx_bytes([]), "no text"),
    "scan.pdf": (lambda: pdf_bytes(["", ""]), "OCR"),
    "locked.pdf": (lambda: pdf_bytes(["Text"], password="secret"), "password"),
    "locked.docx": (lambda: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
    "cut.pdf": (lambda: pdf_bytes(["Text"])[:300], "damaged"),
    "cut.docx": (lambda: docx_bytes(["Text"])[:3000], "damaged"),
    "broken.docx": (lambda: with_part(docx_bytes(["Text"]), "word/document.xml", "<w:doc"), "damaged"),
    "broken.hwpx": (lambda: hwpx_bytes(["글"], "<hp:p>"), "damaged"),
    "broken.xlsx": (
        lambda: with_part(xlsx_bytes([["a"]], [["b"]]), "xl/worksheets/sheet2.xml", "<a"),
        "damaged",
    ),
    "word.pdf": (lambda: docx_bytes(["Text"]), "mislabelled.*Word.*docx"),
    "login.pdf": (lambda: b"<!DOCTYPE html><p>Sign in", "mislabelled.*web page"),
    "pdf.txt": (lambda: pdf_bytes(["Text"]), "mislabelled.*PDF"),
    "cut.doc": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    "old.ppt": (
        lambda: b"\xd0\xcf\x11\xe0" + "PowerPoint Document\0".encode("utf-16-le"),
        "old Office format",
    ),
    "photo.png": (lambda: b"\x89PNG\r\n", "damaged"),
    "noise.txt": (lambda: random.Random(1).randbytes(5_000), "binary"),
    "folder.zip": (lambda: zip_bytes({"a.txt": "Text"}), "ZIP archive"),
    "big.txt": (lambda: b"a" * (limits.FILE_BYTES + 1), "limit of 50 MB"),
    "long.txt": (lambda: b"a" * (limits.SOURCE_CHARACTERS + 1), "limit of 5,000,000"),
    "long.docx": (lambda: docx_bytes(["a" * 1_000_000] * 6), "limit of 5,000,000"),
}


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_file_and_the_cause(name):
    make, cause = REFUSALS[name]
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read_bytes(name, make())


def test_paths_that_are_no_file(tmp_path):
    with pytest.raises(InputError, match=r"gone\.pdf.*not found"):
        read_source(tmp_path / "gone.pdf")
    with pytest.raises(InputError, match="folder"):
        read_source(tmp_path)


def test_a_file_that_unpacks_past_the_limit_is_not_unpacked(monkeypatch):
    monkeypatch.setattr(formats, "UNPACKED_BYTES", 2 * 1024**2)
    with pytest.raises(InputError, match="unpacks to more than the limit of 2 MB"):
        read_bytes("a.docx", with_part(docx_bytes([]), "word/document.xml", bytes(3 * 1024**2)))


def test_a_parser_that_dies_hangs_or_swells_is_stopped(monkeypatch):
    with pytest.raises(InputError, match="damaged"):
        isolation.isolated(os._exit, 139)
    monkeypatch.setattr(isolation, "MEMORY_BYTES", 100 * 1024**2)
    with pytest.raises(InputError, match="100 MB of memory"):
        isolation.isolated(os.urandom, 400 * 1024**2)
    monkeypatch.setattr(isolation, "SECONDS", 0.3)
    with pytest.raises(InputError, match="seconds"):
        isolation.isolated(time.sleep, 30)


def test_eight_uploads_at_once():
    texts = [f"Upload number {number}." for number in range(8)]
    files = [pdf_bytes([text]) for text in texts]
    with ThreadPoolExecutor(8) as pool:
        assert [source.text for source in pool.map(read_bytes, ["a.pdf"] * 8, files)] == texts


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf_bytes(["Hello."]))
    (tmp_path / "script.py").write_text("import xval\nprint('start')\nprint(xval.read_source('a.pdf').text)")
    run = subprocess.run(
        [sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert run.stdout.split() == ["start", "Hello."]


def test_the_processes_that_a_reader_starts_share_its_caps_and_end_with_it(monkeypatch):
    monkeypatch.setattr(isolation, "MEMORY_BYTES", 200 * 1024**2)
    swelling = f"import time; held = b'x' * 300 * 1024**2; time.sleep(120)  # {os.getpid()}"
    with pytest.raises(InputError, match="memory"):
        isolation.isolated(subprocess.run, [sys.executable, "-c", swelling])
    deadline = time.monotonic() + 30
    while any(swelling in (one.info["cmdline"] or ()) for one in psutil.process_iter(["cmdline"])):
        assert time.monotonic() < deadline
        time.sleep(0.05)
