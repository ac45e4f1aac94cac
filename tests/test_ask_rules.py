import itertools
import random

import pytest

from xval.core.ask.arithmetic import equations_in
from xval.core.ask.canonical import same_answer
from xval.core.ask.citations import DOMAIN_WEIGHTS, shortfall, verify_citations
from xval.core.ask.deciding import decide
from xval.core.ask.kinds import asked_sum, is_factual
from xval.core.ask.models import Finding, ModelAnswer, Opinion, Question, Round, ScoredAnswer, Tier
from xval.core.ask.verifiers import Verifier, built_in, compiled, verify
from xval.core.errors import InputError
from xval.core.verdicts import Failure

SUMS = "Which pairs of positive integers add up to 5?"
ANY = "What is it?"


def said(answer, reasoning="Because.", confidence=0.5):
    return ModelAnswer(answer=answer, reasoning=reasoning, confidence=confidence, assumptions=[])


def finding(name, question, answer, pattern=""):
    findings = verify(built_in(), Question(text=question, pattern=pattern), answer)
    return next((one for one in findings if one.verifier == name), None)


@pytest.mark.parametrize(
    ("question", "spellings"),
    [
        (
            SUMS,
            [
                *("(1,4), (2,3)", "3 + 2 and 4 + 1", "The pairs are {2, 3} and {1, 4}.", "[[1,4],[2,3]]"),
                *("1+4=5 and 2+3=5", "1 and 4, 2 and 3", "1과 4, 2와 3입니다.", "1, 4; 2, 3"),
                *("- 1 + 4\n- 2 + 3", "1. (1, 4)\n2. (2, 3)", "(1,4), (2,3), (3,2), (4,1)"),
            ],
        ),
        ("Where do the curves cross?", ["(1, 4), (2, 3)", "(2,3) and (1,4)"]),
        (ANY, ["1,200", "1200", "1200.0", "The answer is 1200.", "**1200**", "１２００", "1.2 thousand"]),
        (ANY, ["42", "forty-two", "Forty two", "+42"]),
        (ANY, ["0.5", ".5", "1/2", "0.50"]),
        (ANY, ["-3", "−3", "-3.0"]),
        (ANY, ["12%", "12 percent", "12.0 %", "12퍼센트"]),
        (ANY, ["35,000명", "3만 5천 명", "35000명입니다."]),
        (ANY, ["5 km", "5km", "5.0 km"]),
        (
            ANY,
            [
                "2020-03-21",
                "March 21, 2020",
                "21st of Mar 2020",
                "2020년 3월 21일",
                "2020. 3. 21.",
                "21/3/2020",
            ],
        ),
        (ANY, ["The Pacific Ocean.", "pacific  ocean", "“PACIFIC OCEAN”"]),
        (ANY, ["서울", "서울입니다.", "정답은 서울이다"]),
        (ANY, ["Yes", "yes.", "YES!"]),
    ],
)
def test_spellings_of_one_answer_are_the_same(question, spellings):
    assert [one for one in spellings if not same_answer(question, spellings[0], one)] == []


@pytest.mark.parametrize(
    ("question", "answers"),
    [
        (
            SUMS,
            [
                "(1,4), (2,3)",
                "(1,4)",
                "not (1,4), (2,3)",
                "(1,4), (2,3), (0,5)",
                "(1,4), (2,3), ...",
                "(-1,4)",
            ],
        ),
        (SUMS, ["1+4=5", "1+4=6", "(1,4) and 7", "1+4+0", "(1,4) is wrong"]),
        ("List the ordered pairs of integers with sum 5.", ["(1,4)", "(4,1)", "(1,4), (4,1)"]),
        ("Find integers x and y with x + y = 5 and x - y = 3.", ["(1,4)", "(4,1)"]),
        ("Where is the vertex?", ["(1,4)", "(4,1)", "[1,4]", "1+4"]),
        ("Sort the points by height.", ["(1,4), (2,3)", "(2,3), (1,4)"]),
        ("Which version added it?", ["3.1", "3.10"]),
        (
            ANY,
            ["5", "-5", "0.5", "5%", "$5", "€5", "5 km", "5 m", "5m", "5 million", "5!", "<5", "not 5", "5?"],
        ),
        (ANY, ["1.5", "1,5", "15", "1 5", "1-5", "1.500", "1,500", "1/5", "015", "1.5.0", "1:5"]),
        (ANY, ["5 mW", "5 MW", "about 5 Mbps", "about 5 MBps", "10²", "102", "10", "21", "twenty-first"]),
        (ANY, ["03/04/2020", "2020-03-04", "2020-04-03", "04/03/2020", "before 2020-03-04", "March 2020"]),
        (
            ANY,
            [
                "C",
                "C++",
                "C#",
                "CO",
                "Co",
                "The Who",
                "WHO",
                "No, more",
                "No more",
                "A",
                "A-",
                "able",
                "unable",
            ],
        ),
        (ANY, ["가능", "불가능", "서울", "서울이 아니다", "3조", "3", "3조 원"]),
        (ANY, ["1" * 40, "1" * 39 + "2", "1" * 30 + " million", "1" * 29 + "2 million"]),
    ],
)
def test_different_answers_are_never_the_same(question, answers):
    assert [pair for pair in itertools.combinations(answers, 2) if same_answer(question, *pair)] == []


@pytest.mark.parametrize("seed", range(20))
def test_pairs_match_exactly_when_their_sets_do(seed):
    chance = random.Random(seed)

    def written(firsts):
        notation = chance.choice(["({}, {})", "{} + {}", "[{},{}]", "{} and {}", "{}+{}=5"])
        pairs = [chance.sample([first, 5 - first], 2) for first in chance.sample(firsts, len(firsts))]
        return chance.choice([", ", "; ", "\n"]).join(notation.format(*pair) for pair in pairs)

    for _ in range(20):
        one, other = (chance.sample(range(-1, 3), chance.randint(2, 4)) for _ in range(2))
        texts = written(one), written(other)
        assert same_answer(SUMS, *texts) == (set(one) == set(other)), texts


@pytest.mark.parametrize(
    ("question", "total"),
    [
        (SUMS, 5),
        ("Find all integer pairs whose sum is -3.", -3),
        ("Give two whole numbers that sum to twelve", 12),
        ("List pairs (a, b) with a + b = 1,000.", 1000),
        ("Pairs from 1 to 9 with a sum of 10? Order does not matter.", 10),
        ("Find two positive integers whose sum is 5. Do not repeat pairs.", 5),
        ("Pairs of single digits with sum: one", 1),
        ("Which pairs of integers do not add up to 5?", None),
        ("합이 5가 되는 자연수 쌍을 모두 구하시오.", 5),
        ("더해서 10이 되는 두 정수는?", 10),
        ("Which pairs of integers have squares that sum to 25?", None),
        ("Which pairs of integers sum to 5 or less?", None),
        ("합이 5 이하인 자연수 쌍은?", None),
        ("Which pair of countries makes 40% of the world's steel?", None),
        ("What is the sum of 5 and 6?", None),
    ],
)
def test_the_sum_that_a_question_asks_for(question, total):
    assert asked_sum(question) == total


@pytest.mark.parametrize(
    ("answer", "ok"),
    [
        *[
            (right, True)
            for right in ("(1,4), (2,3)", "3 + 2 and 4 + 1", "(-1) + 6", "Between 1 and 9: (1,4)")
        ],
        *[
            (wrong, False)
            for wrong in ("(1,4), (2,4)", "1 and 4, 3 and 3", "(2.5, 2.5)", "(-1, 4)", "Plenty")
        ],
    ],
)
def test_every_pair_must_add_up(answer, ok):
    assert finding("Sums", SUMS, said(answer)).ok == ok


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("17 × 3 = 51, so 2 + 3 * 4 = 14.", [True, True]),
        ("- 17 x 3 = 52\n- 2+2=5!", [False]),
        ("(so (2 + 3) * 4 = 20) and 2^10 = 1,024", [True, True]),
        ("0.1 + 0.2 = 0.3; 2/3 = 0.67; 2/3 = 0.68; 10/3 = 3", [True, True, False, False]),
        ("1/4 = 25%, 1/4 × 100 = 25%, 80 * 15% = 12, $5 + $3 = $9", [True, True, True, False]),
        ("3 + 4 = 7 + 1 = 8", [True, True]),
        ("5 = 1 + 3", [False]),
        ("So **2 ** 3 = 9** and 4 + 4 = **9**", [False, False]),
        ("7 times 8 equals 54, 3² + 4² = 25, 9^0.5 = 3, -2^2 = -4", [False, True, True, True]),
        ("따라서 12 곱하기 3 = 35입니다", [False]),
        ("9^9^9^9 = 1, 1/0 = 0, (10^999)^999 = 1", [False, False, False]),
        ("x + 2 + 1 = 5, 2x + 3 = 7, 3 + 1 = 2y, sqrt(9 + 7) = 4, 10% of 40 + 10 = 14", []),
        ("7 / 2 = 3 remainder 1, 5 + 8 = 1 (mod 12), 2 + 2 = 5 is false, 2 + 2 != 5", []),
        ("1 km = 1000 m, Step 1 = 2 + 3, 2019-2020 = 2 seasons, 10:30 + 15 = 10:45", []),
        ("1,200 × 1,000 = 1.2 million, 3 / 2 = 1 1/2", []),
    ],
)
def test_written_arithmetic(text, right):
    assert [not equation.fault for equation in equations_in(text)] == right


def test_wrong_arithmetic_fails_any_answer():
    assert finding("Sums", ANY, said("Paris")) is None
    wrong = finding("Sums", ANY, said("381", "17 * 23 = 381"))
    assert (wrong.ok, list(map(str, wrong.notes))) == (
        False,
        ["17 * 23 = 381 does not hold: the left side is 391."],
    )


@pytest.mark.parametrize(
    "question",
    [
        *(
            "What is the capital of Australia?",
            "Who wrote the poem Azaleas?",
            "Is the prime minister elected?",
        ),
        *("How did GDP change in 2019-2020?", "Who proved that the square root of 2 is irrational?"),
        *(
            "Tell me the name of Korea's longest river.",
            "2023년 서울의 인구는?",
            "이 소설을 쓴 사람은 누구인가?",
        ),
    ],
)
def test_factual_questions_need_citations(question):
    assert is_factual(question)


@pytest.mark.parametrize(
    "question",
    [
        *(
            SUMS,
            "What is 17 * 23?",
            "What is 15% of 80?",
            "Solve 2x + 3 = 7",
            "What is 7 times 8?",
            "Is 91 prime?",
        ),
        *(
            "Write a short poem about rain.",
            "Suggest three headlines for this story",
            "Translate 'cat' to French",
        ),
        *("12 곱하기 3은?", "가을에 대한 시를 써 줘", "합이 5인 두 자연수는?", "What is 10-3?"),
    ],
)
def test_mathematics_and_creative_tasks_need_none(question):
    assert finding("Citations", question, said("x")) is None


@pytest.mark.parametrize(
    ("reasoning", "missing", "score"),
    [
        ("https://kostat.go.kr/a and (https://www.census.gov/b), 2024-05-01.", [], 1.0),
        ("[x](https://a.example/p), https://me.tistory.com/에서 2024-05-01에", [], 0.6 + 0.1 + 0.06),
        ("https://a.example/ https://b.example/index.html#top 2024-05-01", ["specific page"], 0.1),
        ("https://a.example/p http://www.A.example/p/#x 2024-05-01", ["found 1"], 0.3),
        ("https://a.example/2024-05-01/x https://census.gov.example/p 2024-13-45", ["YYYY-MM-DD"], 0.3),
        ("I remember it.", ["found 0", "specific page", "YYYY-MM-DD"], 0),
    ],
)
def test_citations(reasoning, missing, score):
    answer = said("x", reasoning)
    result = verify_citations(answer, DOMAIN_WEIGHTS)
    assert (result.ok, result.score) == (not missing, pytest.approx(score))
    assert all(words in str(line) for words, line in zip(missing, shortfall(answer), strict=True))


@pytest.mark.parametrize(
    ("answer", "ok"),
    [
        *[(said(text), False) for text in (" ", "...", "I’m sorry, but I can’t help with that.", "Unknown")],
        *[
            (said(text), False)
            for text in ("I don't know.", "죄송하지만 답변드릴 수 없습니다.", "모르겠습니다")
        ],
        (said("Paris", ""), False),
        *[(said(text), True) for text in ("0", "No", "Penguins cannot fly.", "Tomb of the Unknown Soldier")],
    ],
)
def test_basic_quality(answer, ok):
    assert finding("Basic quality", ANY, answer).ok == ok


def test_format_matches_the_whole_answer_within_a_time_limit():
    assert finding("Format", ANY, said("1999")) is None
    assert finding("Format", ANY, said("1999"), r"\d{4}").ok
    assert not finding("Format", ANY, said("about 1999"), r"\d{4}").ok
    assert "time limit" in finding("Format", ANY, said("a" * 60 + "!"), r"(a|aa)+").in_words


@pytest.mark.parametrize("pattern", ["(", "((a{999}){999}){999}", "a" * 501])
def test_an_unusable_pattern_is_refused(pattern):
    with pytest.raises(InputError, match="The pattern"):
        compiled(pattern)


@pytest.mark.parametrize("body", [lambda *_: 1 / 0, lambda *_: None, lambda *_: {"ok": True, "score": 7}])
def test_a_verifier_that_breaks_has_failed(body):
    (result,) = verify([Verifier("Mine", lambda *_: True, body)], Question(text=ANY), said("x"))
    assert (result.verifier, result.ok, result.score) == ("Mine", False, 0)


def scored(model, answer, score=1.0, ok=True, confidence=0.5):
    if answer is None:
        return ScoredAnswer.of(model, model, [Round(failure=Failure.TIMEOUT)])
    only = Round(reply=said(answer, confidence=confidence), findings=[Finding(ok=ok, score=score)])
    return ScoredAnswer.of(model, model, [only])


VIEWS = {
    "same": {"equivalent": True},
    "0": {"winner": 0},
    "1": {"winner": 1},
    "neither": {},
    "failed": {"failure": Failure.TIMEOUT},
}


def judged(*views):
    return [Opinion(checker="j", model="j", shown_first=at, **VIEWS[view]) for at, view in enumerate(views)]


@pytest.mark.parametrize(
    ("one", "other", "views", "decided_by", "chosen"),
    [
        (scored("a", "5", 0.8), scored("b", "five"), [], "canonical_match", 1),
        (scored("a", "x", 0.8), scored("b", "y"), ["same", "same"], "judge_equivalent", 1),
        (scored("a", "x", 0.8), scored("b", "y"), ["0", "0"], "judge_winner", 0),
        (scored("a", "x", 0.8), scored("b", "y"), ["0", "1"], "verifier_score", 1),
        (scored("a", "x"), scored("b", "y", confidence=0.9), ["same", "0"], "confidence", 1),
        (scored("a", "x"), scored("b", "y"), ["0", "failed"], "tie", 0),
        (scored("a", "x"), scored("b", "y"), ["same"], "tie", 0),
        (scored("a", "x"), scored("a", "x"), [], "tie", 0),
        (scored("a", "x", 0, ok=False), scored("b", "x"), [], "verifier_score", 1),
        (scored("a", None), scored("b", "x"), [], "only_answer", 1),
        (scored("a", None), scored("b", None), [], "no_answer", None),
    ],
)
def test_the_first_rule_that_applies_decides(one, other, views, decided_by, chosen):
    assert decide(ANY, [one, other], judged(*views))[:2] == (decided_by, chosen)


def test_a_consensus_needs_two_passing_answers_that_agree():
    states = list(itertools.product(["x", "y", None], [True, False]))
    for (one, one_ok), (other, other_ok), *views in itertools.product(states, states, VIEWS, VIEWS):
        ruling = decide(ANY, [scored("a", one, ok=one_ok), scored("b", other, ok=other_ok)], judged(*views))
        agree = one == other or views == ["same", "same"]
        assert (ruling.decided_by.tier == Tier.CONSENSUS) == bool(
            one and other and one_ok and other_ok and agree
        )


def test_a_failed_second_round_keeps_the_first_answer():
    kept = ScoredAnswer.of(
        "a", "a", [*scored("a", "x", 0.2, ok=False).rounds, Round(failure=Failure.TIMEOUT)]
    )
    assert (kept.answer, kept.failure, kept.ok) == ("x", None, False)
