"""Making versions: edits, merges, removals and sign-offs."""

import random
from dataclasses import replace

import pytest

import xval
from tests.support import (
    ALSO_TRUE,
    FALSE,
    SOURCE,
    TRUE,
    UNKNOWN,
    act,
    current,
    decide,
    desk,
    edit,
    finished,
    numbered,
    run_cli,
    undo,
    version,
    view,
    workspace_of,
)
from xval.core.cases import Claim
from xval.core.checks import Entry
from xval.core.editing.identity import merge_added, with_added_claims
from xval.core.editing.merging import Conflict, ConflictError, merge_lists, merge_texts
from xval.core.errors import InputError, NotAllowedError
from xval.core.history.log import Action
from xval.core.source import Span
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.reviewing import editing, report, versions
from xval.workflows.reviewing.desk import queue_sizes

FIXED = FALSE.replace("900", "450")


def text_of(result):
    return view(result).version.draft_text


def made(receipt):
    return finished(receipt.version_id)


def remove(name, result, position, reason="It is wrong."):
    return editing.remove_claim(workspace_of(name), desk(name, result.claims[position], result), reason)


def test_a_deleted_sentence_stays_deleted_when_a_colleague_saves_over_it(standin):
    first = version(f"# Bridge\n\n{TRUE} {FALSE} {ALSO_TRUE}")
    edit("A", first, f"# Bridge\n\n{TRUE} {ALSO_TRUE}", sources=[SOURCE, "An annex."])
    third = edit("B", first, f"# The bridge\n\n{TRUE} {FALSE} {ALSO_TRUE}")
    assert text_of(third) == f"# The bridge\n\n{TRUE} {ALSO_TRUE}"
    assert (third.version, len(third.sources)) == (3, 2) and "version 2" in third.notes[-1]


def test_edits_of_one_sentence_are_both_shown_and_saved_only_after_a_choice(standin):
    first = version(f"{TRUE} {FALSE}")
    second = edit("A", first, f"{TRUE} {FIXED}")
    mine = FALSE.replace("900", "400")
    with pytest.raises(ConflictError) as refusal:
        edit("B", first, f"{ALSO_TRUE} {TRUE} {mine}")
    assert refusal.value.conflicts == [(FALSE, FIXED, mine)] and not view(second).version.superseded
    third = edit("B", first, f"{ALSO_TRUE} {TRUE} {mine}", choices={Conflict(FALSE, FIXED, mine): FIXED})
    assert text_of(third) == f"{ALSO_TRUE} {TRUE} {FIXED}"


def test_a_version_saved_between_preparing_and_storing_is_merged_too(standin):
    first, workspace = xval.check(SOURCE, [TRUE, FALSE]), workspace_of("B")
    content = editing.for_editing(workspace, first.run_id)[1]
    prepared = prepare(workspace, type(content)(**vars(content) | {"claims": [TRUE, FALSE, UNKNOWN]}))
    edit("A", first, claims=[TRUE])
    assert [claim.claim for claim in check.check(workspace, prepared).claims] == [TRUE, UNKNOWN]


@pytest.mark.parametrize(
    ("theirs", "mine", "merged"),
    [
        ("Two went.\n\nSix sat.", "One came. Two went.\n\nSix sat down.", "Two went.\n\nSix sat down."),
        ("One came. Six sat.", "Six sat. One came. Two went.", "Six sat. One came."),
        (
            "One came.\n\nSix sat.",
            "One came. Two went. Ten ran.\n\nSix sat.",
            "One came. Ten ran.\n\nSix sat.",
        ),
        (
            "One came. Two left.\n\nSix sat.",
            "One came. Two left.\n\nSix ate.",
            "One came. Two left.\n\nSix ate.",
        ),
        (
            "Ten ran. One came. Two went.\n\nSix sat.",
            "Bo hid. One came. Two went.\n\nSix sat.",
            "Bo hid. Ten ran. One came. Two went.\n\nSix sat.",
        ),
        ("One came.\n\nSix sat.", "One came. Nothing alike at all!\n\nSix sat.", None),
        ("One came. Quite otherwise.\n\nSix sat.", "One came. Nothing alike at all!\n\nSix sat.", None),
    ],
)
def test_merging(theirs, mine, merged):
    before = "One came. Two went.\n\nSix sat."
    if merged:
        assert merge_texts(before, theirs, mine, {}) == merged
    else:
        with pytest.raises(ConflictError):
            merge_texts(before, theirs, mine, {})


@pytest.mark.parametrize("seed", range(60))
def test_edits_of_different_claims_are_all_kept(seed):
    chance = random.Random(seed)
    before = [
        " ".join(chance.sample(["".join(chance.choices("abcdefghijklmn", k=7)) for _ in range(5)], 5))
        for _ in range(10)
    ]
    edits = {text: (chance.choice("AB-"), chance.choice(["", f"{text} too"])) for text in before}

    def edited(people):
        texts = [new if by in people else old for old, (by, new) in edits.items()]
        return [text for text in texts if text]

    assert merge_lists(before, [*edited("A"), "Theirs"], ["Mine", *edited("B")], {}) == [
        "Mine",
        *edited("AB"),
        "Theirs",
    ]


def test_removing_a_sentence_takes_it_out_of_the_text_and_undo_puts_it_back(standin):
    first = version(f"{TRUE} {FALSE} {ALSO_TRUE}")
    decide("A", first.claims[1], "contradicted")
    second = made(remove("B", first, 1, "No source for it."))
    assert (text_of(second), second.gate, second.version) == (f"{TRUE} {ALSO_TRUE}", "pass", 2)
    assert current(first).gate == "revise" and not any(claim.waived for claim in second.claims)
    assert "No source for it." in report.report_html(workspace_of("A"), second.run_id)
    assert not remove("A", first, 1).saved

    edit("A", second, f"{TRUE} {ALSO_TRUE} {UNKNOWN}")
    back = made(undo("B", second))
    assert text_of(back) == f"{TRUE} {FALSE} {ALSO_TRUE} {UNKNOWN}"
    assert (back.claims[1].id, back.claims[1].settled_by) == (first.claims[1].id, "person")


def test_a_removal_needs_a_reason_leaves_a_claim_and_never_drops_a_colleagues_rewrite(standin):
    with pytest.raises(InputError, match="at least one claim"):
        remove("A", xval.check(SOURCE, [FALSE]), 0)
    first = version(f"{TRUE} {FALSE}")
    with pytest.raises(InputError, match="reason"):
        remove("A", first, 1, " ")
    edit("B", first, f"{TRUE} {FIXED}")
    with pytest.raises(InputError, match=f"changed it to “{FIXED}”"):
        remove("A", first, 1)


def test_rewording_replaces_a_claim_and_undo_leaves_only_the_old_one(standin):
    first = xval.check(SOURCE, [FALSE, TRUE])
    second = made(editing.reword_claim(workspace_of("A"), desk("A", first.claims[0], first), ALSO_TRUE))
    assert [(c.id, c.claim, c.waived) for c in second.claims] == [(1, ALSO_TRUE, False), (2, TRUE, False)]
    assert [claim.claim for claim in made(undo("A", second)).claims] == [FALSE, TRUE]


def test_a_claim_that_is_listed_twice_is_checked_and_counted_once(standin):
    result = xval.check(SOURCE, [TRUE, FALSE, f" {TRUE.replace(' ', '  ')}"])
    assert ([claim.claim for claim in result.claims], result.not_read_by_a_person) == ([TRUE, FALSE], 2)


def test_the_editors_own_claims_follow_their_sentence(standin):
    first, workspace = version(f"{TRUE} {FALSE}"), workspace_of("A")
    decide("A", first.claims[0], "supported")
    editing.add_claim(workspace, first.run_id, UNKNOWN, first.claims[0])
    added = made(editing.add_claim(workspace_of("B"), first.run_id, ALSO_TRUE, first.claims[1]))
    assert [(c.claim, c.part_of) for c in added.claims] == [
        (TRUE, None),
        (UNKNOWN, 1),
        (FALSE, None),
        (ALSO_TRUE, 2),
    ]
    later = version(f"Tolls ended after the flood. {TRUE} {FIXED}")
    assert [(c.claim, c.cleared) for c in later.claims if c.part_of] == [(UNKNOWN, False), (ALSO_TRUE, True)]
    decide("A", later.claims[1], "supported", on=later)
    assert current(later).claims[2].covered and current(later).gate == "pass"
    assert [c.claim for c in made(remove("A", later, 4)).claims if c.part_of] == [UNKNOWN]


def test_a_draft_is_judged_in_whole_sentences_with_one_request_a_checker(standin):
    result = xval.check_draft(SOURCE, f"{TRUE.rstrip('.')}, and the city paid for it, and tolls ended.")
    assert (len(result.claims), len(standin.calls)) == (1, 2)


def test_an_unchanged_save_makes_no_version_and_the_checkers_are_remembered(standin, monkeypatch):
    first = version(TRUE, checkers="claude,openai", mask_terms=["Roe", "Doe"], high_risk=True)
    decide("A", first.claims[0], "supported")
    versions.sign_off(workspace_of("A"), first.run_id)
    assert version(TRUE).run_id == first.run_id
    monkeypatch.setenv("CLAUDE_MODEL", "claude-opus-5")
    assert edit("B", first).run_id == first.run_id and view(first).signed_off
    assert view(version(TRUE)).signed_off  # another model, but the same text, sources and decisions
    version(ALSO_TRUE)
    assert standin.to("gemini") == []


def test_the_same_list_again_is_the_same_check_and_a_name_makes_versions(standin, tmp_path):
    first = xval.check(SOURCE, [TRUE])
    again = xval.check(SOURCE, [TRUE])
    assert (again.run_id, again.usage.requests) == (first.run_id, 0)
    assert [[r.cached for r in result.claims[0].reviews] for result in (first, again)] == [
        [False] * 2,
        [True] * 2,
    ]
    named = xval.check(SOURCE, [FALSE], name="facts")
    (tmp_path / "s.txt").write_text(SOURCE)
    assert (
        run_cli("check", "--source-file", tmp_path / "s.txt", "--claim", FIXED, "--name", "facts").returncode
        == 0
    )
    assert view(named).version.superseded


def test_superseded_claims_leave_the_queue_and_changes_are_listed(standin):
    version(f"{FALSE} {UNKNOWN} {ALSO_TRUE}", high_risk=True)
    new = "The ferry to Oakley sank."
    second = version(f"{FIXED} {UNKNOWN} {ALSO_TRUE} {new}")
    assert queue_sizes(workspace_of("A")) == {"waiting": 4}
    decide("A", second.claims[0], "supported")
    assert versions.changes(workspace_of("A"), view(second)) == [
        (FALSE, FIXED, "fixed"),
        (UNKNOWN, UNKNOWN, "still open"),
        ("", new, "new"),
    ]


@pytest.mark.parametrize("change", ["edit", "source", "reopen", "new claim", "undo"])
def test_a_sign_off_is_voided(standin, change):
    result = version(TRUE)
    decide("B", result.claims[0], "supported")
    versions.sign_off(workspace_of("A"), result.run_id)
    act("C", result.claims[0], Action.NOTE)
    undo("C")
    assert view(result).signed_off
    if change == "reopen":
        act("B", result.claims[0], Action.REOPEN)
        decide("B", result.claims[0], "supported")
    elif change == "undo":
        undo("B")
    elif change == "new claim":
        assert not view(made(editing.add_claim(workspace_of("B"), result.run_id, ALSO_TRUE))).signed_off
    else:
        assert not view(
            version(TRUE + " " * (change == "edit"), SOURCE + " More." * (change == "source"))
        ).signed_off
    assert (current(result).gate, view(result).signed_off) == ("pass", False)


def test_only_a_latest_version_that_passes_can_be_signed_off(standin):
    first, second = version(TRUE), version(FALSE)
    for result, why in [(first, "newer version"), (second, "does not pass")]:
        with pytest.raises(NotAllowedError, match=why):
            versions.sign_off(workspace_of("A"), result.run_id)


def test_an_old_text_pasted_anew_is_no_version_of_a_signed_off_draft(standin):
    signed = xval.check_draft(SOURCE, TRUE)
    versions.sign_off(workspace_of("A"), signed.run_id)
    xval.check_draft("Another source.", TRUE)
    assert view(signed).signed_off


def test_a_long_draft_keeps_its_claims_identities_through_scattered_edits(standin):
    sentences = numbered(80)
    first = version(" ".join(sentences), " ".join(sentences))
    moved = [
        sentences[70],
        *sentences[:10],
        sentences[10].replace("crates", "boxes"),
        *sentences[12:70],
        *sentences[71:],
    ]
    ids = [claim.id for claim in version(" ".join(moved), " ".join(sentences)).claims]
    assert ids == [first.claims[at].id for at in (70, *range(11), *range(12, 70), *range(71, 80))]


@pytest.mark.parametrize(
    "draft",
    [
        f"{ALSO_TRUE}\n\n{UNKNOWN}\n\nThe Harbour Bridge opened to traffic in 1998 at last.",
        f"{ALSO_TRUE}\n\n{UNKNOWN}\n\nIn 1998, traffic first crossed the Harbour Bridge.",
        f"Tolls ended.\n\n{ALSO_TRUE}\n\n{UNKNOWN} The Harbour Bridge opened to traffic in 1998 at last.",
        f"The Harbour Bridge opened to traffic. That was in 1998.\n\n{ALSO_TRUE}\n\n{UNKNOWN}",
    ],
    ids=["moved", "turned round", "replaced", "split"],
)
def test_an_edited_sentence_keeps_its_safeguards_wherever_it_goes(standin, draft):
    first = version(f"{TRUE}\n\n{ALSO_TRUE}\n\n{UNKNOWN}")
    act("Editor B", first.claims[0], Action.REFER)
    act("Editor B", first.claims[0], Action.HIGH_RISK)
    second = made(editing.add_claim(workspace_of("Editor B"), first.run_id, FALSE, first.claims[0]))
    decide("Editor B", second.claims[1], "contradicted")

    states = view(edit("Editor A", second, draft)).states
    sentence, added = (
        state for state in states if first.claims[0].id in (state.claim.id, state.claim.part_of)
    )
    assert "Harbour" in sentence.claim.claim and sentence.claim.high_risk
    assert sentence.standing.all(Action.REFER) and added.standing.rejections


def test_added_claims_follow_a_sentence_into_the_one_that_it_is_joined_to(standin):
    first = version(f"{TRUE} Tolls ended. {ALSO_TRUE}")
    second = made(editing.add_claim(workspace_of("B"), first.run_id, FALSE, first.claims[1]))
    decide("B", second.claims[2], "contradicted")
    third = edit("A", second, f"{TRUE[:-1]}, and tolls ended. {ALSO_TRUE}")
    added = third.claims[1]
    assert (added.claim, added.part_of, added.settled_by) == (FALSE, first.claims[0].id, "person")


def test_a_split_claim_goes_only_with_its_sentences_words_and_can_be_put_back():
    sentence = Entry(1, Claim("Tolls ended after the flood."), Span(0, 28))
    part = Entry(2, Claim("There was a flood."), sentence.span, part_of=1, split=True)
    retyped, reworded = (
        sentence._replace(claim=Claim(t)) for t in ("tolls ended after the flood", "Tolls ended.")
    )
    assert with_added_claims([retyped], [part], [sentence]) == [retyped, part]
    assert with_added_claims([reworded], [part], [sentence]) == [reworded]
    undone = with_added_claims([sentence], merge_added([], [], [part]), [reworded])
    assert [entry.id for entry in undone] == [1, 2]


@pytest.mark.parametrize("removed", [0, 1])
def test_removing_a_numbered_item_leaves_the_rejection_of_a_later_one(standin, removed):
    first = version(f"1. {TRUE}\n2. {FALSE}\n3. {ALSO_TRUE}")
    decide("B", first.claims[2], "contradicted")
    last = made(remove("A", first, removed)).claims[-1]
    assert (last.claim, last.final_verdict, last.settled_by) == (ALSO_TRUE, "contradicted", "person")


@pytest.mark.parametrize("theirs", [{"title": "Old report", "date": "2019-01-01"}, {"title": "Old report"}])
def test_a_colleagues_details_of_a_source_are_kept_beside_mine(standin, theirs):
    first = version(f"{TRUE} {ALSO_TRUE}", xval.Source(SOURCE, name="a.pdf"))
    workspace, content = workspace_of("A"), editing.for_editing(workspace_of("A"), first.run_id)[1]
    source = content.sources[0]
    check.check(workspace, prepare(workspace, replace(content, sources=[replace(source, **theirs)])))
    mine = replace(content, draft=xval.Source(TRUE), sources=[replace(source, publisher="The city")])
    last = check.check(workspace, prepare(workspace, mine))
    assert list(view(last).sources.values()) == [replace(source, **theirs, publisher="The city")]


@pytest.mark.parametrize(
    ("before", "after", "stands"),
    [
        ("Turnout was <50% in Marlow.", "Turnout was >50% in Marlow.", False),
        ("Turnout was 50% in Marlow.", "Turnout was ≥50% in Marlow.", False),
        ("2020. 3. 11. 실적을 발표했다.", "2021. 3. 11. 실적을 발표했다.", False),
        ("시는 <백서>를 냈다.", "시는 백서를 냈다.", True),
        ("1. 다리는 개통했다.\n2. 수리비는 시가 냈다.", "2. 수리비는 시가 냈다.", True),
        ("① 다리는 개통했다.\n② 수리비는 시가 냈다.", "① 수리비는 시가 냈다.", True),
    ],
)
def test_a_sign_is_part_of_a_rejected_claims_words_and_a_list_number_is_not(standin, before, after, stands):
    decide("B", version(before).claims[-1], "contradicted")
    assert bool(view(version(after)).states[-1].standing.rejections) == stands


@pytest.mark.parametrize(
    "draft", [f"{TRUE[:-1]}, and the city paid for it.", f"{TRUE} The city paid. It paid alone."]
)
def test_a_referral_covers_a_sentence_that_is_joined_to_another_or_split(standin, draft):
    first = version(f"{TRUE} The city paid for it alone.")
    act("Editor B", first.claims[1], Action.REFER)
    states = view(edit("Editor A", first, draft)).states
    assert all(state.standing.all(Action.REFER) for state in states if state.claim.claim != TRUE)
