"""The claims are those that each vendor documents for an ID token of the authorization-code flow."""

import pytest

from xval.core.access.accounts import person_of
from xval.core.access.people import Role
from xval.core.errors import NotAllowedError

LISTS = {Role.EDITOR: ["paper.example", "free@lance.example"], Role.ADMIN: ["desk@paper.example"]}
OURS, THEIRS = "11111111-aaaa-4bbb-8ccc-000000000001", "22222222-aaaa-4bbb-8ccc-000000000002"
ADDRESS = {"email": "Desk@paper.example"}

MEMBER = {"iss": f"https://login.microsoftonline.com/{OURS}/v2.0", "tid": OURS, "ver": "2.0"}
ENTRA = MEMBER | ADDRESS | {"preferred_username": "d123@paper.example"}
GUEST = ENTRA | {"idp": f"https://sts.windows.net/{THEIRS}/", "preferred_username": "desk@paper.example"}
OKTA = ADDRESS | {"iss": "https://paper.okta.com", "ver": 1, "idp": "00o1abcd", "amr": ["pwd"]}
PRIVATE_GOOGLE = ADDRESS | {"iss": "https://accounts.google.com", "email_verified": True}
GOOGLE = PRIVATE_GOOGLE | {"hd": "paper.example"}
KEYCLOAK = ADDRESS | {"iss": "https://id.paper.example/realms/desk", "email_verified": True}


def admit(claims, metadata_url=None):
    return person_of(claims, LISTS, metadata_url or f"{claims['iss']}/.well-known/openid-configuration")


@pytest.mark.parametrize(
    "claims",
    [
        ENTRA,
        ENTRA | {"acct": 0, "idp": f"https://sts.windows.net/{OURS}/"},
        MEMBER | {"preferred_username": "desk@paper.example"},
        GUEST | {"xms_edov": True},
        GUEST | {"xms_edov": "1"},
        OKTA,
        GOOGLE,
        GOOGLE | {"email_verified": "true"},
        PRIVATE_GOOGLE,
        KEYCLOAK,
    ],
)
def test_each_providers_users_sign_in(claims):
    person = admit(claims)
    assert (person.id, person.role, person.signed_in) == ("desk@paper.example", Role.ADMIN, True)


@pytest.mark.parametrize(
    "claims",
    [
        *(
            claims | {"email_verified": no}
            for claims in (ENTRA, OKTA, GOOGLE, KEYCLOAK)
            for no in (False, "false")
        ),
        ENTRA | {"xms_edov": False},
        ENTRA | {"acct": 1},
        ENTRA | {"tid": "9188040d-6c67-4c5b-b112-36a304b66dad"},
        GUEST,
        GUEST | {"idp": "live.com"},
        ADDRESS | {"iss": "accounts.google.com", "hd": "paper.example"},
        KEYCLOAK | {"email": "des\N{KELVIN SIGN}@paper.example"},
    ],
)
def test_an_address_that_nobody_of_ours_vouches_for_is_refused(claims):
    with pytest.raises(NotAllowedError, match="not verified"):
        admit(claims)


@pytest.mark.parametrize("tenant", ["common", "organizations"])
def test_where_any_tenant_may_sign_in_only_a_proved_domain_counts(tenant):
    url = f"https://login.microsoftonline.com/{tenant}/v2.0/.well-known/openid-configuration"
    with pytest.raises(NotAllowedError, match="not verified"):
        admit(ENTRA | {"tid": THEIRS}, url)
    assert admit(ENTRA | {"xms_edov": True}, url).role == Role.ADMIN


@pytest.mark.parametrize("claims", [GUEST | {"xms_edov": True}, OKTA, KEYCLOAK])
def test_a_user_name_is_no_address(claims):
    with pytest.raises(NotAllowedError, match="no address"):
        admit(claims | {"email": None, "preferred_username": "desk@paper.example"})


def test_a_private_google_account_needs_its_own_entry():
    assert admit(GOOGLE | {"email": "night@paper.example"}).role == Role.EDITOR
    assert admit(PRIVATE_GOOGLE | {"email": "free@lance.example"}).role == Role.EDITOR
    with pytest.raises(NotAllowedError, match="not on the list"):
        admit(PRIVATE_GOOGLE | {"email": "night@paper.example"})
