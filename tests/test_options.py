"""What a check's options mean for its later versions, and what counts as a change."""

import pytest

import xval
from tests.support import (
    ALSO_TRUE,
    TRUE,
    act,
    current,
    decide,
    desk,
    edit,
    finished,
    undo,
    version,
    view,
    workspace_of,
)
from xval.core.checks import Author
from xval.core.errors import NotAllowedError
from xval.core.history.log import Action
from xval.workflows.reviewing import editing

pytestmark = pytest.mark.usefixtures("standin")


def test_a_sentence_that_comes_back_into_a_high_risk_check_is_marked():
    first = version(f"{TRUE} {ALSO_TRUE}")
    removal = editing.remove_claim(workspace_of("A"), desk("A", first.claims[1], first), "Cut.")
    marked = edit("Expert", finished(removal.version_id), high_risk=True)
    decide("Expert", marked.claims[0], "supported", on=marked)
    back = finished(undo("A", marked).version_id)
    assert [claim.reasons for claim in back.claims] == [[], ["high_risk"]] and back.gate != "pass"


def test_the_mark_on_a_new_sentence_belongs_to_whoever_made_the_check_high_risk():
    marked = edit("Expert", version(TRUE), high_risk=True)
    longer = edit("Editor A", marked, f"{TRUE} {ALSO_TRUE}")
    with pytest.raises(NotAllowedError, match="whoever marked it"):
        act("Editor A", longer.claims[1], Action.NOT_HIGH_RISK, on=longer)
    act("Expert", longer.claims[1], Action.NOT_HIGH_RISK, on=longer)
    reordered = edit("Editor A", longer, f"{ALSO_TRUE} {TRUE}")
    assert [claim.high_risk for claim in current(reordered).claims] == [False, True]


def test_a_page_without_text_is_a_change_to_a_draft():
    assert version(TRUE).gate == "pass"
    scanned = version(xval.Source(TRUE, page_starts=(0, 99), unread_pages=(2,)))
    assert scanned.version == 2 and scanned.gate != "pass"


def test_the_author_stays_until_another_is_chosen_and_that_may_be_a_person():
    version(TRUE, author="claude")
    later = version(ALSO_TRUE)
    assert view(later).version.options.author == Author.CLAUDE
    assert view(edit("A", later, author=Author.PERSON)).version.options.author == Author.PERSON


def test_an_edit_of_an_old_version_keeps_the_author_that_a_colleague_has_named_since():
    first = version(TRUE)
    edit("A", first, author=Author.CLAUDE)
    assert view(edit("B", first, ALSO_TRUE)).version.options.author == Author.CLAUDE
