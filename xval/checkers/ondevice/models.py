"""The on-device models, their thresholds, and the languages that they read."""

import hashlib
import unicodedata
from dataclasses import dataclass
from importlib.util import find_spec
from typing import NamedTuple

from xval.core.language import language_of

SEARCH_MODEL_ID = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_METHOD = 2  # raise it when a change to passages or judging can change an answer
# The scripts of the multilingual model's 27 training languages, as Unicode names their letters.
_TRAINED_SCRIPTS = (
    *("LATIN", "CYRILLIC", "ARABIC", "HEBREW", "DEVANAGARI", "BENGALI", "TAMIL"),
    *("HANGUL", "CJK", "HIRAGANA", "KATAKANA"),
)


class Chances(NamedTuple):
    """What a model makes of one passage and one claim. They add up to 1."""

    supports: float
    neither: float
    contradicts: float


@dataclass(frozen=True)
class Model:
    name: str
    model_id: str
    download_mb: int
    multilingual: bool
    sure_support: float  # the least chance of support, after the discount for words not in the passage
    sure_contradiction: float
    sure_absence: float


MODELS = {
    model.name: model
    for model in (
        Model("local-english", "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", 378, False, 0.7, 0.98, 0.9),
        Model(
            "local-multilingual",
            "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
            574,
            True,
            0.2,
            0.9,
            0.8,
        ),
    )
}


def installed() -> bool:
    return all(find_spec(package) for package in ("torch", "transformers"))


def version(model: Model) -> str:
    """Changes with the model, its thresholds and the method."""
    return hashlib.sha256(f"{_METHOD} {model!r}".encode()).hexdigest()[:12]


def reads(model: Model, text: str) -> bool:
    if not model.multilingual:
        return language_of(text) == "en"
    sample = unicodedata.normalize("NFKC", text[:: len(text) // 2_000 + 1])
    scripts = [unicodedata.name(letter, "") for letter in sample if letter.isalpha()]
    return sum(script.startswith(_TRAINED_SCRIPTS) for script in scripts) >= 0.6 * len(scripts)
