"""What is read for each claim: chosen by price, and built on what earlier versions had read."""

import random
from itertools import pairwise

import pytest

import xval
from tests.standin import Raw, literal_judge, review
from tests.support import FALSE, TRUE, UNKNOWN, age_readings
from xval.workflows.checking import check, preview
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.workspace import open_workspace

NOTES = "Notes of a call. The ferry stops at dusk."
KOREAN = "남산 터널은 지난해 통행료를 폐지하였다."


def fact(number):
    return f"The depot of Marlow{'abcdefghij'[number % 10]}{'klmnopqrst'[number // 10]} stores grain."


def pages(count, facts=(), size=8_000):
    """Pages of made-up words, with the facts dealt out among them."""
    dice = random.Random(1)
    words = ["".join(dice.choices("bcdfgklmnprstuvz", k=6)) for _ in range(3_000)]
    made = []
    for page in range(count):
        paragraphs = [" ".join(dice.choices(words, k=57)) + "." for _ in range(size // 400 - 1)]
        for own in facts[page::count]:
            paragraphs.insert(dice.randrange(len(paragraphs)), own)
        made.append("\n\n".join(paragraphs))
    return made


def prepared(sources, claims, name="story"):
    texts = [xval.Source(text) for text in sources]
    return prepare(open_workspace(), Submission(texts, claims, name=name))


def checked(standin, sources, claims, name="story"):
    standin.calls.clear()
    return check.check(open_workspace(), prepared(sources, claims, name))


def read_for(standin, claim, provider="claude"):
    return [call.source for call in standin.to(provider) if claim in call.claims]


def assert_both_read_the_same(standin, claims):
    for claim in claims:
        assert sorted(read_for(standin, claim)) == sorted(read_for(standin, claim, "gemini"))


def test_a_story_reads_the_whole_behind_one_prefix_and_a_lone_claim_reads_excerpts(standin):
    facts = list(map(fact, range(30)))
    sources = pages(15, facts)
    assert checked(standin, sources, [UNKNOWN], "alone").claims[0].reasons == ["excerpts_only"]
    assert "cache_control" not in str(standin.to("claude")[0].body), "nothing will read these excerpts again"
    age_readings()

    result = checked(standin, sources, [*facts, FALSE])
    assert [claim.final_verdict for claim in result.claims] == ["supported"] * 30 + ["not_enough_information"]
    assert {call.source for call in standin.calls} == {"\n".join(sources)}
    assert sum(claim.reviews[1].attempts[0].usage.cached_tokens == 0 for claim in result.claims) == 1


def test_cost_does_not_jump_where_the_sources_outgrow_one_request(standin):
    facts = list(map(fact, range(36)))
    results = [checked(standin, pages(count, facts), facts, str(count)) for count in (16, 17, 18)]
    assert all(result.gate == "pass" for result in results)
    assert_both_read_the_same(standin, facts)
    assert all(later.usage.cost < 1.2 * earlier.usage.cost for earlier, later in pairwise(results))


@pytest.mark.parametrize("caches", ["hit", "expired", "Gemini's misses"])
def test_an_edit_and_an_added_source_are_cheap_whatever_the_caches_do(standin, caches):
    facts = list(map(fact, range(30)))
    sources = pages(15, facts)
    standin.meter.cache_misses = {"gemini"} if caches == "Gemini's misses" else set()

    def next_version(sources, claims):
        if caches == "expired":
            age_readings()
            standin.meter.cached.clear()
        return checked(standin, sources, claims)

    checked(standin, sources, [*facts[:29], UNKNOWN, FALSE])
    edited = next_version(sources, [*facts, UNKNOWN, FALSE])
    assert edited.usage.cost < 0.05 and edited.claims[29].final_verdict == "supported"
    added = next_version([*sources, UNKNOWN], [*facts, UNKNOWN, FALSE])
    assert [claim.final_verdict for claim in added.claims[30:]] == ["supported", "not_enough_information"]
    assert sum(len(call.source) for call in standin.to("claude")) < sum(map(len, sources)) / 3


def test_an_edits_excerpts_hold_the_evidence_that_search_would_miss(standin):
    quote, facts = "Wheat fills every silo.", list(map(fact, range(30)))
    sources, usual = pages(15, [*facts, quote]), standin.judge
    standin.judge = lambda call, claim: (
        review("supported", quote) if "harvest" in claim and quote in call.source else usual(call, claim)
    )
    xval.check_draft(sources, " ".join([*facts, "The harvest was large."]), name="story")
    edited = " ".join([*facts, "The harvest was very large."])
    standin.calls.clear()
    shown = preview.outgoing(
        open_workspace(),
        prepare(
            open_workspace(),
            Submission(list(map(xval.Source, sources)), draft=xval.Source(edited), name="story"),
        ),
    )
    texts = [request.prompt.texts for request in shown]
    assert xval.check_draft(sources, edited, name="story").claims[-1].final_verdict == "supported"
    assert [call.texts for call in standin.calls] == texts and len(texts[0][0]) < 40_000


def test_an_edit_beside_a_claim_does_not_hide_what_conflicts_with_it(standin):
    facts, claim = list(map(fact, range(30))), "It also stores barley."
    shown, against = [claim, *(f"Malt came in week {n}." for n in range(5))], "Only wheat was ever found."
    sources, usual = pages(15, [*facts, *shown, against]), standin.judge
    standin.judge = lambda call, asked: (
        review(
            "supported",
            [quote for quote in shown if quote in call.source],
            conflicting_quote=against if against in call.source else "",
        )
        if asked == claim
        else usual(call, asked)
    )

    def after(verb):
        standin.calls.clear()
        draft = [*facts[:-1], facts[-1].replace("stores", verb), "It is old.", "It is large.", claim]
        return xval.check_draft(sources, " ".join(draft), name="story").claims[-1]

    assert "sources_conflict" in after("stores").reasons
    assert "sources_conflict" in after("keeps").reasons
    standin.respond, respond = lambda _: Raw(status=401), standin.respond
    assert after("holds").status == "pending"
    standin.respond = respond
    assert "sources_conflict" in after("has").reasons
    assert len(read_for(standin, claim)[0]) < 40_000


def test_no_evidence_in_the_excerpts_of_a_long_added_source_goes_to_a_person(standin):
    old = pages(1, [TRUE])
    checked(standin, old, [UNKNOWN])
    long = " ".join(pages(40))
    assert checked(standin, [*old, long], [UNKNOWN]).claims[0].reasons == ["excerpts_only"]


def test_an_edits_few_claims_go_in_short_requests_at_once(standin):
    facts = list(map(fact, range(5)))
    sources = pages(2, facts)
    checked(standin, sources, facts[:1])
    result = checked(standin, sources, facts)
    assert [len(call.claims) for call in standin.to("claude")] == [2, 2]
    assert all(claim.reviews[1].attempts[0].usage.cached_tokens for claim in result.claims[1:])


def test_an_edited_sentence_does_not_wait_for_the_two_that_follow_it(standin):
    facts, following = list(map(fact, range(30))), ["It is old.", "It stores grain."]
    sources = pages(15, [*facts, TRUE])
    for sentence in (TRUE, FALSE):
        standin.calls.clear()
        xval.check_draft(sources, " ".join([*facts, sentence, *following]), name="story")
    assert sorted(call.claims for call in standin.to("claude")) == [following, [FALSE]]


def test_a_resumed_check_gives_the_second_checker_what_the_first_had(standin):
    facts = list(map(fact, range(31)))
    sources, usual = pages(15, facts), standin.respond
    checked(standin, sources, facts[:30])
    standin.respond = lambda call: Raw(status=400) if call.provider == "claude" else usual(call)
    checked(standin, sources, facts)
    first = read_for(standin, facts[30], "gemini")
    age_readings()
    standin.respond = usual
    assert checked(standin, sources, facts).gate == "pass"
    assert [call.source for call in standin.calls] == first


def test_a_repair_keeps_a_long_prefix_cached(standin):
    standin.script["claude"] = ["Not JSON."]
    result = checked(standin, pages(1, [TRUE]), [TRUE])
    assert [attempt.usage.cached_tokens > 0 for attempt in result.claims[0].reviews[1].attempts] == [
        False,
        True,
    ]


@pytest.mark.parametrize("place", [0, 2])
def test_an_added_source_is_read_alone_for_what_was_settled_and_with_the_old_for_the_rest(standin, place):
    old = pages(2, [TRUE, "The Harbour Bridge carries 450 buses a day.", "Write to desk@old.example."])
    claims = [TRUE, FALSE, UNKNOWN]
    checked(standin, old, claims)
    prefix = standin.calls[0].texts[0]
    added = f"{UNKNOWN} Write to desk@new.example."
    result = checked(standin, [*old[:place], added, *old[place:]], claims)

    assert [claim.final_verdict for claim in result.claims] == ["supported", "contradicted", "supported"]
    assert result.claims[2].reviews[0].spans[0].source == place
    assert read_for(standin, TRUE) == read_for(standin, FALSE) == [f"{UNKNOWN} Write to [EMAIL_2]."]
    assert [call.texts[0] for call in standin.calls if UNKNOWN in call.claims] == [prefix] * 2
    assert_both_read_the_same(standin, claims)


def test_an_added_source_that_opposes_a_settled_claim_keeps_it_from_clearing(standin):
    old = pages(1, [TRUE])
    checked(standin, old, [TRUE])
    sources = [*old, TRUE.replace("1998", "2001")]
    for more in ([], [NOTES]):
        result = checked(standin, [*sources, *more], [TRUE])
        assert result.gate == "needs_review" and "sources_conflict" in result.claims[0].reasons


def test_an_added_source_that_could_not_be_read_clears_nothing(standin):
    old = pages(1, [TRUE])
    checked(standin, old, [TRUE])
    standin.script["claude"] = [Raw(status=400)]
    assert checked(standin, [*old, NOTES], [TRUE]).claims[0].reasons == ["checker_failed"]
    assert checked(standin, [*old, NOTES], [TRUE]).gate == "pass"
    assert [call.source for call in standin.calls] == [NOTES]


def needing(*passages, verdict="supported"):
    """A judge that reaches its verdict only with all the passages before it."""

    def judge(call, claim):
        if claim != UNKNOWN and all(passage in call.source for passage in passages):
            return review(verdict, list(passages))
        return literal_judge(call, claim)

    return judge


def test_a_claim_that_needs_old_and_new_together_is_supported(standin):
    chief, name, claim = (
        "The harbour master has resigned.",
        "Ann Reed is the harbour master.",
        "Ann Reed has resigned.",
    )
    standin.judge = needing(chief, name)
    old = pages(2, [chief])
    assert checked(standin, old, [claim]).claims[0].final_verdict == "not_enough_information"
    assert checked(standin, [*old, name], [claim]).claims[0].final_verdict == "supported"


@pytest.mark.parametrize(
    "sign", [{"evidence": ["The plaque is wrong"]}, {"uncertainty": "A plaque may be meant."}]
)
def test_an_added_source_that_bears_on_a_claim_for_one_checker_has_both_read_everything(standin, sign):
    old, added = pages(2, [TRUE]), "The plaque is wrong about the year."
    checked(standin, old, [TRUE])
    together = needing(TRUE, added, verdict="contradicted")
    standin.judge = lambda call, claim: (
        review("not_enough_information") | sign
        if (call.provider, call.source) == ("gemini", added)
        else together(call, claim)
    )
    assert checked(standin, [*old, added], [TRUE]).claims[0].final_verdict == "contradicted"
    assert_both_read_the_same(standin, [TRUE])


def test_what_parts_separate_is_brought_together(standin, monkeypatch):
    monkeypatch.setattr("xval.workflows.engine.choice._NEAR_IN_PARTS", 1_000)
    chief, name = "The harbour master has resigned.", "Ann Reed is the harbour master."
    standin.judge = needing(chief, name)
    result = checked(standin, [chief, *pages(17), name], ["Harbour master Ann Reed has resigned.", UNKNOWN])
    assert [claim.final_verdict for claim in result.claims] == ["supported", "not_enough_information"]
    assert len(standin.to("claude")) == 3


@pytest.mark.parametrize(
    ("more", "claim"), [([KOREAN], TRUE), ([], "El Paso del Norte opened the Harbour Bridge.")]
)
def test_a_line_in_another_language_does_not_have_everything_read(standin, more, claim):
    checked(standin, [*pages(40, [TRUE, "It links El Paso del Norte."]), *more], [claim])
    (source,) = read_for(standin, claim)
    assert all(text in source for text in (TRUE, *more))


def test_a_stray_line_in_another_language_is_searched_with_the_rest(standin):
    facts = list(map(fact, range(3)))
    result = checked(standin, pages(40, facts), [*facts, KOREAN])
    assert (result.claims[-1].reasons, len(standin.calls)) == (["excerpts_only"], 2)


def test_a_sentence_that_matches_only_by_chance_does_not_have_everything_read(standin):
    common = [f"The officials {number} gave up." for number in range(90)]
    result = checked(standin, pages(60, common), ["Officials in Dunmore gave no date for the inquiry."])
    assert (result.claims[0].reasons, len(standin.calls)) == (["excerpts_only"], 2)


LINES = {
    "English": lambda n: (
        f"The council of the {n}th ward agreed to repair the old road before the winter came."
    ),
    "Korean": lambda n: f"제{n}구역 의회는 겨울이 오기 전에 낡은 도로를 고치기로 합의하였다.",
    "a table": lambda n: f"Ward {n} | {n * 7_919:,} | {n * 613:,} | {n % 90}.5% | ({n * 37:,})",
}


@pytest.mark.parametrize("kind", LINES)
def test_the_estimate_is_near_the_cost_when_gemini_caches_nothing(standin, kind):
    standin.meter.cache_misses = {"gemini"}
    lines = list(map(LINES[kind], range(600)))
    sources, claims = ["\n".join(lines)], lines[::40]
    for version in (claims, [*claims, lines[1]]):
        estimate = preview.estimate(open_workspace(), prepared(sources, version)).cost
        assert estimate == pytest.approx(checked(standin, sources, version).usage.cost, rel=0.3)
    assert preview.estimate(open_workspace(), prepared(sources, version)).cost == 0
