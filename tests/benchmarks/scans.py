"""Text recognition: its errors by language and kind of picture, and its time and memory by the number of pages.

The pages are rendered from the project's example texts and then degraded. None is a real scan.
"""

import re
import resource
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps
from rapidfuzz.distance import Levenshtein

from tests.sample_scans import picture_bytes, picture_of
from xval.documents.scans.reading import read_pages

A4 = (595, 842)
EXAMPLES = Path(__file__).parents[2] / "data"
NOISE = np.random.default_rng(0)


def text_in(language):
    texts = [
        (EXAMPLES / language / f"{name}.txt").read_text(encoding="utf-8") for name in ("source", "draft")
    ]
    return " ".join(" ".join(texts * 2).split())[: 2_800 if language == "english" else 1_400]


def noisy(picture, light, spread):
    greys = np.asarray(picture) * light + NOISE.normal(0, spread, picture.size[::-1])
    return Image.fromarray(greys.clip(0, 255).astype(np.uint8))


def clean(text):
    return picture_bytes(picture_of(text, A4, 300, "Times-Roman"))


def office_scan(text):
    skewed = picture_of(text, A4, 200, "Times-Roman").rotate(1.3, Image.Resampling.BICUBIC, fillcolor=255)
    return picture_bytes(noisy(skewed, 1, 22).point(lambda grey: 255 * (grey > 165), "1"), "TIFF")


def photograph(text):
    sideways = picture_of(text, A4, 220).rotate(94, Image.Resampling.BICUBIC, expand=True, fillcolor=70)
    shadow = np.linspace(0.45, 0.9, sideways.width)
    return picture_bytes(noisy(sideways.filter(ImageFilter.GaussianBlur(1)), shadow, 5), "JPEG", quality=75)


def dark_screenshot(text):
    return picture_bytes(ImageOps.invert(picture_of(text, A4, 96)))


def measured(data):
    """The text, and the seconds that it took on the processor and on the clock."""
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    text = read_pages(data, is_picture=True).text
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return text, sum(after[:2]) - sum(before[:2]), time.perf_counter() - started


def numbers(text):
    return Counter(re.findall(r"\d+(?:[.,]\d+)*", text))


def accuracy():
    for language in ("english", "korean"):
        text = text_in(language)
        for kind in (clean, office_scan, photograph, dark_screenshot):
            found, processor, _ = measured(kind(text))
            wrong = Levenshtein.normalized_distance(*("".join(each.split()) for each in (found, text)))
            print(
                f"{language}, {kind.__name__}: {wrong:.1%} of characters wrong; of {numbers(text).total()} numbers "
                f"{(numbers(text) - numbers(found)).total()} lost, {(numbers(found) - numbers(text)).total()} "
                f"invented; {processor:.1f} s of processor time"
            )


def growth():
    page = picture_of(text_in("english"), A4, 300, "Times-Roman").point(lambda grey: 255 * (grey > 150), "1")
    for pages in (5, 50):
        tiff = picture_bytes(
            page, "TIFF", compression="group4", save_all=True, append_images=[page] * (pages - 1)
        )
        _, processor, clock = measured(tiff)
        memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(
            f"{pages} pages: {processor:.0f} s of processor time, {clock:.0f} s in all, {memory:.0f} MB a process"
        )


if __name__ == "__main__":
    growth()  # first, since the peak of memory is that of all processes so far
    accuracy()
