"""Checks whose sources are fetched, from Python and the command line, and fetching them again."""

import json

import pytest

import xval
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, UNKNOWN, finished, numbered, run_cli, workspace_of
from tests.web import article, site_fixture  # noqa: F401
from xval.workflows.fetching import changes
from xval.workflows.fetching.links import addresses_in
from xval.workflows.fetching.snapshots import as_copy, fetch_all

TEXT = {"Content-Type": "text/plain"}
A, B = "https://a.example/x?y=1", "https://b.example/z_(1)"


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        (f" {A}\r\n", [A]),
        (f"1. <{A}>\n- {B},", [A, B]),
        (f"출처: {A}.", [A]),
        ("www.a.example\nb.example/z", ["https://www.a.example", "b.example/z"]),
        ("https://a.example/annual report.pdf", ["https://a.example/annual%20report.pdf"]),
        (f"{A}\n{TRUE}", []),
        ("and/or 3.5/10", []),
    ],
)
def test_a_text_is_taken_for_addresses_only_if_it_says_nothing_else(text, addresses):
    assert addresses_in(text) == addresses


def test_an_address_is_never_checked_as_text_and_nothing_is_fetched_unasked(standin, site, tmp_path):
    address = site.serve("/a", SOURCE, headers=TEXT)
    (tmp_path / "links.txt").write_text(address)
    for attempt in (lambda: xval.check(address, [TRUE]), lambda: xval.check_draft(SOURCE, address)):
        with pytest.raises(xval.InputError, match="fetch_links=True"):
            attempt()
    done = run_cli("check", "--source-file", tmp_path / "links.txt", "--claim", TRUE)
    assert done.returncode == 2 and "--fetch-links" in done.stderr
    assert standin.calls == []
    xval.check_draft(SOURCE, f"[{TRUE}]({address})")
    assert site.asked == []

    assert xval.check(address, [TRUE], fetch_links=True).gate == "pass"
    assert xval.check(xval.read_source(address), [TRUE]).gate == "pass"
    with pytest.raises(xval.InputError, match="/gone is unavailable") as error:
        xval.read_source(f"{site.url}/gone")
    assert error.value.cause == "dead_link"


def test_a_draft_at_an_address_needs_nothing_else(standin, site):
    site.serve("/report", TRUE, headers=TEXT)
    site.redirect("/moved", "/report")
    links = [f'<a href="{path}">{text}</a>' for path, text in [("/report", "1998"), ("/moved", "traffic")]]
    story = site.serve("/story", article(f"The Harbour Bridge opened to {links[1]} in {links[0]}."))
    result = xval.check_draft(story, fetch_links=True)
    assert [claim.final_verdict for claim in result.claims if claim.claim == TRUE] == ["supported"]
    assert [cite.source for cite in result.citations] == [0, 0]  # two addresses, one text


def test_what_is_supplied_is_not_fetched_and_what_is_unavailable_is_never_sent(standin, site):
    paid = site.serve("/paid", article("Tolls paid for most of it.", "Subscribe to continue reading."))
    draft = f"[{TRUE}]({site.url}/given) [{ALSO_TRUE}]({paid})"
    result = xval.check_draft(xval.Source(TRUE, url=f"{site.url}/given"), draft, fetch_links=True)
    assert site.paths == ["/paid"] and len(result.sources) == 1
    assert [cite.unavailable for cite in result.citations] == [None, "paywall"]
    assert "citation_unavailable" in result.claims[1].reasons

    with pytest.raises(
        xval.InputError, match=r"(?s)nothing to check it against.*/given: The link is dead.*paywall"
    ):
        xval.check_draft(draft, fetch_links=True)


@pytest.mark.parametrize("as_source", [False, True])
def test_a_wall_that_is_missed_gives_no_verdict_against_a_sentence(standin, site, as_source):
    teaser = site.serve("/teaser", article(SOURCE, "Jetzt abonnieren und weiterlesen.", title="Teaser"))
    bare = site.serve("/bare", "<title>Bare</title><p>Nichts zu sehen, leider.</p>")
    whole = site.serve("/whole", article(SOURCE, *numbered(60)))

    def outcomes(address):
        sentences = [TRUE, FALSE, UNKNOWN]
        if as_source:
            result = xval.check(xval.read_source(address), sentences)
        else:
            result = xval.check_draft(" ".join(f"[{s}]({address})" for s in sentences), fetch_links=True)
        return [claim.final_verdict or claim.reason_details for claim in result.claims]

    assert outcomes(teaser) == ["supported", *[{"page_maybe_partial": "Teaser"}] * 2]
    assert outcomes(bare) == [{"page_maybe_partial": "Bare"}] * 3
    assert outcomes(whole) == ["supported", "contradicted", "not_enough_information"]


def test_a_page_that_one_sentence_cites_casts_no_doubt_on_an_uncited_one(standin, site):
    draft = f"[{TRUE}]({site.serve('/short', article(TRUE))}) {UNKNOWN}"
    assert xval.check_draft(draft, fetch_links=True).claims[1].final_verdict == "not_enough_information"


def test_a_refused_page_can_be_read_anyway_and_is_then_in_doubt_as_is_a_copy_of_a_wall(site):
    paid, gone = site.serve("/paid", article(TRUE, "Subscribe to continue reading.")), f"{site.url}/gone"
    assert fetch_all([paid])[paid] == "paywall"
    page, dead = fetch_all([paid, gone], anyway=True).values()
    assert TRUE in page.text and page.maybe_partial and dead == "dead_link"
    assert [as_copy(xval.Source(text), paid).maybe_partial for text in (page.text, SOURCE)] == [True, False]


def test_the_command_fetches_sources_and_citations_and_a_dry_run_only_lists_the_cited(
    standin, site, tmp_path
):
    given, cited = site.serve("/given", ALSO_TRUE, headers=TEXT), site.serve("/cited", TRUE, headers=TEXT)
    (tmp_path / "story.md").write_text(f"[{TRUE}]({cited}) {ALSO_TRUE}")
    arguments = ["check", "--draft-file", tmp_path / "story.md", "--fetch-links", "--source-url", given]
    dry = run_cli(*arguments, "--dry-run")
    assert dry.returncode == 0 and cited in dry.stderr and ALSO_TRUE in dry.stdout
    assert site.paths == ["/given"] and standin.calls == []
    done = run_cli(*arguments, "--json")
    assert done.returncode == 0 and "2 of 2 addresses fetched" in done.stderr
    assert json.loads(done.stdout)["claims"][0]["cites"][0]["source"] == 1
    dead = run_cli(*arguments, f"{site.url}/gone")
    assert dead.returncode == 2 and "/gone is unavailable" in dead.stderr


def test_a_confidential_check_names_the_sites_before_it_fetches(local, site, tmp_path):
    draft = f"[{TRUE}]({site.serve('/a', SOURCE, headers=TEXT)})"
    with pytest.warns(UserWarning, match="these sites will see.*127.0.0.1"):
        xval.check_draft(draft, name="story", fetch_links=True, confidential=True)
    with pytest.warns(UserWarning, match="these sites will see"):  # the check stays confidential
        xval.check_draft(f"{draft} {FALSE}", name="story", fetch_links=True)
    done = run_cli("check", "--source-url", f"{site.url}/gone", "--claim", FALSE, "--confidential")
    assert 0 <= done.stderr.find("these sites will see") < done.stderr.find("0 of 1 addresses")


def test_fetching_again_makes_a_version_only_of_a_change_and_says_whether_the_evidence_stands(standin, site):
    address, workspace = site.serve("/a", SOURCE, headers=TEXT), workspace_of("")
    first = xval.check_draft(f"[{TRUE}]({address}) [{ALSO_TRUE}]({site.url}/late)", fetch_links=True)

    def again():
        receipt = changes.fetch_again(workspace, first.run_id)
        return receipt.message, receipt.version_id and finished(receipt.version_id)

    message, result = again()
    assert "no new version" in message and result is None

    site.serve("/a", f"Updated today. {SOURCE}", headers=TEXT)
    site.serve("/late", ALSO_TRUE, headers=TEXT)
    message, result = again()
    assert "still stands" in message and result.version == 2
    assert [cite.source for cite in result.citations] == [0, 1]

    site.serve("/a", SOURCE.replace("1998", "1999"), headers=TEXT)
    message, result = again()
    assert f"The evidence for “{TRUE}” no longer stands" in message and result.gate != "pass"
    assert any("no longer stands" in note for note in result.notes)

    site.serve("/a", "Gone", 410)
    message, result = again()
    assert "snapshot is kept" in message and "The link is dead" in message and result is None
