"""Turns a picture of a page into dark letters of one size on a white ground, with level lines."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from xval.documents.scans.ground import ground_of
from xval.documents.scans.limits import RECOGNISED_PIXELS

LETTER = 28  # the height of a capital, in pixels, at which Tesseract reads best
Grey = NDArray[np.uint8]  # 0 for the ground, and 255 for full ink
Mask = NDArray[np.bool_]

_INKED = 80
_MOST_SKEW = 12  # degrees
_TALLEST = 8  # letter heights; a taller mark is no letter


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, rows: slice, columns: slice) -> "Box":
        return cls(columns.start, rows.start, columns.stop, rows.stop)

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.top, self.bottom), slice(self.left, self.right)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top


def inked(ink: Grey) -> Mask:
    return ink > _INKED


def ink_of(picture: Image.Image, letter: float) -> Grey:
    """How far each pixel stands out from its surroundings: so shadows go, and light letters count as dark ones."""
    grey, ground = np.asarray(picture), ground_of(picture, letter)
    grounds, greys = np.ogrid[:256, :256]
    room = np.where(greys < grounds, grounds, 255 - grounds).clip(110)
    ink = (255 * abs(greys - grounds) // room).astype(np.uint8)[ground, grey]
    sample = ink[::2, ::2]
    full = np.percentile(sample[sample > 40], 85) if (sample > 40).any() else 255
    strengthened = (np.arange(256) * 255 / max(full, 90)).clip(0, 255).astype(np.uint8)[ink]
    return _without_photographs(strengthened, letter)


def _without_photographs(ink: Grey, letter: float) -> Grey:
    """A photograph's ink hangs together over many lines, and lies thicker than a table's grid."""
    step = max(1, round(letter / 10))
    labels, boxes = _marks(inked(ink[::step, ::step]))
    is_large = np.array([False, *(min(box.width, box.height) * step > _TALLEST * letter for box in boxes)])
    window = round(3 * letter / step)
    thick = ndimage.uniform_filter(is_large[labels].astype(np.float32), window) > 0.4
    if not thick.any():
        return ink
    covered = ndimage.maximum_filter(thick, window // 2).repeat(step, 0).repeat(step, 1)
    return np.where(covered[: ink.shape[0], : ink.shape[1]], np.uint8(0), ink)


def letter_height_in(picture: Image.Image) -> float | None:
    """Finding the ink takes a guess at it: that of a page of text, or else that of a poster."""
    for lines in (90, 12):
        mask = inked(ink_of(picture, max(12, min(picture.size) / lines)))
        if len(_marks(mask)[1]) > 40:
            break
    return letter_height(mask)


def letter_height(mask: Mask, percentile: int = 75) -> float | None:
    """In pixels. None for a page without marks."""
    heights = np.array([box.height for box in _marks(mask)[1]])
    heights = heights[heights > 4]
    if not len(heights):
        return None
    heights = heights[heights <= 5 * np.percentile(heights, 75)]
    return float(np.percentile(heights, percentile, weights=heights, method="inverted_cdf"))


def baseline_of(mask: Mask) -> float:
    """Of a single line, from its top. Few of its marks reach below it."""
    return float(np.percentile([box.bottom for box in _marks(mask)[1]], 70))


def scaled(picture: Image.Image, letter: float) -> Image.Image:
    scale = min(LETTER / letter, math.sqrt(RECOGNISED_PIXELS / (picture.width * picture.height)))
    size = math.ceil(picture.width * scale), math.ceil(picture.height * scale)
    return picture if 0.9 < scale < 1.1 else picture.resize(size, Image.Resampling.LANCZOS)


def skew_of(ink: Grey) -> float:
    """The degrees by which to turn the page anticlockwise. It may be lying on any of its sides."""
    ys, xs = (each[:: len(each) // 60_000 + 1] for each in np.nonzero(inked(ink)))

    def sharpness(degrees: float) -> float:
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        profiles = (
            np.bincount(((each - each.min()) / 3).astype(int))
            for each in (ys * cos - xs * sin, xs * cos + ys * sin)
        )
        return float(sum((np.diff(profile, prepend=0, append=0) ** 2).sum() for profile in profiles))

    if not len(ys):
        return 0
    rough = max(np.arange(-_MOST_SKEW, _MOST_SKEW + 0.1, 0.5), key=sharpness)
    best = float(max(rough + np.arange(-0.4, 0.41, 0.05), key=sharpness))
    return best if sharpness(best) > 1.1 * sharpness(0) else 0


def without_rules(ink: Grey) -> tuple[Grey, list[Box]]:
    """The letters alone, and the rules that stood among them. Tesseract would read a rule as a 1."""
    mask = inked(ink)
    level = _runs(ndimage.maximum_filter(mask, (3, 1)), (1, 7 * LETTER))
    upright = _runs(ndimage.maximum_filter(mask, (1, 3)), (3 * LETTER // 2, 1))
    labels, boxes = _marks(upright)
    # A headline's letters have long strokes too, but those are thick, and meet no level rule.
    is_rule = np.array(
        [False, *(box.height > max(5 * LETTER, 12 * box.width) or level[box.area].any() for box in boxes)]
    )
    rules = [box for box, holds in zip(boxes, is_rule[1:], strict=True) if holds] + _marks(level)[1]
    mask &= ~ndimage.maximum_filter(level | is_rule[labels], 3)

    labels, boxes = _marks(mask)
    is_letter = np.array([False, *map(_may_be_a_letter, boxes)])
    letters = np.where(ndimage.maximum_filter(is_letter[labels], 5), ink, np.uint8(0))
    return letters, [rule for rule in rules if min(rule.width, rule.height) < LETTER]


def _may_be_a_letter(box: Box) -> bool:
    """And not a speck, a photograph, or a sliver of a rule or of the paper's edge."""
    is_sliver = box.height > max(1.5 * LETTER, 7 * box.width) or box.width > max(
        2.5 * LETTER, 10 * box.height
    )
    return max(box.width, box.height) > 2 and box.height < _TALLEST * LETTER and not is_sliver


def _runs(mask: Mask, size: tuple[int, int]) -> Mask:
    """The parts of the mask into which a bar of that size fits."""
    odd = size[0] | 1, size[1] | 1
    runs: Mask = ndimage.maximum_filter(ndimage.minimum_filter(mask, odd, mode="constant"), odd)
    return runs


def _marks(mask: Mask) -> tuple[NDArray[np.int32], list[Box]]:
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    return labels, [Box.of(*area) for area in ndimage.find_objects(labels)]
