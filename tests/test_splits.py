import random
from collections import Counter, defaultdict

import xval
from tests.support import check_one, decide
from tests.test_dataset import exported, imported, portable
from xval.core.measuring.splits import OVERLAP, new_splits


def test_a_split_never_changes_and_no_source_is_in_two(standin, monkeypatch, tmp_path):
    chance, earlier = random.Random(5), []
    for round_ in range(4):
        for number in range(12):
            numbers = chance.sample(range(40), chance.choice([1, 2, 3]) if round_ else 1)
            texts = [f"Source {n}." + chance.choice(["", "\r\n"]) for n in numbers]
            decide("A", check_one(f"Claim {round_} {number}.", texts), "not_enough_information")
        cases, parts = portable(), defaultdict(set)
        assert cases[: len(earlier)] == earlier
        for case in (case for case in cases if case["split"] != OVERLAP):
            for source in case["source"].split("Source ")[1:]:
                parts[source.strip()].add(case["split"])
        assert {len(splits) for splits in parts.values()} == {1}
        earlier = cases
    assert {case["split"] for case in cases} == {"train", "validation", "test", OVERLAP}
    data = exported()
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    imported(data)
    assert [case["split"] for case in portable()] == [case["split"] for case in cases]


def test_cases_that_are_linked_before_their_first_export_stay_together(standin):
    for number in range(15):
        decide("A", check_one(source=f"Source {number}."), "not_enough_information")
        decide(
            "A", check_one(source=[f"Source {number}.", f"Source {number + 1}."]), "not_enough_information"
        )
    assert (
        len({case["split"] for case in portable()} - {OVERLAP})
        == len({case["split"] for case in portable()})
        == 1
    )


def test_a_tenth_of_the_sources_go_to_each_small_split():
    shares = Counter(new_splits(([xval.Source(str(number)).hash] for number in range(3_000)), {}).values())
    assert [round(shares[split] / 300) for split in ("train", "validation", "test")] == [8, 1, 1]
