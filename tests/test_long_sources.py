import random

import pytest

import xval
from tests.standin import Raw, literal_judge, review
from tests.support import TRUE, UNKNOWN, check_one, finished
from xval.core.history.log import Action
from xval.workflows.checking import check
from xval.workflows.workspace import open_workspace

KOREAN = "항구 다리는 1998년에 개통했다."


@pytest.fixture(scope="module")
def long_source():
    generator = random.Random(3)
    words = [
        "the",
        "of",
        "and",
        "grain",
        "price",
        "harvest",
        "wheat",
        "mill",
        "river",
        "season",
        "market",
        "cart",
        "field",
        "rain",
    ]
    paragraphs = [" ".join(generator.choices(words, k=90)).capitalize() + "." for _ in range(700)]
    return "\n\n".join([*paragraphs[:500], TRUE, *paragraphs[500:]])


def test_both_checkers_get_the_same_excerpts_with_their_places(standin, long_source):
    claim = check_one(TRUE, long_source)
    gemini, claude = standin.calls
    assert gemini.texts == claude.texts and "excerpt_from=" in gemini.texts[0]
    assert (claim.final_verdict, claim.reviews[0].spans[0].start) == ("supported", long_source.index(TRUE))


def test_absence_from_excerpts_goes_to_a_person_who_can_have_it_all_read(standin, long_source):
    result = xval.check(long_source, [UNKNOWN])
    assert (result.gate, result.claims[0].reasons) == ("needs_review", ["excerpts_only"])
    standin.calls.clear()
    check.check_again(open_workspace(), result.run_id, result.claims[0].id, Action.READ_WHOLE)
    assert finished(result.run_id).claims[0].final_verdict == "not_enough_information"
    sent = "".join(call.source for call in standin.to("claude"))
    assert all(paragraph in sent for paragraph in long_source.split("\n\n"))
    assert max(len(call.system + "".join(call.texts)) for call in standin.calls) <= 150_000


def test_a_claim_in_another_language_has_the_whole_source_read(standin, long_source):
    standin.judge = lambda call, _: literal_judge(call, TRUE)
    assert check_one(KOREAN, long_source).final_verdict == "supported"


def test_parts_that_conflict_or_fail_clear_nothing(standin, long_source):
    standin.judge = lambda call, _: (
        review("supported", TRUE)
        if TRUE in call.source
        else review("contradicted", call.source.split(".")[1])
    )
    assert "sources_conflict" in check_one(KOREAN, long_source).reasons
    usual = standin.respond
    standin.respond = lambda call: usual(call) if TRUE in call.source else Raw(status=400)
    assert check_one(KOREAN + " 정말이다.", long_source).reasons == ["checker_failed"]
