"""Writes recognised words onto their page, invisibly, so that it can be read and highlighted like any other."""

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any
from unicodedata import east_asian_width

import pypdfium2
import pypdfium2.raw as pdfium

from xval.documents.scans.detection import LAYER_FONT
from xval.documents.scans.pictures import saved

if TYPE_CHECKING:
    from xval.documents.scans.recognition import Recognised

_CODES = range(33, 256)  # a font of this kind has one byte a character
_FONT = (
    "<</Type/Font/Subtype/Type3/BaseFont/{name}/FontBBox[0 -250 1000 800]/FontMatrix[.001 0 0 .001 0 0]"
    "/CharProcs<</narrow 5 0 R/wide 6 0 R>>/Encoding<</Differences[33 {glyphs}]>>"
    "/FirstChar 33/LastChar {last}/Widths[{widths}]/ToUnicode {meanings} 0 R>>"
)
_MEANINGS = (
    "/CIDInit/ProcSet findresource begin 12 dict begin begincmap/CMapName/Layer def/CMapType 2 def "
    "1 begincodespacerange<00><ff>endcodespacerange {pairs} endcmap "
    "CMapName currentdict/CMap defineresource pop end end"
)


def add_layer(document: Any, index: int, layer: bytes, quarter_turns: int, skew: float) -> None:
    """Lays what `layer_of` gave over the page, and turns the page upright."""
    page = document[index]
    rotation = (page.get_rotation() - 90 * quarter_turns) % 360
    left, bottom, right, top = page.get_bbox()
    middle = (left + right) / 2, (bottom + top) / 2
    words = pypdfium2.PdfDocument(layer)
    width, height = words[0].get_size()
    form = words.page_as_xobject(0, document).as_pageobject()
    centred = pypdfium2.PdfMatrix().translate(-width / 2, -height / 2)
    form.transform(centred.rotate(rotation - skew, ccw=True).translate(*middle))
    page.insert_obj(form)
    page.gen_content()
    if skew:
        level = (
            pypdfium2.PdfMatrix().translate(-middle[0], -middle[1]).rotate(skew, ccw=True).translate(*middle)
        )
        pdfium.FPDFPage_TransFormWithClip(page.raw, level.to_raw(), None)
    page.set_rotation(rotation)
    page.close()


def layer_of(found: "Recognised", long_side: float) -> bytes:
    """A PDF page that shows nothing, with the words and the rules in their places. `long_side` is in points."""
    scale = long_side / max(found.size)
    width, height = (side * scale for side in found.size)
    letters = sorted({" ", *(letter for row in found.rows for letter in row.text)})
    alphabets = [letters[at : at + len(_CODES)] for at in range(0, len(letters), len(_CODES))]
    codes = {letter: divmod(at, len(_CODES)) for at, letter in enumerate(letters)}
    content = [
        "/Clear gs",
        *_rules(found, scale, height),
        "BT 3 Tr",
        *_words(found, scale, height, codes),
        "ET",
    ]
    fonts = "".join(f"/F{number} {7 + 2 * number} 0 R" for number in range(len(alphabets)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width:.2f} {height:.2f}]/Contents 4 0 R"
        f"/Resources<</Font<<{fonts}>>/ExtGState<</Clear<</CA 0>>>>>>>>",
        _stream("\n".join(content)),
        *(_stream(f"{advance} 0 0 -250 {advance} 800 d1") for advance in (500, 1000)),
    ]
    for alphabet in alphabets:
        objects += _font(alphabet, meanings=len(objects) + 2)
    return _file(objects)


def _rules(found: "Recognised", scale: float, height: float) -> Iterator[str]:
    for rule in found.rules:
        x, y = (rule.left + rule.right) / 2, (rule.top + rule.bottom) / 2
        ends = (
            [(rule.left, y), (rule.right, y)]
            if rule.width > rule.height
            else [(x, rule.top), (x, rule.bottom)]
        )
        yield "{} m {} l S".format(*(f"{x * scale:.2f} {height - y * scale:.2f}" for x, y in ends))


def _words(
    found: "Recognised", scale: float, height: float, codes: dict[str, tuple[int, int]]
) -> Iterator[str]:
    for row in found.rows:
        size, baseline = row.size * scale, height - row.baseline * scale
        for word in row.words:
            natural = size * sum(map(_advance, word.text)) / 1000
            stretch = max(0.2, (word.right - word.left) * scale / natural)
            yield f"1 0 0 1 {word.left * scale:.2f} {baseline:.2f} Tm {100 * stretch:.1f} Tz"
            text = word.text if word is row.words[-1] else f"{word.text} "
            for font, run in groupby(map(codes.__getitem__, text), key=lambda code: code[0]):
                yield f"/F{font} {size:.2f} Tf <{bytes(_CODES[at] for _, at in run).hex()}> Tj"


def _advance(letter: str) -> int:
    return 1000 if east_asian_width(letter) in "WF" else 500


def _font(alphabet: list[str], meanings: int) -> list[str]:
    """Its glyphs are empty. `meanings` is the number that the second of the two objects will have."""
    glyphs = "".join("/wide" if _advance(letter) == 1000 else "/narrow" for letter in alphabet)
    widths = " ".join(str(_advance(letter)) for letter in alphabet)
    pairs = " ".join(
        f"1 beginbfchar<{code:02x}><{letter.encode('utf-16-be').hex()}>endbfchar"
        for code, letter in zip(_CODES, alphabet, strict=False)
    )
    font = _FONT.format(
        name=LAYER_FONT, glyphs=glyphs, last=_CODES[len(alphabet) - 1], widths=widths, meanings=meanings
    )
    return [font, _stream(_MEANINGS.format(pairs=pairs))]


def _stream(content: str) -> str:
    return f"<</Length {len(content)}>>stream\n{content}\nendstream"


def _file(objects: list[str]) -> bytes:
    """PDFium adds the table of the objects' offsets."""
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return saved(pypdfium2.PdfDocument(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()))
