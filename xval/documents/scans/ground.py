"""What a page would look like without its letters: its paper, shadows and shaded panels."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

_Greys = NDArray[np.uint8]


def ground_of(picture: Image.Image, letter: float) -> _Greys:
    """For each pixel, the grey of the nearest even area. `letter` is the letters' height in pixels."""
    step = max(1, round(letter / 8))
    coarse, letter = np.asarray(picture.reduce(step)), letter / step
    paper, panels = _even_areas(coarse, letter)
    ground = _nearest(coarse, paper)
    if panels.any():
        # A heading row's shade reaches across its own words, and not into the tight row below.
        reach = round(4 * letter) | 1, round(8 * letter) | 1
        inside = ndimage.maximum_filter(ndimage.grey_closing(panels, reach), 3)
        ground = np.where(inside, _nearest(coarse, paper | panels), ground)
    exact = 0, 0, picture.width / step, picture.height / step
    return np.asarray(Image.fromarray(ground).resize(picture.size, Image.Resampling.NEAREST, exact))


def _even_areas(greys: _Greys, letter: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Those in the page's usual grey, and those in another."""
    unevenness = ndimage.morphological_gradient(greys, 3)
    labels, _ = ndimage.label(unevenness <= max(14, 2 * np.percentile(unevenness, 20)))
    sizes = np.bincount(labels.ravel())
    is_usual = abs(np.bincount(labels.ravel(), greys.ravel()) / sizes.clip(1) - np.median(greys)) < 40
    counts = sizes >= 0.5 * letter**2
    counts[0] = False
    # A headline's strokes are even too, but a shaded cell is wider, and a bar or a column longer.
    sides = [(x.stop - x.start, y.stop - y.start) for y, x in ndimage.find_objects(labels)]
    is_panel = np.array([False, *(width > 1.6 * height or height > 12 * letter for width, height in sides)])
    is_panel |= sizes > 0.02 * greys.size
    return (counts & is_usual)[labels], (counts & ~is_usual & is_panel)[labels]


def _nearest(greys: _Greys, among: NDArray[np.bool_]) -> _Greys:
    if not among.any():  # the picture was cropped close to its words
        return np.full_like(greys, np.median(greys))
    places = ndimage.distance_transform_edt(~among, return_distances=False, return_indices=True)
    nearest: _Greys = greys[tuple(places)]
    return nearest
