"""What a run or a paragraph looks like, whether it says so itself or takes it from a style."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from xval.documents.readers.office.package import SHIFTS, is_on
from xval.documents.readers.trees import shift_of

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_SETTINGS = tuple(
    W + tag for tag in ("rStyle", "vanish", "strike", "dstrike", "vertAlign", "position", "sz", "rFonts")
)
_LEAST_LIFT = 5  # in half points


class Look(NamedTuple):
    is_hidden: bool
    is_struck: bool
    shift: str
    font: str | None

    @property
    def is_raised(self) -> bool:
        return self.shift == "sup"


def value_of(element: Any, *path: str) -> str | None:
    """None where the setting is absent. A switch that is merely present is on."""
    for tag in path:
        if element is None:
            return None
        element = next(element.iterchildren(W + tag), None)
    return None if element is None else str(element.get(f"{W}val", "1"))


def first_value(holders: Iterable[Any], *path: str) -> str | None:
    return next((value for holder in holders if (value := value_of(holder, *path)) is not None), None)


def run_settings(holder: Any) -> dict[str, str]:
    """The settings of a run, a style or a list's level that bear on what its text says."""
    settings = {}
    for properties in holder.iterchildren(f"{W}rPr"):
        for setting in properties.iterchildren(*_SETTINGS):
            name = setting.tag.removeprefix(W)
            if name != "rFonts":
                settings[name] = setting.get(f"{W}val", "1")
            elif (
                font := setting.get(f"{W}asciiTheme") or setting.get(f"{W}ascii") or setting.get(f"{W}hAnsi")
            ):
                settings[name] = font
    return settings


class Styles:
    def __init__(self, root: Any) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self._inherited: dict[str | None, dict[str, str]] = {}
        self._heading_levels: dict[str | None, int] = {}

    def lineage(self, name: str | None) -> Iterator[Any]:
        for _ in range(20):  # a damaged file may base a style on itself
            if name not in self._styles:
                return
            yield self._styles[name]
            name = value_of(self._styles[name], "basedOn")

    def look(self, run: Any, paragraph_style: str | None) -> Look:
        own = run_settings(run)
        settings = self._settings(paragraph_style) | self._settings(own.get("rStyle")) | own
        # Some programs raise an exponent by hand: they lift it, and give it a size of its own.
        lift = int(own["position"]) if "sz" in own and re.fullmatch(r"-?\d+", own.get("position", "")) else 0
        return Look(
            is_on(settings.get("vanish")),
            is_on(settings.get("strike")) or is_on(settings.get("dstrike")),
            SHIFTS.get(settings.get("vertAlign", "")) or shift_of(lift if abs(lift) >= _LEAST_LIFT else 0),
            settings.get("rFonts"),
        )

    def heading_level(self, name: str | None) -> int:
        """From 1 to 6, or 0 for a style of body text."""
        if name not in self._heading_levels:
            named = re.fullmatch(
                r"heading ?([1-9])|title", value_of(self._styles.get(name), "name") or name or "", re.I
            )
            outline = int(first_value(self.lineage(name), "pPr", "outlineLvl") or 9)
            level = int(named[1] or 1) if named else outline + 1 if outline < 9 else 0
            self._heading_levels[name] = min(level, 6)
        return self._heading_levels[name]

    def _settings(self, name: str | None) -> dict[str, str]:
        if name not in self._inherited:
            lineage = reversed(list(self.lineage(name)))
            self._inherited[name] = {
                key: value for style in lineage for key, value in run_settings(style).items()
            }
        return self._inherited[name]
