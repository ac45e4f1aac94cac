import re
from unicodedata import normalize

import pytest

from xval.core.text.searching import pattern_for

FORMS = [(search, text) for search in ("NFC", "NFD") for text in ("NFC", "NFD")]


def finds(search, text, forms):
    return bool(re.search(pattern_for(normalize(forms[0], search)), normalize(forms[1], text)))


@pytest.mark.parametrize("forms", FORMS)
@pytest.mark.parametrize(
    ("search", "text"),
    [
        ("예산", "시는 예산을 늘렸다."),
        ("예산은", "시는 예산을 늘렸다."),
        ("예산에서는", "올해 예산 규모"),
        ("예산이 늘었다", "예산도 늘었다."),
        ("예산 늘었다", "예산이 늘었다."),
        ("경기도는", "경기도가 밝혔다."),
        ("책을", "그 책은 팔렸다."),
        ("소비자 물가", "소비자물가가 올랐다."),
        ("소비자물가를", "소비자 물가는 올랐다."),
        ("GDP는", "gdp가 늘었다."),
        ("évian", "At Évian, in 1962."),
        ("3.5% (a)", "Up 3.5%\n(a)."),
    ],
)
def test_a_word_is_found_whatever_its_particle_case_spacing_or_composition(search, text, forms):
    assert finds(search, text, forms)


@pytest.mark.parametrize("forms", FORMS)
@pytest.mark.parametrize(
    ("search", "text"),
    [("수도", "할 수 있다."), ("책을", "정책은"), ("물가", "물간"), ("3.5", "345"), (".*", "a")],
)
def test_another_word_is_not_found(search, text, forms):
    assert not finds(search, text, forms)


def test_a_stem_is_not_found_inside_a_longer_word():
    assert not finds("경기도", "경기장이 열렸다.", ("NFC", "NFC"))
