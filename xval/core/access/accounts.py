"""Whose address a sign-in proves, by the claims that each provider puts into its ID token."""

import re
from collections.abc import Mapping, Sequence

from xval.core.access.people import Person, Role, role_of
from xval.core.errors import NotAllowedError

Claims = Mapping[str, object]

_GOOGLE = ("https://accounts.google.com", "accounts.google.com")
_GOOGLES_OWN_DOMAINS = ("@gmail.com", "@googlemail.com")
_ANY_ENTRA_TENANT = re.compile(r"/(?:common|organizations|consumers)/", re.I)
_PERSONAL_MICROSOFT_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad"


def person_of(claims: Claims, lists: Mapping[Role, Sequence[str]], metadata_url: str) -> Person:
    """Raises `NotAllowedError`, which says what whoever runs xval has to change."""
    # An Entra account without a mailbox has only its sign-in name, whose domain its tenant has proved.
    names = ("email", "upn", "preferred_username") if _is_entra_member(claims, metadata_url) else ("email",)
    given = next((str(claims[name]) for name in names if claims.get(name)), "")
    address = given.lower()
    if "@" not in address:
        raise NotAllowedError("The sign-in provider gave no address for this account. Ask whoever runs xval.")
    # The Kelvin sign's lower case is "k", so another mailbox could pass for a listed one.
    if not _is_proved(claims, metadata_url) or given.isascii() != address.isascii():
        raise NotAllowedError(
            "The sign-in provider has not verified {address} for this account. Ask whoever runs xval.",
            address=address,
        )
    if claims.get("iss") in _GOOGLE and not claims.get("hd") and not address.endswith(_GOOGLES_OWN_DOMAINS):
        # A private Google account keeps a work address after its owner has left, so its domain proves nothing.
        lists = {role: [one for one in entries if one.lower() == address] for role, entries in lists.items()}
    if not (role := role_of(address, lists)):
        raise NotAllowedError("{address} is not on the list. Ask whoever runs xval.", address=address)
    return Person(address, str(claims.get("name") or address), role, signed_in=True)


def _is_proved(claims: Claims, metadata_url: str) -> bool:
    """Google and Keycloak always send `email_verified`, and Entra sends `xms_edov` if it is set up to."""
    stated = [claims[name] for name in ("email_verified", "xms_edov") if claims.get(name) is not None]
    if stated:
        return all(str(one).lower() in ("true", "1") for one in stated)
    if "tid" in claims:
        return _is_entra_member(claims, metadata_url)
    # Okta and others say nothing. Their issuer, which the sign-in has checked, is the team's own directory.
    return claims.get("iss") not in _GOOGLE


def _is_entra_member(claims: Claims, metadata_url: str) -> bool:
    """Of the team's own tenant. Any other tenant's admin can give an account whatever address they like."""
    tenant = str(claims.get("tid") or "")
    if tenant in ("", _PERSONAL_MICROSOFT_ACCOUNTS) or _ANY_ENTRA_TENANT.search(metadata_url):
        return False
    vouched_by = str(claims.get("idp") or tenant)  # for a guest, their home directory
    return tenant in vouched_by and str(claims.get("acct", 0)) == "0"
