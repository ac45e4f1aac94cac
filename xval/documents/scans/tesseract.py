"""Has Tesseract read one piece of a page."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import tesserocr
from PIL import Image, ImageOps

from xval.documents.scans.ink import LETTER, Box, Grey

HANGUL = re.compile("[가-힣]")
_BORDER = LETTER // 2
_WORD, _LINE = tesserocr.RIL.WORD, tesserocr.RIL.TEXTLINE


class Word(NamedTuple):
    text: str
    left: float
    right: float
    confidence: float  # from 0 to 100


class Line(NamedTuple):
    """In pixels, from the top left of the page."""

    words: list[Word]
    baseline: float
    size: float = 0  # of its type

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def confidence(lines: list[Line]) -> float:
    words = [word for line in lines for word in line.words]
    return sum(word.confidence * len(word.text) for word in words) / (
        sum(len(word.text) for word in words) or 1
    )


def hangul_share(lines: list[Line]) -> float:
    text = "".join(word.text for line in lines for word in line.words)
    return len(HANGUL.findall(text)) / (len(text) or 1)


class Model(NamedTuple):
    folder: Path
    name: str

    def read(self, ink: Grey, box: Box) -> list[Line]:
        picture = ImageOps.expand(Image.fromarray(255 - ink[box.area]), _BORDER, 255)
        lines = self._read(picture, box, tesserocr.PSM.SINGLE_BLOCK)
        if box.height < 2 * LETTER and (len(lines) != 1 or confidence(lines) < 60):
            # It takes a lone digit for a speck, and may take a Korean syllable for two lines.
            as_one = self._read(picture, box, tesserocr.PSM.SINGLE_LINE) or self._read(
                picture, box, tesserocr.PSM.RAW_LINE
            )
            return max(as_one, lines, key=confidence)
        return lines

    def _read(self, picture: Image.Image, box: Box, mode: int) -> list[Line]:
        engine = _engine(self)
        engine.SetPageSegMode(mode)
        engine.SetImageBytes(picture.tobytes(), picture.width, picture.height, 1, picture.width)
        engine.SetSourceResolution(300)
        engine.Recognize()
        lines: list[Line] = []
        found = engine.GetIterator()
        for each in tesserocr.iterate_level(found, _WORD) if found else []:
            if each.Empty(_WORD) or not (text := each.GetUTF8Text(_WORD).strip()):
                continue
            if not lines or each.IsAtBeginningOf(_LINE):
                (_, start), (_, end) = each.Baseline(_LINE)
                lines.append(Line([], box.top - _BORDER + (start + end) / 2))
            left, _, right, _ = (box.left - _BORDER + x for x in each.BoundingBox(_WORD))
            word = Word(text, max(left, box.left), min(right, box.right), each.Confidence(_WORD))
            _append(lines[-1].words, word, spaced=bool(each.BlanksBeforeWord()))
        return lines


def _append(words: list[Word], word: Word, spaced: bool) -> None:
    """Each Korean syllable arrives as a word, with a box that may reach into the next."""
    if words and not spaced:
        first = words.pop()
        word = Word(first.text + word.text, first.left, word.right, confidence([Line([first, word], 0)]))
    elif words:
        words[-1] = words[-1]._replace(right=min(words[-1].right, word.left - LETTER / 4))
    words.append(word)


@cache
def _engine(model: Model) -> Any:
    settings = {"thresholding_method": "2", "tessedit_do_invert": "0"}  # Sauvola's, which keeps pale letters
    return tesserocr.PyTessBaseAPI(path=str(model.folder), lang=model.name, variables=settings)
