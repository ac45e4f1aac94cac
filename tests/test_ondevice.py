import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import xval
from xval.checkers import ondevice
from xval.checkers.ondevice.answers import Examiner
from xval.checkers.ondevice.library import Library
from xval.checkers.ondevice.models import Chances
from xval.checkers.ondevice.statements import statements
from xval.checkers.ondevice.twins import twins
from xval.core.cases import Claim
from xval.core.evidence.remarks import Doubt
from xval.core.review import Review

ENGLISH, MULTILINGUAL = ondevice.MODELS["local-english"], ondevice.MODELS["local-multilingual"]
YES, NEITHER, NO = Chances(0.998, 0.001, 0.001), Chances(0.001, 0.998, 0.001), Chances(0.001, 0.001, 0.998)
FILLER = " ".join(f"Gardeners planted bed number {number} with tulips." for number in range(100, 140))
needs_extra = pytest.mark.skipif(not ondevice.installed(), reason="the on-device extra is not installed")


def examine(claim, *texts, read=lambda passage, claim: YES, context="", **options):
    """By default the model believes anything, which leaves the code around it to be careful."""
    return Examiner(ENGLISH, read, Library(texts), **options).answer(Claim(claim, context))


def judge(model, claims, *texts):
    answers = dict(ondevice.judge(model, [Claim(claim) for claim in claims], texts, lambda message: None))
    return [answers[index] for index in range(len(claims))]


@needs_extra
def test_the_real_models_judge_english_and_korean(capsys):
    english = "The Harbour Museum opened in 1998. It has 40 rooms. Entry is free on Sundays."
    claims = [
        "The Harbour Museum opened in 1998.",
        "The Harbour Museum opened in 2005.",
        "The ferry captain plays chess.",
    ]
    result = xval.check(english, claims)
    assert [c.final_verdict for c in result.claims] == ["supported", "contradicted", "not_enough_information"]
    assert {review.evidence_quote for review in result.claims[0].reviews} == {claims[0]}

    korean = "시립 도서관은 2019년에 문을 열었다. 도서관은 월요일마다 쉰다."
    claims = ["시립 도서관은 2019년에 개관했다.", "도서관은 월요일에도 쉬지 않는다."]
    with ThreadPoolExecutor() as pool:
        together, alone = pool.map(lambda some: judge(MULTILINGUAL, some, korean), [claims, claims[1:]])
    assert [answer.verdict for answer in together] == ["supported", "contradicted"]
    assert "시립 도서관은 2019년에 문을 열었다." in together[0].evidence_quote
    assert "인용한" in together[0].explanation
    assert together[1:] == alone

    (across,) = judge(MULTILINGUAL, ["항구 박물관은 1998년에 문을 열었다."], english)
    assert (across.verdict, across.evidence_quote) == ("supported", "The Harbour Museum opened in 1998.")
    assert capsys.readouterr().out == ""


@needs_extra
def test_the_real_models_clear_no_near_miss():
    source = "Acme reported revenue of $22.1 billion, up 22% from the previous quarter and up 265% from a year ago."
    claims = [
        "Revenue was up 265% from a year ago.",
        "Revenue was up 22% from a year ago.",
        "Earnings were $22.1 billion.",
    ]
    cleared = [claim.final_verdict == "supported" for claim in xval.check(source, claims).claims]
    assert cleared == [True, False, False]


@pytest.mark.parametrize(
    ("text", "english", "multilingual"),
    [
        ("The bridge is closed.", True, True),
        ("다리가 폐쇄되었다.", False, True),
        ("Die Brücke ist nicht mehr offen.", False, True),
        ("橋は閉鎖されています。", False, True),
        ("สะพานถูกปิดแล้ว", False, False),
        ("ხიდი დაკეტილია", False, False),
    ],
)
def test_each_model_reads_only_its_languages(text, english, multilingual):
    assert (ondevice.reads(ENGLISH, text), ondevice.reads(MULTILINGUAL, text)) == (english, multilingual)


@pytest.mark.parametrize(
    "pair", [("다리가 폐쇄되었다.", "It is closed."), ("It is closed.", "다리가 폐쇄되었다.")]
)
def test_an_unread_language_is_a_failure_and_no_verdict(pair):
    (answer,) = judge(ENGLISH, pair[:1], pair[1])
    assert (answer.verdict, answer.failure) == (None, "unsupported_language")


@needs_extra
def test_a_model_with_other_labels_is_unavailable(tmp_path):
    (tmp_path / "config.json").write_text('{"id2label": {"0": "negative", "1": "positive"}}')
    (answer,) = judge(replace(ENGLISH, model_id=str(tmp_path)), ["It is closed."], "It is closed.")
    assert (answer.verdict, answer.failure) == (None, "model_unavailable")
    assert "entailment" in answer.failure_detail


def test_the_version_follows_the_model_and_its_thresholds():
    models = [ENGLISH, MULTILINGUAL, replace(ENGLISH, model_id="a/b"), ENGLISH.for_drafts()]
    assert len({ondevice.version(model) for model in models}) == 4


def test_importing_the_checkers_loads_no_heavy_library():
    code = (
        "import sys, xval.checkers.ondevice; assert not {'onnxruntime', 'huggingface_hub'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_evidence_is_gathered_from_far_apart_and_anchors():
    source = f"Mina Cho founded the bakery. {FILLER} The bakery won a national prize in 2021."
    answer = examine("Mina Cho founded the bakery that won a prize in 2021.", source)
    assert (
        answer.evidence_quote == "Mina Cho founded the bakery. ... The bakery won a national prize in 2021."
    )
    assert not answer.unsure
    assert len(xval.anchor(answer.evidence_quote, source).spans) == 2


@given(st.lists(st.integers(1, 9), min_size=1, max_size=8), st.data())
def test_every_quote_anchors_however_little_it_skips(lengths, data):
    source = "\n".join(f"Line{number}{' word' * length}." for number, length in enumerate(lengths))
    passage = data.draw(st.sets(st.integers(0, len(lengths) - 1), min_size=1))
    quotes = Library([source]).quotes(tuple(sorted(passage)))
    assert quotes and xval.anchor(" ... ".join(quotes), source).anchored


@pytest.mark.parametrize(
    ("source", "claim", "lead_in"),
    [
        (
            "Tenants shall not:\n(a) smoke;\n(b) paint walls;\n(c) keep pets.",
            "Tenants keep pets.",
            "shall not",
        ),
        ("Town | Deaths\nAvon | 3\nBray | 14", "Bray had 14.", "Town: Bray; Deaths: 14"),
        (
            "| Town | Deaths |\n|---|---|\n| Avon | 3 |\n| Bray | 14 |",
            "Bray had 14.",
            "Town: Bray; Deaths: 14",
        ),
        (
            " | Year | \n | 2019 | 2018\nRent | 5 | 4\nFuel | 7 | 6",
            "Fuel cost 7.",
            "Fuel; Year 2019: 7; 2018: 6",
        ),
    ],
)
def test_list_items_and_rows_are_read_with_what_introduces_them(source, claim, lead_in):
    passages = []
    examine(claim, source, read=lambda passage, claim: passages.append(passage) or NEITHER)
    assert passages and all(lead_in in passage for passage in passages)


@pytest.mark.parametrize(
    ("source", "claim", "doubt"),
    [
        ("Police allege that the driver stole the van.", "The driver stole the van.", Doubt.HEDGE),
        ("Police allege that the driver stole the van.", "Police allege the driver stole the van.", None),
        ("The mayor resigned on Monday over alleged fraud.", "The mayor resigned on Monday.", None),
        ("The drug may reduce blood pressure.", "The drug reduces blood pressure.", Doubt.HEDGE),
        (
            "The plant employs 120 people in the town.",
            "The plant employs 210 people in the town.",
            Doubt.FIGURE,
        ),
        ("The old stone bridge was built by Reed.", "The old stone bridge was built by Reid.", Doubt.NAME),
        ("The drug may hasten recovery.", "The drug will speed up recovery.", Doubt.HEDGE),
        ("The bridge closed in May after a storm.", "The bridge closed after a storm.", None),
        ("The plant shut. That was in 2019.", "The plant shut in 2018.", Doubt.FIGURE),
        ("Sales rose 4% and costs rose 9%.", "Sales rose 9%.", Doubt.OTHER_FIGURE),
        ("The park has a lake.", "The park rents canoes, tents, bicycles, skis and paddles.", Doubt.WORDING),
    ],
)
def test_a_confident_model_is_unsure_where_the_words_disagree(source, claim, doubt):
    answer = examine(claim, source)
    assert (answer.unsure, answer.uncertainty) == (bool(doubt), doubt or "")


def test_a_figure_is_sure_where_the_model_rejects_the_other_figures():
    answer = examine(
        "Sales rose 4%.",
        "Sales rose 4% and costs rose 9%.",
        read=lambda _, claim: YES if "4" in claim else NO,
    )
    assert (answer.verdict, answer.unsure) == ("supported", False)


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Sales rose 4%.", ["Sales rose 9.5%."]),
        ("Sales rose in 2019.", ["Sales rose in 2018."]),
        ("Sales were $1,200.", ["Sales were $980."]),
        ("Sales rose from $980 to $1,200.", []),
        ("Sales rose.", []),
    ],
)
def test_a_twin_has_another_figure_of_the_same_kind(statement, expected):
    passage = "In 2019, despite COVID-19, sales rose 4% to $1,200, after 9.5 per cent to $980 in 2018."
    assert twins(statement, passage) == expected


def test_every_figure_of_a_sure_claim_is_quoted():
    source = f"The mill closed after the flood. {FILLER} The mill had 85 workers."
    answer = examine("The mill, with 85 workers, closed after the flood.", source)
    assert not answer.unsure and "The mill had 85 workers." in answer.evidence_quote


@pytest.mark.parametrize(
    ("text", "unsure"),
    [("Tenants keep pets.", False), ("Tenants may keep pets.", True), ("세입자는 개를 기른다.", True)],
)
def test_a_possibility_or_another_language_needs_firmer_support(text, unsure):
    answer = Examiner(MULTILINGUAL, lambda *_: Chances(0.8, 0.1, 0.1), Library([text])).answer(Claim(text))
    assert (answer.verdict, answer.unsure) == ("supported", unsure)


def test_a_draft_needs_firmer_support():
    library, claim = Library(["The bridge closed in May."]), Claim("The bridge closed in May.")
    answers = [
        Examiner(model, lambda passage, claim: Chances(0.98, 0.01, 0.01), library).answer(claim)
        for model in (ENGLISH, ENGLISH.for_drafts())
    ]
    assert [(a.verdict, a.unsure) for a in answers] == [("supported", False), ("supported", True)]


def test_another_source_that_says_the_opposite_is_quoted():
    answer = examine(
        "The harbour bridge reopened in May.",
        "The harbour bridge reopened in May.",
        "The harbour bridge reopened in July.",
        read=lambda passage, claim: NO if "July" in passage else YES,
    )
    assert (answer.verdict, answer.conflicting_quote) == ("supported", "The harbour bridge reopened in July.")


def test_every_sentence_of_a_claim_must_be_supported():
    answer = examine(
        "The bridge closed in May. The ferry costs nothing.",
        "The bridge closed in May.",
        read=lambda passage, claim: YES if "bridge" in claim else NEITHER,
    )
    assert answer.verdict == "not_enough_information"


@pytest.mark.parametrize(
    ("context", "claim", "read_as"),
    [
        ("The museum opened in 1990.", "It has 40 rooms.", "The museum has 40 rooms."),
        ("In 2019, Mina Cho, a baker, won. She left.", "Her shop closed.", "Mina Cho's shop closed."),
        ("Cho's plan failed.", "Later, she resigned.", "Later, Cho resigned."),
        ("The museum opened.", "It is unclear whether fees rise.", "It is unclear whether fees rise."),
        ("김 시장은 어제 사임했다.", "그는 부산으로 갔다.", "김 시장은 부산으로 갔다."),
    ],
)
def test_context_only_tells_what_a_pronoun_stands_for(context, claim, read_as):
    assert [statement.text for statement in statements(Claim(claim, context))] == [read_as]


@pytest.mark.parametrize(
    ("claim", "options", "unsure"),
    [
        ("Bees make honey all summer.", {}, False),
        ("Bees make honey all summer.", {"reads_all": False}, True),
        ("Bees make honey all summer.", {"read": lambda passage, claim: None}, True),
        ("They make honey all summer.", {"context": "Bees are busy."}, True),
        ("Background", {}, True),
        ("The bridge closed early in May.", {}, True),
    ],
)
def test_no_evidence_is_sure_only_when_the_source_is_plainly_silent(claim, options, unsure):
    answer = examine(
        claim, "The bridge closed in May.", **{"read": lambda passage, claim: NEITHER, **options}
    )
    assert (answer.verdict, answer.unsure) == ("not_enough_information", unsure)


def test_a_draft_is_judged_by_the_stricter_thresholds(monkeypatch):
    asked = []

    def record(model, claims, texts, progress):
        asked.append(model)
        return [(0, Review(verdict="not_enough_information"))]

    monkeypatch.setattr(ondevice, "judge", record)
    xval.check("The mill closed.", ["It shut."], checkers="local-english")
    xval.check_draft("The mill closed.", "It shut.", checkers="local-english")
    assert asked == [ondevice.MODELS["local-english"], ondevice.MODELS["local-english"].for_drafts()]


def test_a_claim_may_rest_on_two_sources():
    first, second = "The museum opened in 1998.", "The library closed in 2004."
    answer = examine(f"{first} {second}", first, second)
    assert (answer.verdict, answer.unsure, answer.evidence) == ("supported", False, [first, second])


@pytest.mark.parametrize(("places", "unsure"), [(5, False), (6, True)])
def test_support_from_many_places_is_only_advice(places, unsure):
    facts = [f"The {place} is open." for place in ("museum", "library", "harbour", "market", "school", "zoo")]
    assert examine(" ".join(facts[:places]), *facts).unsure == unsure
