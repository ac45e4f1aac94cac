"""Where Tesseract's language data is. `python -m xval.documents.scans.language_data` installs it."""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

from xval.core.translation import say, to_say

HOW_TO_GET = to_say(
    "Text recognition (OCR) needs Tesseract's language data, which is not installed. "
    "Run `make ocr` in xval's folder, or put eng.traineddata and Hangul.traineddata from "
    "github.com/tesseract-ocr/tessdata_fast in a folder and name it in TESSDATA_PREFIX. "
    "On a Mac it also needs macOS 15 or later."
)

_OWN_FOLDER = user_data_path("xval-tessdata", appauthor=False)
_USUAL_FOLDERS = (
    str(_OWN_FOLDER),
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
    "C:/Program Files/Tesseract-OCR/tessdata",
)
ENGLISH = "eng"


def folder() -> Path | None:
    """The folder that holds the data for both languages. If TESSDATA_PREFIX is set, only that one counts."""
    if not find_spec("tesserocr"):
        return None
    named = os.environ.get("TESSDATA_PREFIX")
    folders = [Path(named)] if named else map(Path, _USUAL_FOLDERS)
    return next((each for each in folders if _holds(each, ENGLISH) and korean_in(each)), None)


def korean_in(folder: Path) -> str:
    """The name of the Hangul script's model, which makes fewer errors than "kor". Homebrew has it in a subfolder."""
    return next((name for name in ("Hangul", "script/Hangul") if _holds(folder, name)), "")


def _holds(folder: Path, name: str) -> bool:
    return os.path.isfile(folder / f"{name}.traineddata")


def install() -> None:
    """From the system's package manager. Debian's packages are only unpacked, so that no sudo is needed."""
    if shutil.which("apt-get"):
        with tempfile.TemporaryDirectory() as scratch:
            packages = ["tesseract-ocr-eng", "tesseract-ocr-script-hang"]
            subprocess.run(["apt-get", "download", "-qq", *packages], cwd=scratch, check=False)
            for package in Path(scratch).glob("*.deb"):
                subprocess.run(["dpkg", "--extract", package, scratch], check=True)
            _OWN_FOLDER.mkdir(parents=True, exist_ok=True)
            for file in list(Path(scratch).rglob("*.traineddata")):
                unfinished = shutil.copy(file, _OWN_FOLDER / "unfinished")
                os.replace(unfinished, _OWN_FOLDER / file.name)
    elif shutil.which("brew"):
        subprocess.run(["brew", "install", "tesseract", "tesseract-lang"], check=False)


if __name__ == "__main__":
    if not folder():
        print(say("Installing the language data for text recognition (English and Korean)."), flush=True)
        install()
    sys.exit(0 if folder() else say(HOW_TO_GET))
