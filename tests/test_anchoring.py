import html
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from xval import anchor
from xval.core.evidence.anchoring import anchor_among, disputed_spans
from xval.core.text.folding import Folded


def found(quote, text, claim=""):
    return [text[start:end] for start, end in anchor(quote, text, claim).spans]


@pytest.mark.parametrize(
    ("quote", "original"),
    [
        ("the mill closed", "The  mill\r\nclosed"),
        ("an isolated case", "an isol-\nated case"),
        ("a well-known case", "a well-\nknown case"),
        ("a well-known case", "a well–known case"),
        ("it fell - briefly - in May", "it fell—briefly—in May"),
        ("the official file", "the oﬃ\u00adcial ﬁ\u200ble"),
        ('she said "no" to O\'Neil', "she said ‘‘no’’ to O&#x27;Neil"),
        ("“fish & chips.”", "fish &amp; chips"),
        ("a café", unicodedata.normalize("NFD", "a café")),
        ("예산 350억 원", unicodedata.normalize("NFD", "예\n산 ３５０억 원")),
        ("-1.5 points", "−1.5 points"),
        ("Austria 8.9 12", "Austria | 8.9 | 12"),
        ("wait... what", "wait… what"),
        ("it can't be Egypt’s", "it can\ufffdt be Egypt\ufffd\ufffd\ufffds"),
        ("it fell—briefly – in 2019–20", "it fell\ufffdbriefly \ufffd in 2019\ufffd20"),
        ("the “legal” route", "the \ufffdlegal\ufffd route"),
        ("M\ufffddecins left", "M\ufffddecins left"),
        ("100m² flat", "100㎡ flat"),
        ("84 m2 and 5 km^2", "84 m² and 5 km²"),
        ("면적 84m2는", "면적 84㎡는"),
        ("Water m3 45", "Water | m³ | 45"),
        ("84 m² each", "84 m2 each"),
        ("CO2 45", "CO₂ | 45"),
    ],
)
def test_typography_is_ignored_and_offsets_are_the_originals(quote, original):
    assert found(quote, f"😀\r\nNote: {original} (end)") == [original]


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("2 years", "after 12 years"),
        ("5 tonnes", "about 1.5 tonnes"),
        ("200 people", "some 1,200 people"),
        ("rose by 1", "rose by 1.5"),
        ("12 days", "1 2 days"),
        ("12 days", "1-2 days"),
        ("12 days", "1 | 2 days"),
        ("1.2 days", "day 1. 2 days"),
        ("1.5 points", "by -1.5 points"),
        ("-1.5 points", "by 1.5 points"),
        (".5 mg", "take 5 mg"),
        ("102 cells", "10² cells"),
        ("about 10", "about 10² cells"),
        ("84 m3", "84 m²"),
        ("84 m25", "84 m² 5"),
        ("in May 2", "in May²"),
        ("CO245", "CO₂ 45"),
        ("11/2 cups", "1½ cups"),
        ("rose 5%", "rose 5 points"),
        ("able to pay", "unable to pay"),
        ("able to pay", "un-\nable to pay"),
        ("binding offer", "a non-binding offer"),
        ("we can", "we can't go"),
        ("he will resign", "he will re-sign"),
        ("가능하다", "불가능하다"),
        ("회복 가능", "회복 가능성이 낮다"),
        ("관객 3만", "관객 3만 5천 명"),
        ("5천 명", "관객 3만 5천 명"),
        ("가", unicodedata.normalize("NFD", "각")),
        ("cafe", unicodedata.normalize("NFD", "café")),
        ("They will ... sell", "They will not sell"),
        (
            "They will ... sell it",
            "They will meet on a day in May. They will not sell it. Others hope to sell it.",
        ),
        ("ends here ... It starts", "It starts with five more words and ends here"),
        ("3000억 원", "예산 1조 3000억 원"),
        ("예산 1조", "예산 1조 3000억 원"),
        ("500명", "2천 500명"),
        ("관객 3만", "관객 3만 5000명"),
        ("five people", "twenty five people"),
        ("able to pay", "un\u00ad\nable to pay"),
        ("5% 성장", "△5% 성장"),
        ("we can", "we can\ufffdt go"),
        ("by -5 points", "by \ufffd5 points"),
        ("12 days", "1\ufffd2 days"),
        ("he will resign", "he will re\ufffdsign"),
        ("", "anything"),
        ("...", "wait..."),
    ],
)
def test_a_changed_meaning_never_anchors(quote, text):
    assert not anchor(quote, text).anchored


def test_a_quote_may_end_before_a_korean_particle():
    assert found("시립도서관", "시립도서관에서는 열린다") == ["시립도서관"]


def test_parts_anchor_one_by_one():
    text = "The mill closed. It had stood there for many years. Forty people left."
    assert found("The mill closed. [...] Forty people left.", text) == [
        "The mill closed.",
        "Forty people left.",
    ]


def test_each_quote_of_a_list_anchors_on_its_own():
    sources = [
        Folded("The mill closed in May. They will not sell it. Forty people lost their jobs."),
        Folded("It rained."),
    ]
    quotes = [
        "It rained",
        "Forty people lost their jobs ... The mill closed in May",
        "their jobs ... The mill",
        "closed in May. They will ... sell it. Forty people",
    ]
    anchors = [anchor_among(quote, sources) for quote in quotes]
    assert [(one.source, [span.start for span in one.spans]) for one in anchors] == [
        (1, [0]),
        (0, [47, 0]),
        (0, []),
        (0, []),
    ]


@pytest.mark.parametrize(
    ("claim", "words", "marked"),
    [
        ("Sales rose 21% in May.", ["in May", "21%"], ["21%", "in May"]),
        ("Sales rose 21% in May.", ["rose 21%", "21% in"], ["rose 21% in"]),
        ("Sales rose 21% in May.", ["1%", "June", ""], []),
        ("It is the mayor’s plan.", ["Mayor's"], ["mayor’s"]),
        ("매출이 21% 늘었다.", ["매출"], ["매출"]),
    ],
)
def test_disputed_words_anchor_in_the_claim(claim, words, marked):
    assert [claim[start:end] for start, end in disputed_spans(claim, words)] == marked


def test_of_several_occurrences_the_one_that_fits_the_claim_is_taken():
    text = "Wheat output rose sharply. " + "Nothing here. " * 40 + "Steel output rose sharply."
    result = anchor("output rose sharply", text, "Steel output rose.")
    assert (result.occurrences, result.spans[0].start) == (2, text.rindex("output"))


@given(st.text(st.sampled_from("aZ 1.-\n\u00adﬁß한ᄒ😀'²&;amp…İ") | st.characters(), max_size=40))
def test_the_offset_map_is_ordered_and_inside_the_text(text):
    folded = Folded(text)
    spans = [folded.original_span(at, at + 1) for at in range(len(folded.text))]
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)


WORDS = st.sampled_from(["office", "Straße", "l'été", "R&D", "도서관", "예산안", "x42", "naïve"])
DRESSES = st.sampled_from(
    [
        str.upper,
        html.escape,
        lambda word: unicodedata.normalize("NFD", word),
        lambda word: word.replace("fi", "ﬁ").replace("'", "’").replace("4", "４"),
        lambda word: word[0] + "\u00ad" + word[1:],
    ]
)


@given(
    st.lists(st.tuples(WORDS, DRESSES, st.sampled_from([" ", "\r\n", "\u00a0 "])), min_size=1),
    st.text("😀\r\n한 "),
)
def test_any_dress_of_a_quote_anchors_at_its_exact_offsets(words, before):
    dressed = "".join(dress(word) + gap for word, dress, gap in words).rstrip()
    (span,) = anchor(" ".join(word for word, _, _ in words), f"{before} {dressed} end").spans
    assert span == (len(before) + 1, len(before) + 1 + len(dressed))
