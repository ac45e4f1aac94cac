"""The on-device models, their thresholds, and the languages that they read."""

import hashlib
import unicodedata
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import NamedTuple

from xval.core.text.language import language_of

SEARCH_MODEL_ID = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_METHOD = 6  # raise it when a change to passages or judging can change an answer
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
    multilingual: bool
    spare_passages: int  # read after each text's likeliest; fewer for a slow model
    # The least chances at which the model is sure.
    sure_support: float
    sure_draft_support: float
    sure_contradiction: float
    sure_absence: float
    # Support for the statement with another figure in it makes the model unsure. None: it is not asked.
    twin_support: float | None

    @property
    def download_mb(self) -> int | None:
        return _DOWNLOAD_MB.get(self.model_id)

    def for_drafts(self) -> "Model":
        """Stricter: a draft follows its source's wording, so that its false sentences look true as well."""
        return replace(self, sure_support=self.sure_draft_support)


_ENGLISH = Model(
    name="local-english",
    model_id="MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli",
    multilingual=False,
    spare_passages=2,
    sure_support=0.97,
    sure_draft_support=0.99,
    sure_contradiction=0.9,
    sure_absence=0.9,
    twin_support=0.9,
)
_MULTILINGUAL = Model(
    name="local-multilingual",
    model_id="MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
    multilingual=True,
    spare_passages=4,
    sure_support=0.5,
    sure_draft_support=0.95,
    sure_contradiction=0.7,
    sure_absence=0.6,
    twin_support=None,  # it too often supports both
)
MODELS = {model.name: model for model in (_ENGLISH, _MULTILINGUAL)}
_DOWNLOAD_MB = {_ENGLISH.model_id: 870, _MULTILINGUAL.model_id: 558}


def installed() -> bool:
    return all(
        find_spec(package)
        for package in ("onnx", "onnxruntime", "tokenizers", "safetensors", "huggingface_hub")
    )


def version(model: Model) -> str:
    """Changes with the model, its thresholds and the method."""
    return hashlib.sha256(f"{_METHOD} {model!r}".encode()).hexdigest()[:12]


def reads(model: Model, text: str) -> bool:
    if not model.multilingual:
        return language_of(text) == "en"
    sample = unicodedata.normalize("NFKC", text[:: len(text) // 2_000 + 1])
    scripts = [unicodedata.name(letter, "") for letter in sample if letter.isalpha()]
    return sum(script.startswith(_TRAINED_SCRIPTS) for script in scripts) >= 0.6 * len(scripts)
