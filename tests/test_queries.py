"""The queries for the writer, the report that opens with them, and the final text."""

import html
import re

import xval
from tests.standin import Raw, literal_judge, review
from tests.support import (
    ALSO_TRUE,
    FALSE,
    SOURCE,
    TRUE,
    UNKNOWN,
    act,
    decide,
    edit,
    finished,
    undo,
    version,
    view,
    workspace_of,
)
from tests.word_files import comments_in
from xval.core.citing.citations import Citation
from xval.core.citing.unavailable import Unavailable
from xval.core.history.log import Action
from xval.core.queries.findings import Question
from xval.core.source import Excerpt, Span
from xval.core.translation import in_language, say
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.reviewing import editing, queries
from xval.workflows.reviewing.outputs import Outputs
from xval.workflows.reviewing.report import report_html


def text_of(result):
    return queries.queries_text(workspace_of("A"), result.run_id)


def asked(result):
    return queries.queries_of(workspace_of("A"), view(result)).asked


def report_of(result):
    page = report_html(workspace_of("A"), result.run_id).partition("<body>")[2]
    return html.unescape(re.sub("<[^>]*>", "", page))


def test_the_queries_are_one_short_numbered_list_without_a_models_words(standin):
    standin.judge = lambda call, claim: literal_judge(call, claim) | {"explanation": "Write this instead."}
    result = version(f"{TRUE} {FALSE} {UNKNOWN}", xval.Source(SOURCE, name="report.txt"))
    decide("Editor B", result.claims[1], "contradicted", "Was it\nboth ways?")
    assert text_of(result) == (
        "Queries on “story”\n\n"
        f"1. “{FALSE}”\n"
        "   In question: “900”\n"
        f"   {Question.CONTRADICTED.words}\n"
        "   Source: “The Harbour Bridge carries 450 buses a day.” (report.txt, paragraph 1)\n"
        "   Figure 900: not accounted for: the evidence does not give it\n"
        "   Note from Editor B: Was it both ways?\n\n"
        f"2. “{UNKNOWN}”\n"
        f"   {Question.NO_EVIDENCE.words}\n"
    )


def test_what_waits_for_a_person_is_asked_as_a_question_and_the_desks_own_work_is_only_counted(standin):
    def judge(call, claim):
        if claim == FALSE and call.provider == "claude":
            return review("supported", "The Harbour Bridge carries 450 buses a day.", uncertainty="Say 450.")
        return literal_judge(call, claim)

    standin.judge = judge
    result = xval.check(SOURCE, [TRUE, FALSE, ALSO_TRUE], high_risk=True)
    (query,), words = asked(result), text_of(result)
    assert query.question == Question.OPEN and "says otherwise" not in words and "Say 450" not in words
    assert "Points still to be read: 2." in words
    assert TRUE in report_of(result).partition("Still to be read")[2].partition("Audit trail")[0]


def test_a_failed_call_is_no_query_and_no_all_clear(standin):
    standin.script["claude"] = [Raw(status=400)] * 3
    words = text_of(xval.check(SOURCE, [TRUE]))
    assert TRUE not in words.partition("\n")[2] and "not finished" in words and "no queries" not in words


def test_a_person_closes_a_query_and_opens_one(standin):
    result = version(f"{TRUE} {FALSE} {UNKNOWN}")
    decide("A", result.claims[1], "supported", "I counted.")
    act("A", result.claims[2], Action.WAIVE, on=result)
    assert "There are no queries." in text_of(result)

    tolls = Excerpt(0, SOURCE.index("after"), len(SOURCE), xval.Source(SOURCE).hash)
    decide("A", result.claims[0], "contradicted", marks=[tolls], disputed=[Span(19, 25)])
    words = text_of(result)
    assert "In question: “opened”" in words and "Source: “Tolls ended after the flood.”" in words
    assert words.count("Source:") == 1 and "I counted" not in words


def test_the_note_is_the_latest_on_those_words_that_is_meant_for_the_writer(standin):
    first = version(FALSE)
    claim = first.claims[0]
    decide("Editor A", claim, "contradicted", "First.")
    act("Editor B", claim, Action.NOTE, "Second.")
    act("Editor A", claim, Action.REFER, "Is the writer careless?")
    assert asked(first)[0].note.note == "Second."
    undo("Editor B")
    assert asked(edit("A", first, f"{TRUE} {FALSE}"))[0].note.note == "First."
    assert asked(version(f"{TRUE} {FALSE.replace('900', '800')}"))[0].note is None


def test_reviewers_who_differ_give_no_verdict_and_the_approvers_note_stays_at_the_desk(standin):
    result = version(TRUE)
    decide("Editor A", result.claims[0], "contradicted", "Which year?")
    decide("Editor B", result.claims[0], "supported", "A is wrong.")
    (query,) = asked(result)
    assert (query.question, query.note.note) == (Question.OPEN, "Which year?")


def test_a_claim_added_under_a_sentence_is_asked_on_that_sentence(standin):
    first = version(TRUE)
    editing.add_claim(workspace_of("A"), first.run_id, TRUE.replace("1998", "1989"), first.claims[0])
    (query,) = asked(finished(first.run_id + 1))
    assert (query.sentence.claim, query.point, query.disputed) == (TRUE, TRUE.replace("1998", "1989"), [])


def test_a_row_comes_with_its_columns_and_a_long_quote_is_cut_to_what_matters(standin):
    filler = " ".join(
        f"Item {number} of the minutes concerned the parks and their upkeep." for number in range(30)
    )
    source = f"| Kind | 2023 | 2024 |\n|---|---|---|\n| Buses | 450 | 470 |\n\n{filler} {TRUE}"
    quotes = {FALSE: "Buses | 450 | 470", "The Harbour Bridge opened in 1989.": f"{filler} {TRUE}"}
    standin.judge = lambda call, claim: review("contradicted", quotes[claim])
    words = text_of(xval.check(source, list(quotes)))
    assert "“Buses | 450 | 470”" in words and "Its headings: Kind | 2023 | 2024" in words
    assert TRUE in words and len(words) < 1_400


def test_wrong_and_unread_citations_are_asked_about(standin):
    other = xval.Source("Ferries stopped in the spring of that year.", url="https://example.org/ferries")
    draft = (
        f"{TRUE[:-1]} (https://example.org/ferries).\n\n{ALSO_TRUE[:-1]} (https://example.org/gone).\n\n"
        "Tolls ended after the flood (https://example.org/never-tried)."
    )
    dead = Citation(url="https://example.org/gone").key
    given = Submission(
        [xval.Source(SOURCE), other], draft=xval.Source(draft), cited={dead: Unavailable.DEAD_LINK}
    )
    result = check.check(workspace_of("A"), prepare(workspace_of("A"), given))
    assert [query.question for query in asked(result)] == [Question.WRONG_CITATION, Question.UNREAD_CITATION]
    words = text_of(result)
    assert "Cited: https://example.org/ferries" in words and Unavailable.DEAD_LINK.words in words
    decide("A", result.claims[1], "supported", on=result)
    assert len(asked(result)) == 1


def test_the_final_text_reads_without_markup(standin):
    draft = "# Title\n\nA **bold** [link](https://example.org).[^1] <!-- ask -->\n\n"
    draft += "- One\n- Two\n\n| A | B |\n|---|---|\n| 1 | |"
    assert queries.final_text(view(version(f"{draft}\n\n[^1]: See 2*3*4."))) == (
        "Title\n\nA bold link.[1]\n\n• One\n• Two\n\nA\tB\n1\t\n\n[1] See 2*3*4.\n"
    )


def test_the_report_opens_with_the_findings_and_says_what_was_carried_and_corrected(standin):
    wrong = TRUE.replace("1998", "1989")
    first = version(f"{ALSO_TRUE} {wrong} {FALSE} {UNKNOWN}")
    decide("Editor B", first.claims[2], "contradicted", "Both ways?", on=first)
    act("Editor B", first.claims[3], Action.WAIVE, "Known.", on=first)
    second = edit("A", first, f"{ALSO_TRUE} {TRUE} {FALSE} {UNKNOWN}")
    report = report_of(second)
    opening, _, trail = report.partition("Audit trail")
    assert (
        opening.index(FALSE) < opening.index("Both ways?") < opening.index(wrong) and ALSO_TRUE not in opening
    )
    assert ALSO_TRUE in trail and trail.count("Carried over from version 1.") == 2
    assert "Written by" not in report and "newer version" not in report
    assert "A newer version" in report_of(first) and "Carried over" not in report_of(first)

    assert "Gate: Pass with exceptions." in report_of(edit("A", second, f"{TRUE} {UNKNOWN}"))


def test_what_goes_to_the_writer_is_in_the_drafts_language_unless_another_is_chosen(
    standin, monkeypatch, tmp_path
):
    korean, english = xval.check(SOURCE, ["오클리 시는 두 번째 다리를 계획한다."]), version(UNKNOWN)
    workspace = workspace_of("A")

    def is_in(code, result, chosen=None):
        with in_language(code):
            question, opening = Question.NO_EVIDENCE.words, say("Query {number}: {words}", number=1, words="")
        report = report_html(workspace, result.run_id, chosen)
        ((_, comment),) = comments_in(queries.commented(workspace, result.run_id, chosen).data).values()
        texts = [html.unescape(report), comment, queries.queries_text(workspace, result.run_id, chosen)]
        return (
            f'<html lang="{code}">' in report
            and opening in comment
            and all(question in text for text in texts)
        )

    assert is_in("ko", korean) and is_in("en", korean, "en") and is_in("ko", english, "ko")
    with in_language("ko"):
        assert is_in("en", english)

    for variable, code in (("", "ko"), ("en", "en")):
        monkeypatch.setenv("XVAL_LANGUAGE", variable)
        Outputs(tmp_path / "report.html", None, None).write(workspace, korean.run_id, print)
        assert f'<html lang="{code}">' in (tmp_path / "report.html").read_text(encoding="utf-8")
