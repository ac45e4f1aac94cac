"""Against the real providers, at a cost of a few cents. See docs/providers.md for how to ask for them."""

import os

import pytest

import xval
from tests.support import FALSE, SOURCE, TRUE, UNKNOWN
from xval.checkers.providers import PROVIDERS
from xval.settings import listed
from xval.workflows.upkeep.doctor import diagnose
from xval.workflows.workspace import open_workspace

GIVEN = dict(os.environ)  # before each test's own set-up takes the keys away
SPECS = listed(GIVEN.get("XVAL_LIVE_CHECKERS", ""))

pytestmark = pytest.mark.skipif(not SPECS, reason="Set XVAL_LIVE_CHECKERS to call live providers.")


@pytest.fixture(params=SPECS or ["none"])
def name(request, monkeypatch):
    provider = PROVIDERS[request.param.partition(":")[0]]
    variables = (provider.key_variable, provider.url_variable, provider.plan_variable, "XVAL_REQUEST_SECONDS")
    monkeypatch.delenv(provider.url_variable)
    for variable in set(variables) & GIVEN.keys():
        monkeypatch.setenv(variable, GIVEN[variable])
    if provider.needs_key and provider.key_variable not in GIVEN:
        pytest.fail(f"Set {provider.key_variable}.")
    monkeypatch.setenv("XVAL_CHECKERS", request.param)
    return provider.name


def test_the_doctor_gets_a_claim_through_the_contract(name):
    (diagnosis,) = (one for one in diagnose(open_workspace()) if one.subject == name)
    assert diagnosis.ok, diagnosis


def test_each_verdict_is_given_with_its_quote_and_booked(name):
    result = xval.check(SOURCE, [TRUE, FALSE, UNKNOWN])
    reviews = [review for claim in result.claims for review in claim.reviews]
    assert [one.verdict for one in reviews] == ["supported", "contradicted", "not_enough_information"], (
        result.notes
    )
    assert all(one.quote_holds and one.model_served for one in reviews)
    assert result.usage.input_tokens > 500 and result.usage.output_tokens > 20


def test_a_wrong_key_pauses_the_check(name, monkeypatch):
    if not PROVIDERS[name].needs_key:
        pytest.skip("This server takes any key.")
    monkeypatch.setenv(PROVIDERS[name].key_variable, "not-a-real-key")
    result = xval.check(SOURCE, [TRUE])
    assert result.claims[0].status == "pending" and "did not accept the API key" in result.notes[-1]
