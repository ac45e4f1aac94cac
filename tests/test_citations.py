"""Each sentence is checked against what it cites."""

from dataclasses import replace

import pytest

import xval
from tests import support
from tests.standin import on_device_judge, review
from tests.support import ALSO_TRUE, TRUE, UNKNOWN, act, current, decide, desk, edit, finished, version
from xval.checkers import ondevice
from xval.core.cases import Claim
from xval.core.citing.citations import Citation, matched
from xval.core.citing.unavailable import Unavailable
from xval.core.drafts import Sentence, draft_sentences
from xval.core.history.log import Action
from xval.core.review import Review
from xval.core.text.markup import marked_draft
from xval.ui.desk.heading import heading
from xval.workflows.checking import check, entries
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.reviewing import editing, versions

OPENING = xval.Source(f"{TRUE} It is grey.", title="Opening day", url="https://a.org/opening")
REPAIRS = xval.Source(f"{ALSO_TRUE} They were late.", title="Repairs", url="https://b.org/repairs")
WEATHER = xval.Source("It rained all week.", url="https://c.org/weather")
SOURCES = [OPENING, REPAIRS, WEATHER]
DEAD = "https://d.org/gone"


def citing(sentence, *addresses):
    return f"{sentence} ({', '.join(getattr(address, 'url', address) for address in addresses)})"


def outcome(claim):
    return claim.final_verdict, claim.reasons


@pytest.mark.parametrize(
    ("citation", "source"),
    [
        (Citation(url="http://www.A.org/opening/?utm_source=x#top"), 0),
        (Citation(url="https://a.org/opening?page=2"), None),
        (Citation(url="https://e.org/files/Annual%20Report%202023.pdf"), 1),
        (Citation(url="https://e.org/fetched.pdf"), None),
        (Citation(note="Marlow, annual report 2023, p. 4"), 1),
        (Citation(note="Annual Report 2022"), None),
        (Citation(note="Gazette, “Opening Day”, 1998"), 0),
        (Citation(note="Report of the mayor, 2020"), None),
    ],
)
def test_a_citation_is_matched_by_address_file_name_or_title(citation, source):
    sources = [
        OPENING,
        xval.Source("One.", name="annual_report_2023.pdf"),
        xval.Source("Two.", name="report.txt"),
        xval.Source("Three.", name="fetched.pdf", url="https://f.org/fetched.pdf", fetched_at="2024-01-01"),
    ]
    assert matched([citation], sources, {})[0].source == source


def test_one_file_does_not_stand_for_two_sites_files_of_that_name():
    citations = [Citation(url=f"https://{site}.org/report.pdf") for site in "ab"]
    file = xval.Source("One.", name="report.pdf")
    assert [cite.source for cite in matched(citations, [file], {})] == [None, None]
    assert [cite.source for cite in matched(citations, [file], {citations[1].key: file.hash})] == [None, 0]


def test_the_checkers_are_told_the_sources_and_never_the_addresses(standin):
    result = version(f"{citing(TRUE, OPENING, WEATHER)} {ALSO_TRUE}", SOURCES)
    assert result.gate == "pass"
    for call in standin.calls:
        assert [item.get("cites") for item in call.data] == [[1, 3], None]
        assert ".org" not in "".join(call.texts)
    cites = result.model_dump(mode="json")["claims"][0]["cites"]
    assert [(cite["url"], cite["source"]) for cite in cites] == [(OPENING.url, 0), (WEATHER.url, 2)]


@pytest.mark.parametrize("economy", [False, True])
def test_a_sentence_that_only_another_source_supports_goes_to_a_person(standin, economy):
    (claim,) = version(citing(ALSO_TRUE, OPENING), SOURCES, economy=economy).claims
    assert outcome(claim) == (None, ["citation_not_supporting"])
    assert claim.reason_details == {"citation_not_supporting": "Repairs"}


def test_a_quote_that_stands_in_two_sources_counts_for_the_cited_one(standin):
    reprint = xval.Source(f"Reprinted. {TRUE}", url="https://e.org/reprint")
    (claim,) = version(citing(TRUE, reprint), [OPENING, reprint]).claims
    assert (outcome(claim), claim.reviews[0].spans[0].source) == (("supported", []), 1)


@pytest.mark.parametrize(
    ("cited", "reasons"), [([OPENING, REPAIRS], []), ([OPENING], ["citation_not_supporting"])]
)
def test_citations_side_by_side_count_together(standin, cited, reasons):
    standin.judge = lambda call, claim: review("supported", [TRUE, ALSO_TRUE])
    both = "The Harbour Bridge opened in 1998, and Marlow paid for the repairs."
    assert version(citing(both, *cited), SOURCES).claims[0].reasons == reasons


def test_an_unread_citation_holds_back_only_what_finds_no_evidence(standin):
    workspace, draft = support.workspace_of("Ann"), f"{citing(TRUE, DEAD)} {citing(UNKNOWN, DEAD, WEATHER)}"
    why = {Citation(url=DEAD).key: Unavailable.PAYWALL}
    result = check.check(
        workspace, prepare(workspace, Submission(SOURCES, draft=xval.Source(draft), cited=why))
    )
    assert list(map(outcome, result.claims)) == [("supported", []), (None, ["citation_unavailable"])]
    assert (result.unread_citations, len(result.citations)) == (1, 2)

    beside = heading(desk("Ann", result.claims[1], result), in_version=True)
    assert f"{DEAD}</a>, which went unread. The page is behind a paywall." in beside
    assert f"{WEATHER.url}</a>, read as" in beside

    later = edit("Ann", result, citing(TRUE, DEAD))
    assert later.claims[0].cites[0].unavailable == "paywall"
    versions.sign_off(workspace, later.run_id)
    assert "1 of 1 citations went unread" in support.view(later).sign_off_in_words


def test_an_editors_copy_stands_for_a_citation_in_later_versions(standin):
    first, workspace = version(citing(TRUE, DEAD), [TRUE, WEATHER]), support.workspace_of("Ann")
    content = editing.for_editing(workspace, first.run_id)[1]
    copy = {Citation(url=DEAD).key: xval.Source(TRUE).hash}
    second = check.check(workspace, prepare(workspace, replace(content, cited=copy)))
    third = edit("Bob", first, f"{citing(TRUE, DEAD)} It rained all week.")
    assert [result.claims[0].cites[0].source for result in (current(first), second, third)] == [None, 0, 0]


def test_one_text_at_two_addresses_is_the_source_of_both(standin):
    moved = replace(OPENING, url="https://a.org/old")
    result = version(citing(TRUE, OPENING, moved), [OPENING, moved])
    assert [cite.source for cite in result.claims[0].cites] == [0, 0]


@pytest.mark.parametrize("clear", [Action.APPROVE, Action.WAIVE])
def test_an_approval_does_not_hide_a_link_that_was_changed(standin, clear):
    def cleared(result):
        (claim,) = result.claims
        act("Ann", claim, clear, on=result) if clear == Action.WAIVE else decide(
            "Ann", claim, "supported", on=result
        )
        return current(result).gate

    assert cleared(version(citing(TRUE, OPENING), SOURCES)) == "pass"
    wrong = version(citing(TRUE, WEATHER), SOURCES)
    assert (wrong.gate, wrong.claims[0].reasons) == (
        "needs_review",
        ["citation_not_supporting", "citation_changed"],
    )
    assert desk("Bob", wrong.claims[0]).state.queue == "waiting"
    assert cleared(wrong) == "pass"
    assert version(f"{citing(TRUE, WEATHER)} {ALSO_TRUE}", SOURCES).gate == "pass"


def test_a_rejection_stands_when_only_the_link_changes(standin):
    first = version(citing(TRUE, WEATHER), SOURCES)
    decide("Ann", first.claims[0], "contradicted", on=first)
    assert version(f"[{TRUE}]({OPENING.url})", SOURCES).claims[0].final_verdict == "contradicted"


def test_rewording_in_place_keeps_the_link_and_disputed_words_are_underlined_in_it(standin):
    draft = f"The **Harbour** Bridge [opened to traffic in 1989]({OPENING.url}).[^1]\n\n[^1]: Opening Day"
    result = version(draft, SOURCES)
    pane = marked_draft(draft, result.claims)
    assert (
        f'<u title="{OPENING.url}">opened to traffic in <mark class="by0 by1 disputed">1989</mark></u>'
        in pane
    )
    assert "The Harbour Bridge <u" in pane and "href" not in pane

    receipt = editing.reword_claim(support.workspace_of("Ann"), desk("Ann", result.claims[0], result), TRUE)
    later = finished(receipt.version_id)
    assert (later.gate, support.view(later).version.draft_text) == ("pass", draft.replace("1989", "1998"))


def test_an_on_device_checker_reads_the_cited_source_before_it_is_blamed(standin, monkeypatch):
    def by_first_source(model, claims, texts, progress):
        quote = texts[0].partition(". ")[0]
        return ((at, Review(**review("supported", quote))) for at in range(len(claims)))

    monkeypatch.setattr(ondevice, "installed", lambda: True)
    monkeypatch.setattr(ondevice, "judge", by_first_source)
    reworded = xval.Source("In 1998 the Harbour Bridge opened to traffic. Crowds came.", url="https://e.org/")
    options = {"checkers": "local-english,local-multilingual"}
    assert version(citing(TRUE, reworded), [OPENING, reworded], **options).gate == "pass"
    monkeypatch.setattr(ondevice, "judge", on_device_judge)
    assert version(citing(TRUE, WEATHER), SOURCES, **options).claims[0].reasons == ["citation_not_supporting"]


@pytest.mark.parametrize("fragment", ["#page=40", "#:~:text=Hidden%20in%20plain,words", "#far-section"])
def test_the_part_of_a_long_source_that_a_link_points_at_is_sent(standin, fragment):
    pages = [f"Crates of kind {n} lie in depot {n}. " * 60 + "\n\n" for n in range(60)]
    pages[39] = "Far section\n\nHidden in plain sight are these words.\n\n"
    starts = [sum(map(len, pages[:n])) for n in range(60)]
    headings = ((starts[39], "Far section"), (starts[40], "Crates"))
    long = xval.Source("".join(pages), url="https://e.org/long", page_starts=tuple(starts), headings=headings)
    version(citing(TRUE, long), [OPENING, long])
    assert "Hidden in plain sight" not in standin.calls[-1].source
    version(citing(TRUE, long.url + fragment), [OPENING, long])
    assert "Hidden in plain sight" in standin.calls[-1].source


def test_masking_sees_through_markup_and_into_addresses(standin):
    draft = "Jane **Holloway** wrote to jane\\_h@a.org. Her page is at https://a.org/people/jane-holloway."
    version(draft, mask_terms=["Jane Holloway"])
    sent = "".join(text for call in standin.calls for text in call.texts).lower()
    assert "her page is at" in sent and "jane" not in sent and "holloway" not in sent


def test_confidential_wording_is_known_with_its_markup_and_without(standin, monkeypatch):
    monkeypatch.setattr(ondevice, "installed", lambda: True)
    monkeypatch.setattr(ondevice, "judge", on_device_judge)
    marked_up = "Oakley [will buy](https://a.org/deal) the ferry."
    noted = "Marlow [will sell](https://a.org/sale) the pier."
    xval.check_draft(xval.Source(noted, confidential=True), marked_up, confidential=True)
    for draft in (
        marked_up,
        "Oakley will buy the ferry.",
        "*Oakley* will buy the ferry.[^1]\n\n[^1]: x.pdf",
        noted,
    ):
        assert xval.check_draft(OPENING, draft).confidential
    assert not standin.calls


def test_a_check_is_named_by_its_drafts_heading_and_keeps_that_name(standin):
    first = xval.check_draft(OPENING, xval.Source(f"# Bridge **news**\n\n{TRUE}", name="story.md"))
    workspace = support.workspace_of("Ann")
    upload = Submission([OPENING], draft=xval.Source(TRUE, name="final.md"), base_id=first.run_id)
    assert support.view(check.check(workspace, prepare(workspace, upload))).version.title == "Bridge news"


def test_decisions_on_sentences_that_were_stored_with_their_markup_outlast_an_edit(standin, monkeypatch):
    def as_in_format_1(draft, unbroken=()):
        return [Sentence(s.span, Claim(draft[slice(*s.span)])) for s in draft_sentences(draft)]

    draft = f"The **Marlow** ferry sank.\n\n[{TRUE}]({OPENING.url})\n\n*{ALSO_TRUE}*"
    with monkeypatch.context() as patch:
        patch.setattr(entries, "draft_sentences", as_in_format_1)
        first = version(draft, SOURCES)
    decide("Ann", first.claims[0], "supported", on=first)
    decide("Ann", first.claims[1], "contradicted", on=first)
    for addition in ("It rained all week.", "They were late."):
        approved, rejected, untouched, _ = version(f"{draft}\n\n{addition}", SOURCES).claims
        assert (approved.final_verdict, rejected.final_verdict) == ("supported", "contradicted")
        assert untouched.claim == ALSO_TRUE
