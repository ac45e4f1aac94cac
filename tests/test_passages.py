import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from xval.core.cases import Claim
from xval.core.source import Excerpt, Source
from xval.documents.passages import PassageIndex
from xval.documents.splitting import BUDGET, cost, parts

BRIDGE = "The Harlow bridge reopened to lorries in 1987."
TUNNEL = "남산 터널은 지난해 통행료를 폐지하였다."


def filler(size, korean=False, seed=0):
    dice = random.Random(seed)
    letters = "가나다라마바사아자차카타파하거너더러머버" if korean else "bcdfgklmnprstuvz"
    words = ["".join(dice.choices(letters, k=3 if korean else 6)) for _ in range(3_000)]
    return "\n\n".join(
        " ".join(dice.choices(words, k=60)) + "." for _ in range(size // (240 if korean else 420))
    )


def around(fact, size=150_000, korean=False):
    return Source(f"{filler(size, korean)}\n\n{fact}\n\n{filler(size, korean, seed=1)}")


def sent(sources, claims):
    excerpts = PassageIndex(sources).select(list(map(Claim, claims)))
    assert sum(map(cost, excerpts)) <= BUDGET
    assert all((a.source, a.end) < (b.source, b.start) for a, b in pairwise(excerpts))
    return "\n".join(sources[e.source].text[e.start : e.end] for e in excerpts)


def test_short_sources_are_sent_whole():
    assert PassageIndex([Source("One."), Source("Two!")]).select([Claim("x")]) == [
        Excerpt(0, 0, 4),
        Excerpt(1, 0, 4),
    ]


@pytest.mark.parametrize(
    ("fact", "claim"),
    [(BRIDGE, "A lorry could cross bridges from 1987"), (TUNNEL, "터널의 통행료가 없어졌다")],
)
def test_the_evidence_comes_with_its_neighbours(fact, claim):
    source = around(fact, korean=fact == TUNNEL)
    at = source.text.index(fact)
    assert PassageIndex([source]).can_search(Claim(claim))
    assert source.text[at - 300 : at + 300] in sent([source], [claim])


def test_evidence_that_is_spread_over_a_stretch_outranks_scattered_matches():
    words = ["Harlow", "bridge", "lorries", "council", "tolls"]
    stretch = "\n\n".join(f"{filler(900, seed=at)} Here: {word}." for at, word in enumerate(words))
    scattered = "\n\n".join(f"{filler(9_000, seed=at)} Elsewhere: {words[at % 5]}." for at in range(30))
    source = Source(f"{scattered}\n\n{stretch}\n\n{filler(9_000)}")
    excerpts = PassageIndex([source]).select([Claim(" ".join(words))], needs=[8_000])
    assert sum(source.text[e.start : e.end].count("Here:") for e in excerpts) == len(words)


@pytest.mark.parametrize("seed", range(3))
def test_a_pool_holds_all_that_each_of_its_claims_would_get_alone(seed):
    source = Source(filler(200_000, seed=seed))
    claims = [Claim(" ".join(words)) for words in zip(*[iter(source.text.split()[::150])] * 3, strict=False)][
        :40
    ]
    index = PassageIndex([source])
    for claim, pool in zip(claims, index.pooled(claims, [()] * len(claims), [()] * len(claims)), strict=True):
        (alone,) = index.pooled([claim], [()], [()])
        assert sum(map(cost, pool)) <= BUDGET
        assert all(any(e.start <= own.start and own.end <= e.end for e in pool) for own in alone)


def test_a_loud_source_does_not_crowd_out_a_quiet_one():
    loud = Source((BRIDGE + "\n\n") * 8_000)
    assert "never opened" in sent([loud, around("The bridge never opened.")], [BRIDGE] * 4)


def test_each_claim_of_a_group_gets_its_evidence():
    source = Source((BRIDGE + "\n\n") * 8_000 + around("Otters returned.").text)
    assert "Otters" in sent([source], [BRIDGE, BRIDGE, BRIDGE, "The otter returns"])


@pytest.mark.parametrize("claim", ['"NEAR(a b) OR * body:x -', "", "?!", "unheard-of zebra"])
def test_a_claim_is_never_a_query_and_always_gets_some_text(claim):
    assert sent([around(BRIDGE)], [claim])


def test_search_is_not_trusted_across_languages():
    english, korean = around(BRIDGE), around(TUNNEL, korean=True)
    assert not PassageIndex([english]).can_search(Claim("Harlow 다리는 1987년에 다시 열렸다."))
    assert not PassageIndex([english]).can_search(Claim("Die Brücke wurde 1987 mit der Stadt verbunden."))
    assert not PassageIndex([Source(english.text + korean.text)]).can_search(Claim(BRIDGE))


def test_a_small_part_in_another_language_is_always_sent():
    source = around(
        BRIDGE + filler(20_000, seed=2) + filler(2_000, korean=True) + TUNNEL + filler(2_000, korean=True)
    )
    assert PassageIndex([source]).can_search(Claim(BRIDGE))
    assert TUNNEL in sent([source], [BRIDGE])


def test_search_is_not_trusted_when_more_passages_match_than_can_be_sent():
    source = Source("\n\n".join(f"{filler(3_000, seed=seed)} {BRIDGE}" for seed in range(80)))
    assert not PassageIndex([source]).can_search(Claim(BRIDGE))


def test_threads_get_the_same_passages():
    index = PassageIndex([around(BRIDGE)])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(index.select, [[Claim(BRIDGE)]] * 8)) == [index.select([Claim(BRIDGE)])] * 8


@pytest.mark.parametrize("seed", range(5))
def test_parts_cover_everything_and_overlap(seed):
    dice = random.Random(seed)
    sources = [
        Source(dice.choice(["x", "Word. ", "a\n\n"]) * dice.choice([0, 9, 41_000, 124_900])) for _ in range(4)
    ]
    found = parts(sources)
    assert all(0 < sum(map(cost, part)) <= BUDGET for part in found)
    for number, source in enumerate(sources):
        own = [excerpt for part in found for excerpt in part if excerpt.source == number]
        assert ((own[0].start, own[-1].end) if own else (0, 0)) == (0, len(source.text))
        assert all(later.start <= earlier.end - 1_000 for earlier, later in pairwise(own))
