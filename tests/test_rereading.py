"""A file that is read anew may give another text. What a person rejected on the old one still does not clear."""

from dataclasses import replace

import pytest

import xval
from tests.support import SOURCE, TRUE, current, decide, numbered, view, workspace_of
from tests.test_dataset import exported, imported
from tests.test_whole_history import assert_index_is_as_rebuilt
from xval.core.source import Span
from xval.workflows.upkeep import library

OLD = xval.Source(f"{SOURCE}\n\nBuses 30", name="report.pdf", pdf=b"%PDF-1")
NEW = replace(OLD, text=f"{SOURCE}\n\nBuses | 3 | 0")
LONG = " ".join(numbered(8))
READINGS = {
    "the same name": (replace(OLD, pdf=None), replace(NEW, name="Report.PDF", pdf=None)),
    "the same bytes": (OLD, replace(NEW, name="report (1).pdf")),
    "the same address": tuple(xval.Source(each.text, url="https://a.example/b") for each in (OLD, NEW)),
    "the same opening": (
        xval.Source(f"{LONG} {OLD.text}", "a.docx"),
        xval.Source(f"{LONG} {NEW.text}", "b.docx"),
    ),
}


def checked(monkeypatch, person, source, name):
    monkeypatch.setenv("XVAL_USER", person)
    return xval.check_draft(source, TRUE, name=name)


@pytest.mark.parametrize("verdict", ["contradicted", "not_enough_information"])
@pytest.mark.parametrize(("person", "name"), [("A", "story"), ("A", "another"), ("B", "theirs")])
def test_a_rejection_holds_back_the_claim_on_a_new_reading(standin, monkeypatch, verdict, person, name):
    first = checked(monkeypatch, "A", OLD, "story")
    decide("A", first.claims[0], verdict, on=first)
    again = checked(monkeypatch, person, NEW, name)
    assert (again.check_id == first.check_id) == (name == "story")
    assert again.claims[0].final_verdict != "supported"
    assert current(first).claims[0].final_verdict == verdict
    assert [listed.version for listed in library.stored_sources(workspace_of(person))] == [2, 1]


@pytest.mark.parametrize("sign", READINGS)
def test_the_same_file_is_known_by_any_one_sign(standin, monkeypatch, sign):
    old, new = READINGS[sign]
    decide("A", checked(monkeypatch, "A", old, "story").claims[0], "contradicted")
    (claim,) = checked(monkeypatch, "B", new, "theirs").claims
    assert (claim.final_verdict, claim.reasons) == (None, ["rejected_before"])


def test_another_file_clears_until_it_turns_out_to_be_the_same(standin, monkeypatch):
    decide("A", checked(monkeypatch, "A", OLD, "story").claims[0], "contradicted")
    theirs = checked(monkeypatch, "B", replace(NEW, name="other.pdf", pdf=b"%PDF-2"), "theirs")
    assert theirs.claims[0].final_verdict == "supported"
    xval.check(NEW, ["Tolls ended after the flood."])
    assert current(theirs).claims[0].reasons == ["rejected_before"]
    assert_index_is_as_rebuilt()


def test_an_exported_scan_is_still_a_scan_when_it_is_imported(standin, monkeypatch, tmp_path):
    scan = replace(OLD, page_starts=(0,), recognised=(Span(0, len(OLD.text)),))
    decide("A", xval.check(scan, [TRUE]).claims[0], "supported")
    rows = exported()
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    imported(rows)
    assert xval.check(OLD.text, ["Tolls ended after the flood."]).claims[0].reasons == ["recognised_text"]


def test_an_uploaded_copy_leaves_a_snapshot_its_address_and_date(standin):
    snapshot = xval.Source(SOURCE, url="https://a.example/b", fetched_at="2027-01-02T10:00:00+00:00")
    first = xval.check(snapshot, [TRUE])
    xval.check(xval.Source(SOURCE, "copy.txt"), ["Tolls ended after the flood."])
    (stored,) = view(first).sources.values()
    assert (stored.url, stored.fetched_at) == (snapshot.url, snapshot.fetched_at)
