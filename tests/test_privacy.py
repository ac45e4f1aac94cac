import json
import logging

import pytest

import xval
from tests.standin import review
from tests.support import SOURCE, TRUE, check_one, decide, edit, stored_bytes, version, workspace_of
from tests.test_dataset import exported, imported, rows
from xval.core.access.people import Role, role_of
from xval.core.errors import InputError, SetupError
from xval.workflows.checking import preview
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.measuring.evaluate import Setup, plan_evaluation
from xval.workflows.upkeep import preferences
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


def test_no_masked_value_leaves_and_quotes_map_back(standin):
    source = f"{SOURCE} {PRIVATE}\n{PRIVATE_KOREAN}"
    standin.script["claude"] = [f"Not JSON, but it names {SECRETS[1]}"]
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


def test_an_on_device_checker_replaces_one_without_a_key(standin, local, monkeypatch):
    monkeypatch.delenv("GEMINI_API_KEY")
    assert [review.checker for review in check_one().reviews] == ["local-multilingual", "claude"]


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


def test_masked_terms_stay_with_the_source_and_the_check(standin, local):
    first = version("Jane Holloway opened it.", mask_terms=["Jane Holloway"])
    check_one("Ms Holloway opened it.", f"{SOURCE}\n")
    edit("B", first, "Holloway, Jane opened it.", sources=["Another source."], mask_terms=[])
    assert len(standin.calls) == 6 and "Holloway" not in str([call.texts for call in standin.calls])


def test_a_confidential_checks_terms_are_masked_for_colleagues_and_never_shown_to_them(
    standin, local, monkeypatch
):
    monkeypatch.setenv("XVAL_USER", "Owner")
    xval.check_draft(SOURCE, xval.Source("A secret plan exists.", confidential=True), mask_terms=["Marlow"])
    monkeypatch.setenv("XVAL_USER", "A")
    decide("A", check_one(), "supported")
    assert "Marlow" not in standin.calls[0].source and rows()[0]["mask_terms"] == "[]"


@pytest.mark.parametrize(
    "values",
    [
        {"checkers": "gemini,claude,openai"},
        {"checkers": "grok"},
        {"citation_domains": "a.kr=high"},
        {"claude_model": " "},
    ],
)
def test_settings_that_would_block_check_or_ask_are_refused_whole(values):
    with pytest.raises((InputError, SetupError)):
        preferences.save_settings(workspace_of("A"), {"monthly_limit": 9} | values)
    assert open_workspace().settings.monthly_limit == 50


def test_only_a_shorter_retention_period_needs_confirming():
    for days, asks in [(30, True), (365, False), (3, True), (0, False)]:
        if asks:
            with pytest.raises(preferences.UnconfirmedError):
                preferences.save_settings(workspace_of("A"), {"retention_days": days})
        preferences.save_settings(workspace_of("A"), {"retention_days": days}, confirmed=asks)
        assert open_workspace().settings.retention_days == days
