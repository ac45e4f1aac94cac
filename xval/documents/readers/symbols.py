"""Fonts that draw other characters than those stored: in Symbol, "5 mg" shows as "5 μg"."""

from functools import cache

CHECKED, UNCHECKED = "☒", "☐"

_FONTS = {name.lower(): name for name in ("Symbol", "Webdings", "Wingdings", "Wingdings 2", "Wingdings 3")}
_FONTS |= dict.fromkeys(("symbol mt", "symbolmt", "symbol1", "symbol2"), "Symbol")
_PRIVATE = 0xF000  # Office also stores these fonts' characters from here on
# The table gives rare look-alikes for the boxes and marks of forms.
_USUAL = dict.fromkeys("□❑❒🞎🞏🞐🗆", UNCHECKED) | dict.fromkeys("⌧⮽🗵🗷", CHECKED)
_USUAL |= {"🗹": "☑", "🗸": "✓", "🗶": "✗", "🗴": "✗"}


def is_symbol_font(font: str | None) -> bool:
    return bool(font) and str(font).lower() in _FONTS


def as_drawn(text: str, font: str | None) -> str:
    """The characters that the font shows for the text."""
    return text.translate(_table(_FONTS[font.lower()])) if font and is_symbol_font(font) else text


@cache
def _table(font: str) -> dict[int, str]:
    from mammoth.docx.dingbats import dingbats  # slow to load, and seldom needed

    drawn = {code: chr(shown) for (name, code), shown in dingbats.items() if name == font}
    return {
        code + shift: _USUAL.get(shown, shown) for code, shown in drawn.items() for shift in (0, _PRIVATE)
    }
