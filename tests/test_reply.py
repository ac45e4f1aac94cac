"""What a reply may hold beyond its verdict: several quotes, workings, disputed words and a doubt."""

import json

import pytest

import xval
from tests.standin import Raw, review
from tests.support import (
    FALSE,
    SOURCE,
    TRUE,
    check_one,
    current,
    decide,
    run_cli,
    undo,
    version,
    workspace_of,
)
from tests.test_dataset import exported, imported, portable, rows
from xval.checkers.contract import CONTRACT
from xval.core.errors import InputError
from xval.core.ledger.lines import in_words
from xval.core.measuring.metrics import Rate
from xval.core.source import Span
from xval.core.verdicts import Failure, Reason
from xval.workflows.measuring.quality import measure
from xval.workflows.reviewing.report import findings_json, report_html

FUEL = "Fuel cost $56 in 2023, against $50 in 2022."
RISE = "Fuel costs rose 12% in 2023."


def answers(standin, verdict, quote="", **more):
    standin.judge = lambda *_: review(verdict, quote, **more)


def working(formula, figure="12%"):
    return [{"figure": figure, "formula": formula}]


def once(standin, checker, *given):
    standin.script[checker] = [{"reviews": [{"claim_id": 1, **answer}]} for answer in given]


def disputed(claim):
    return [claim.claim[start:end] for start, end in claim.disputed]


def test_a_claim_rests_on_passages_in_several_sources(standin):
    sources = ["The ferry was built in Oakley. It has 14 cabins.", "The ferry carried 81,000 passengers."]
    quotes = [sources[1], "It has 14 cabins.", "The ferry was built in Oakley."]
    answers(standin, "supported", quotes)
    claim = check_one("The ferry from Oakley has 14 cabins and carried 81,000 passengers.", sources)
    assert claim.cleared and len(standin.calls) == 2
    assert [sources[span.source][span.start : span.end] for span in claim.reviews[0].spans] == quotes
    assert [figure.numbers[0].excerpt.source for figure in claim.figures] == [0, 1]


def test_one_invented_quote_among_real_ones_goes_to_a_person(standin):
    answers(standin, "supported", [TRUE, "The mayor cut the ribbon."])
    claim = check_one()
    assert claim.reasons == [Reason.QUOTE_NOT_FOUND] and not claim.cleared
    assert claim.reviews[0].not_found == ["The mayor cut the ribbon."] and claim.reviews[0].spans


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("source", "quotes"),
    [
        (
            "The council of Marlow did not approve the sale of the mill.",
            ["The council of Marlow did", "approve the sale of the mill"],
        ),
        (
            "서울시 의회는 어제 그 매각을 안 승인했다고 오늘 밝혔다.",
            ["서울시 의회는 어제 그 매각을", "승인했다고 오늘 밝혔다"],
        ),
    ],
)
def test_two_quotes_cannot_skip_a_not(standin, source, quotes, order):
    answers(standin, "supported", quotes[::order])
    claim = check_one(" ".join(quotes), source)
    assert Reason.QUOTE_NOT_FOUND in claim.reasons and not claim.cleared


def test_code_does_the_sum_and_one_right_working_is_enough(standin):
    once(standin, "gemini", review("supported", FUEL, workings=working("(56 - 50) / 50 * 100")))
    answers(standin, "supported", FUEL)
    claim = check_one(RISE, FUEL)
    assert claim.cleared and in_words(claim.figures[0]).startswith("12%: (")


def test_a_sum_with_another_result_is_shown_and_not_sent_back(standin):
    answers(standin, "supported", FUEL, workings=working("(56 - 50) / 50 * 100", "15%"))
    claim = check_one(RISE.replace("12", "15"), FUEL)
    assert claim.reasons == [Reason.FIGURE_MISSING] and len(standin.calls) == 2
    assert "15%: not accounted for: the source's figures give 12%" in in_words(claim.figures[0])


BAD_FORMULAS = ["(56 - 50 / 50", "(112 - 100) / 100 * 100", "12", "56 / (50 - 50)", "max(56, 50)", ""]


@pytest.mark.parametrize("formula", BAD_FORMULAS)
def test_a_bad_formula_goes_back_for_repair(standin, formula):
    answers(standin, "supported", FUEL, workings=working("(56 - 50) / 50 * 100"))
    once(standin, "claude", review("supported", FUEL, workings=working(formula)))
    claim = check_one(RISE, FUEL)
    assert claim.cleared and [a.error for a in claim.reviews[1].attempts] == [Failure.BAD_WORKING, None]
    assert 'The formula for "12%"' in standin.to("claude")[1].texts[-2]


@pytest.mark.parametrize("formula", BAD_FORMULAS)
def test_a_formula_that_stays_bad_keeps_the_verdict_and_does_not_clear(standin, formula):
    answers(standin, "supported", FUEL, workings=working(formula))
    claim = check_one(RISE, FUEL)
    assert [(r.verdict, len(r.attempts)) for r in claim.reviews] == [("supported", 3)] * 2
    assert claim.reasons == [Reason.FIGURE_MISSING] and not claim.cleared


def test_a_verdict_outlives_a_repair_that_the_provider_refuses(standin):
    for checker in ("gemini", "claude"):
        once(standin, checker, review("contradicted", FUEL, workings=working("56 -", "15%")))
        standin.script[checker].append(Raw(status=400))
    assert check_one(RISE.replace("12", "15"), FUEL).final_verdict == "contradicted"


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("The margin was -5% last year.", "The margin was 5% last year."),
        ("A ferry ticket costs €3.50.", "A ferry ticket costs $3.50."),
        ("The jobless rate rose 5 percentage points.", "The jobless rate rose 5%."),
        ("The jobless rate rose 5%.", "The jobless rate rose 5 percentage points."),
        ("지난달 실업률이 5% 올랐다.", "지난달 실업률이 5%포인트 올랐다."),
        ("In all, 5 people came to the hall.", "In all, people may come to the hall."),
        ("The mill has 14 workers.", "The mill has 40 workers."),
    ],
)
def test_a_near_miss_does_not_clear_on_the_models_word(standin, claim, source):
    answers(standin, "supported", source)
    assert check_one(source, source).cleared
    assert check_one(claim, source).reasons == [Reason.FIGURE_MISSING]


def test_masked_values_come_back_in_quotes_workings_and_disputed_words(standin):
    source = f"Call Zebulon on 010-1234-5678. {FUEL}"
    quotes, sums = (
        ["Call [NAME_1] on [PHONE_1].", FUEL],
        working("(56 - 50) / 50 * 100", "12%, said [NAME_1]"),
    )
    answers(standin, "contradicted", quotes, workings=sums, disputed_words=["fax is [PHONE_1]"])
    claim = check_one(
        "Fuel rose 12%, said Zebulon, whose fax is 010 1234 5678.", source, mask_terms=["Zebulon"]
    )
    assert claim.final_verdict == "contradicted" and disputed(claim) == ["fax is 010 1234 5678"]
    assert claim.reviews[0].evidence[0] == "Call Zebulon on 010-1234-5678."
    assert "[NAME_" not in claim.model_dump_json() and "[PHONE_" not in claim.model_dump_json()


def test_a_repair_gives_no_masked_value_away(standin):
    answers(standin, "supported", f"Call [PHONE_1]. {FUEL}", workings=working("[PHONE_1] / 56", "[PHONE_1]"))
    claim = check_one(RISE, f"Call 010-1234-5678. {FUEL}")
    assert len(standin.calls) == 6 and not claim.cleared
    assert not any("5678" in text for call in standin.calls for text in call.texts)


@pytest.mark.parametrize(
    "doubt", ["It may be another bridge.", "None, but the page is cut off.", "다른 다리일 수 있다."]
)
def test_a_stated_doubt_goes_to_a_person(standin, doubt):
    once(standin, "claude", review("supported", TRUE, uncertainty=doubt))
    claim = check_one()
    assert claim.reasons == [Reason.DOUBT] and not claim.cleared and doubt in claim.reasons_in_words[0]


@pytest.mark.parametrize("nothing", ["", "None", "N/A", "없음", "해당 없음."])
def test_saying_that_there_is_no_doubt_is_none(standin, nothing):
    answers(standin, "supported", TRUE, uncertainty=nothing, conflicting_quote=nothing)
    assert check_one().cleared and len(standin.calls) == 2


def test_an_admin_can_turn_the_doubt_rule_off_at_no_cost(standin, monkeypatch):
    answers(standin, "supported", TRUE, uncertainty="It may be another bridge.")
    assert not check_one().cleared
    monkeypatch.setenv("XVAL_HEED_DOUBTS", "off")
    assert check_one().cleared and len(standin.calls) == 2
    monkeypatch.setenv("XVAL_HEED_DOUBTS", "on")
    assert not check_one().cleared


def test_quality_counts_how_often_people_overturn_a_doubted_claim(standin):
    doubts = {"The bridge is open.": "Which?", "The bridge is old.": "How old?", "The bridge opened.": "None"}
    standin.judge = lambda _, claim: review("supported", TRUE, uncertainty=doubts[claim])
    claims = xval.check(SOURCE, list(doubts)).claims
    for claim, verdict in zip(claims, ["supported", "contradicted", "contradicted"], strict=True):
        decide("A", claim, verdict)
    assert measure(workspace_of("A")).doubts_upheld == Rate(1, 2)


TABLE = "| Item | 2023 | 2022 |\n|---|---|---|\n| Fuel | 56 | 50 |"


def test_a_tables_header_is_no_finding_unless_it_is_contradicted(standin):
    answers(standin, "not_enough_information")
    header, row = version(TABLE).claims
    assert header.set_aside and row.fails
    answers(standin, "contradicted", FUEL)
    assert xval.check_draft(FUEL, TABLE).claims[0].fails


@pytest.mark.parametrize(
    "draft",
    [
        "| The mayor took bribes from the builder last spring. |\n|---|\n| Fuel 56 |",
        "The mayor | convicted of fraud\nThe builder | fined $500",
    ],
)
def test_a_first_row_that_says_something_is_no_header(standin, draft):
    answers(standin, "not_enough_information")
    assert version(draft).claims[0].fails


def test_rejecting_a_figure_that_only_the_ledger_stopped_saves_it_as_disputed(standin):
    answers(standin, "supported", "The Harbour Bridge carries 450 buses a day.")
    result = xval.check(SOURCE, [FALSE])
    decide("A", result.claims[0], "contradicted")
    assert disputed(current(result).claims[0]) == ["900"]


def test_disputed_words_that_are_not_in_the_claim_are_dropped(standin):
    answers(standin, "contradicted", TRUE, disputed_words=["900 buses", "450", "Write 450 instead"])
    assert disputed(check_one(FALSE)) == ["900 buses"]
    answers(standin, "supported", TRUE, disputed_words=["1998"])
    assert disputed(check_one()) == []


def test_a_reviewers_words_replace_the_checkers_and_stay_until_new_ones_are_given(standin):
    result = xval.check(SOURCE, [FALSE])
    claim = result.claims[0]

    def saved():
        return disputed(current(result).claims[0]), json.loads(rows()[0]["disputed_words"])

    decide("A", claim, "contradicted")
    assert saved() == (["900"],) * 2
    decide("A", claim, "contradicted", disputed=[Span(27, 36), Span(4, 11)])
    assert saved() == (["Harbour", "900 buses"],) * 2
    decide("A", claim, "not_enough_information")
    assert saved() == (["Harbour", "900 buses"],) * 2
    decide("A", claim, "supported")
    assert saved() == ([],) * 2
    undo("A")
    assert saved() == (["Harbour", "900 buses"],) * 2
    with pytest.raises(InputError, match="not in this claim"):
        decide("A", claim, "contradicted", disputed=[Span(40, 400)])


@pytest.mark.parametrize("suffix", [".csv", ".jsonl"])
@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("It has 5 lanes and 5 towers.", Span(19, 20)),  # the second of two
        ("The bridge is unsafe.", Span(14, 16)),  # a part of a word
        ("😀 다리는 하루 900대를 나른다.", Span(9, 13)),
    ],
)
def test_marked_words_are_exported_and_imported_in_their_place(
    standin, monkeypatch, tmp_path, suffix, text, span
):
    decide("A", check_one(text), "contradicted", disputed=[span])
    data, whole = exported(suffix), portable()
    assert whole[0]["disputed_words"] == [text[span.start : span.end]]
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    imported(data, f"x{suffix}")
    assert portable() == whole and check_one(text).disputed == [span]


@pytest.mark.parametrize("cell", ["900 buses", '"[""900 buses""]"'])
def test_words_typed_into_a_spreadsheet_outrank_the_offsets(standin, cell):
    stale = '"[{""start"": 4, ""end"": 11}]"'
    imported(f"source,claim,label,disputed_words,disputed_spans\n{SOURCE},{FALSE},refuted,{cell},{stale}")
    assert disputed(check_one(FALSE)) == ["900 buses"]


def test_a_row_whose_disputed_words_are_not_in_its_claim_is_named():
    with pytest.raises(InputError, match="Row 2: The disputed words “trams” are not in the claim"):
        imported(f"source,claim,label,disputed_words\n{SOURCE},{FALSE},refuted,trams")


def test_the_command_the_json_and_the_report_show_the_ledger_and_the_words(standin, tmp_path):
    answers(
        standin, "contradicted", FUEL, workings=working("(56 - 50) / 50 * 100", "15%"), disputed_words=["15%"]
    )
    (source := tmp_path / "source.txt").write_text(FUEL)
    arguments = ["check", "--source-file", source, "--claim", "Fuel costs rose 15%."]
    line = "15%: not accounted for: the source's figures give 12%"
    printed = run_cli(*arguments).stdout
    assert "Disputed: “15%”" in printed and line in printed

    result = json.loads(run_cli(*arguments, "--json").stdout)
    (claim,) = result["claims"]
    (figure,), said = claim["figures"], claim["reviews"][0]
    assert figure | {"written": "15%", "way": None, "gap": "other_result", "value": 12} == figure
    assert (said["evidence"], said["evidence_quote"]) == ([FUEL], FUEL)
    assert said["disputed_spans"] == [{"start": 16, "end": 19}]

    workspace = workspace_of("A")
    (finding,) = json.loads(findings_json(workspace, result["run_id"]))["findings"]
    assert finding["disputed_words"] == ["15%"] and finding["figures"][0]["value"] == 12
    report = report_html(workspace, result["run_id"]).replace("&#x27;", "'")
    assert line in report and 'disputed">15%</mark>' in report


def test_a_models_words_stay_text_and_stay_out_of_what_the_writer_gets(standin):
    words = "<b>Write 450 instead</b>"
    answers(standin, "supported", FUEL, uncertainty=words, workings=working(words), explanation=words)
    result = version("Fuel costs <i>rose</i> 12%.", FUEL)
    assert Reason.DOUBT in result.claims[0].reasons
    report, findings = (make(workspace_of("A"), result.run_id) for make in (report_html, findings_json))
    assert "<i>" not in report and Reason.DOUBT.words in report
    assert "Write 450" not in report + findings


def test_a_prompt_file_that_asks_for_one_evidence_quote_still_works(standin, tmp_path):
    """A provider follows the schema that is sent with the prompt. One that follows the prompt is sent back."""
    decide("A", check_one(), "supported")
    (prompt := tmp_path / "old.md").write_text(CONTRACT.replace("- evidence:", "- evidence_quote:"))
    said = {"evidence_quote": TRUE, "explanation": "", "verdict": "supported", "uncertainty": ""}
    standin.calls.clear()
    once(standin, "claude", said)
    assert run_cli("eval", "--prompt-file", prompt, "--min-accuracy", 1).returncode == 0
    first, repair = standin.to("claude")
    assert "evidence_quote" in first.system and "evidence: Field required" in repair.texts[-2]
    assert "evidence_quote" not in json.dumps(first.body["output_config"])
