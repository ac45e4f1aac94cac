import json
import logging

import pytest

import xval
from tests.standin import review
from tests.support import ALSO_TRUE, FALSE, SOURCE, TRUE, act, check_one, decide, workspace_of
from tests.test_dataset import exported, imported, rows
from xval.checkers import ondevice
from xval.core.answer import Answer
from xval.core.decisions import Action
from xval.core.errors import InputError, NotAllowedError, SetupError
from xval.core.people import Person, Role, role_of
from xval.workflows.checking import preview
from xval.workflows.checking.results import recent_runs, show_run
from xval.workflows.checking.submission import Submission, prepare
from xval.workflows.measuring.evaluate import Setup, plan_evaluation
from xval.workflows.reviewing import drafts
from xval.workflows.reviewing.desk import Filter, lane_sizes, next_case, open_desk
from xval.workflows.upkeep import library, preferences
from xval.workflows.workspace import open_workspace

SECRETS = [
    "desk@example.org",
    "010-1234-5678",
    "4111 1111 1111 1111",
    "GB82 WEST 1234 5698 7654 32",
    "900101-1234567",
    "Nightjar",
]
PRIVATE = "Nightjar wrote to desk@example.org, card 4111 1111 1111 1111, IBAN GB82 WEST 1234 5698 7654 32."
PRIVATE_KOREAN = "전화는 010-1234-5678이고 주민번호는 900101-1234567이다."


@pytest.fixture
def local(standin, monkeypatch):
    """Routing is under test here, so the on-device models are simulated. test_ondevice.py runs the real ones."""

    def judge(model, claims, texts, progress):
        return ((index, Answer(verdict="supported", evidence_quote=TRUE)) for index in range(len(claims)))

    monkeypatch.setattr(ondevice, "installed", lambda: True)
    monkeypatch.setattr(ondevice, "judge", judge)


def stored_bytes(home):
    return b"".join(path.read_bytes() for path in home.glob("xval.db*"))


def test_no_masked_value_leaves_and_quotes_map_back(standin):
    source = f"{SOURCE} {PRIVATE}\n{PRIVATE_KOREAN}"
    standin.script["claude"] = [f"Not JSON, but it names {SECRETS[1]}"]
    standin.extract = lambda sentence: [sentence, sentence.partition(",")[0]]
    result = xval.check_draft(
        xval.Source(source, date="ask Nightjar"), f"{PRIVATE}\n\n{PRIVATE_KOREAN}", mask_terms=["Nightjar"]
    )
    decide("A", result.claims[0], "supported")
    plan_evaluation(workspace_of("A"), Setup()).run()

    sent = json.dumps([call.body for call in standin.calls], ensure_ascii=False)
    assert [secret for secret in SECRETS if secret in sent] == []
    assert "450 buses" in sent and result.gate == "pass"
    for claim in result.claims:
        assert [source[span.start : span.end] for span in claim.reviews[0].spans] == [claim.claim]


def test_a_value_in_two_spellings_still_anchors(standin):
    source = "Call 010-1234-5678 by day. The night desk is on 01012345678 as well."
    (span,) = check_one("The night desk is on 010-1234-5678 as well.", source).reviews[0].spans
    assert source[span.start : span.end] == "The night desk is on 01012345678 as well."


def test_the_preview_is_exactly_what_is_sent(standin):
    workspace = open_workspace()
    prepared = prepare(workspace, Submission([xval.Source(f"{SOURCE} {PRIVATE}")], [TRUE, PRIVATE]))
    shown = [(prompt.system, prompt.texts) for _, prompt in preview.outgoing(workspace, prepared)]
    estimate = preview.estimate(workspace, prepared).cost
    assert standin.calls == []
    result = xval.check(f"{SOURCE} {PRIVATE}", [TRUE, PRIVATE])
    assert shown == [(call.system, call.texts) for call in standin.calls]
    assert estimate == pytest.approx(result.usage.cost, rel=0.4)


def test_confidential_text_stays_on_device_in_all_later_work(standin, local):
    first = xval.check_draft(SOURCE, xval.Source(TRUE, confidential=True), name="story")
    assert xval.check_draft(SOURCE, ALSO_TRUE, name="story", checkers="gemini,claude").confidential
    assert xval.check(SOURCE, [TRUE]).confidential
    xval.check([xval.Source("A leaked memo.", confidential=True), SOURCE], [FALSE])
    assert xval.check("A leaked memo.", ["Something else."]).confidential
    decide("A", first.claims[0], "supported")
    with pytest.raises(InputError, match="no labelled case"):
        plan_evaluation(workspace_of("A"), Setup())
    plan_evaluation(workspace_of("A"), Setup(checkers="claude", with_confidential=True)).run()
    assert standin.calls == []


def test_confidential_text_is_refused_without_on_device_models(standin, monkeypatch):
    monkeypatch.setattr(ondevice, "installed", lambda: False)
    with pytest.raises(SetupError, match="Nothing was sent"):
        check_one(confidential=True)
    assert standin.calls == []


def test_an_on_device_checker_replaces_one_without_a_key(standin, local, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    assert [review.checker for review in check_one().reviews] == ["local-multilingual", "claude"]


def test_confidential_work_is_seen_only_by_its_owner_and_those_referred_to(local, monkeypatch):
    monkeypatch.setenv("XVAL_USER", "Owner")
    result = xval.check_draft(SOURCE, TRUE, confidential=True, high_risk=True)
    claim, other = result.claims[0], workspace_of("Other")
    assert lane_sizes(workspace_of("Owner")) == {"waiting": 1}
    assert not (
        lane_sizes(other) or next_case(other, Filter()) or recent_runs(other) or drafts.list_drafts(other)
    )
    assert library.stored_sources(other) == []
    for look in (lambda: open_desk(other, claim.case_id), lambda: show_run(other, result.run_id)):
        with pytest.raises(InputError, match="confidential"):
            look()
    act("Owner", claim, Action.REFER, share_with="other")
    assert (lane_sizes(other), lane_sizes(workspace_of("Third"))) == ({"expert": 1}, {})


def test_the_confidential_mark_survives_export_and_import(standin, local, monkeypatch, tmp_path):
    decide("A", check_one(confidential=True), "supported")
    data = exported(with_confidential=True)
    assert rows() == []
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    imported(data)
    assert (rows(), len(rows(with_confidential=True))) == ([], 1)
    assert xval.check(SOURCE, [FALSE]).confidential and standin.calls == []


def test_deleting_a_source_leaves_no_trace_in_the_file(standin, home):
    secret = "The whistleblower met Zebulon at dawn."
    decide("A", xval.check_draft([secret * 300, SOURCE], secret).claims[0], "supported", "About Zebulon.")
    decide("A", check_one(), "supported")
    hashes = [xval.Source(secret * 300).hash]
    assert library.loss_from_deleting(open_workspace(), hashes).labels == 1
    with pytest.raises(NotAllowedError):
        library.delete_sources(open_workspace(Person("e", "E", Role.EXPERT)), hashes)
    assert b"Zebulon" in stored_bytes(home)
    library.delete_sources(open_workspace(), hashes)
    assert b"Zebulon" not in stored_bytes(home)
    assert ([row["claim"] for row in rows()], lane_sizes(open_workspace())) == ([TRUE], {"decided": 1})


def test_retention_spares_signed_off_drafts(standin, monkeypatch):
    drafts.sign_off(workspace_of("A"), xval.check_draft(SOURCE, TRUE).run_id)
    check_one(source="An old source.")
    with open_workspace().database.write() as db:
        db.execute("UPDATE sources SET used_at = '2020-01-01'")
    check_one(source="A new source.")
    monkeypatch.setenv("XVAL_RETENTION_DAYS", "30")
    library.apply_retention(open_workspace())
    assert sorted(source.label[:5] for source in library.stored_sources(open_workspace())) == [
        "A new",
        "The H",
    ]
    assert library.past_retention(open_workspace()) == ([], [xval.Source(SOURCE).hash])


def test_a_saved_key_is_sealed_and_serves_its_owner_alone(standin, home, monkeypatch, caplog):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    preferences.save_key(workspace_of("A"), "claude", "a-very-secret-key")
    assert workspace_of("B").keys["claude"] == ""
    monkeypatch.setenv("XVAL_USER", "A")
    standin.judge = lambda *_: review("supported", "An invented quote about the Harbour")
    with caplog.at_level(logging.DEBUG):
        result = xval.check(SOURCE, [TRUE])
    assert standin.to("claude")[0].key == "a-very-secret-key"
    assert b"secret-key" not in stored_bytes(home) + result.model_dump_json().encode()
    assert "secret-key" not in caplog.text and "Harbour" not in caplog.text
    monkeypatch.setenv("XVAL_MASTER_KEY", "another")
    assert workspace_of("A").keys["claude"] == ""


@pytest.mark.parametrize(
    ("address", "role"),
    [
        ("Desk@Paper.example", Role.EDITOR),
        ("chief@paper.example", Role.ADMIN),
        ("desk@notpaper.example", None),
        ("desk@paper.example.org", None),
        ("paper.example", None),
    ],
)
def test_the_allow_list_matches_whole_addresses_and_domains(address, role):
    assert role_of(address, {Role.EDITOR: ["paper.example"], Role.ADMIN: ["chief@paper.example"]}) == role


@pytest.mark.parametrize(
    ("draft", "secret"),
    [
        ("계좌번호\n12345678901234", "5678901"),
        ("Card 4111 1111\n1111 1111", "4111"),
        ("It was signed by Jane\nRoe, the treasurer.", "Roe"),
    ],
)
def test_a_value_across_a_drafts_lines_is_masked(standin, draft, secret):
    xval.check_draft(SOURCE, draft, mask_terms=["Jane Roe"])
    assert standin.calls and secret not in str([call.texts for call in standin.calls])


def test_masked_terms_survive_export_and_import(standin, monkeypatch, tmp_path):
    decide("A", check_one(mask_terms=["Harbour"]), "supported")
    data = exported()
    monkeypatch.setenv("XVAL_HOME", str(tmp_path / "elsewhere"))
    imported(data)
    plan_evaluation(workspace_of("A"), Setup()).run()
    assert "Harbour" not in str([call.texts for call in standin.calls])


def test_a_confidential_draft_is_known_under_any_name_and_sources(standin, local):
    xval.check_draft(SOURCE, xval.Source(f"{TRUE} {FALSE}", confidential=True), name="one")
    assert xval.check_draft("Another source.", f"{FALSE} More.", name="two").confidential
    assert standin.calls == []


def test_marking_a_source_opens_nobody_elses_secret_and_takes_no_shared_one(local, monkeypatch):
    monkeypatch.setenv("XVAL_USER", "Owner")
    secret = xval.check_draft(SOURCE, xval.Source(FALSE, confidential=True)).claims[0]
    monkeypatch.setenv("XVAL_USER", "Other")
    check_one(confidential=True)
    assert not xval.check(SOURCE, [ALSO_TRUE]).confidential
    check_one(source=xval.Source(SOURCE, confidential=True))
    with pytest.raises(InputError, match="confidential"):
        open_desk(workspace_of("Other"), secret.case_id)


def test_a_draft_falls_back_to_its_last_version_when_a_source_is_deleted(standin):
    first = xval.check_draft(SOURCE, TRUE, name="story")
    xval.check_draft([SOURCE, "An annex."], TRUE, name="story")
    library.delete_sources(open_workspace(), [xval.Source("An annex.").hash])
    assert [state.run.id for state in drafts.list_drafts(open_workspace())] == [first.run_id]
