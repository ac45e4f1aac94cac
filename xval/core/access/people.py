"""Who is acting, and what they may do."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from xval.core.errors import NotAllowedError
from xval.core.translation import say


class Role(IntEnum):
    """Each role can do all that the ones before it can."""

    EDITOR = 1
    EXPERT = 2
    ADMIN = 3

    @property
    def words(self) -> str:
        return {Role.EDITOR: say("editor"), Role.EXPERT: say("expert"), Role.ADMIN: say("admin")}[self]


@dataclass(frozen=True)
class Person:
    """`id` is a verified address under sign-in, and otherwise the name that was given."""

    id: str = ""
    name: str = ""
    role: Role = Role.EDITOR
    signed_in: bool = False

    @classmethod
    def named(cls, name: str, role: Role = Role.EDITOR) -> "Person":
        name = " ".join(name.split())
        return cls(name.casefold(), name, role)

    @classmethod
    def at_the_computer(cls, name: str) -> "Person":
        """Without sign-in, and in a command, a name proves nothing and the database is theirs to read."""
        return cls.named(name, Role.ADMIN)

    @property
    def is_expert(self) -> bool:
        return self.role >= Role.EXPERT

    def require(self, role: Role, refusal: str) -> None:
        if self.role < role:
            raise NotAllowedError(refusal)

    def require_name(self) -> None:
        if not self.id:
            raise NotAllowedError("Enter your name first. Nothing was saved.")


def role_of(address: str, lists: Mapping[Role, Sequence[str]]) -> Role | None:
    """The highest role whose list holds the address or its exact domain. None for a stranger."""
    address = address.lower()
    user, _, domain = address.rpartition("@")
    names = {address, domain, f"@{domain}"} if user and domain else set()
    return max(
        (role for role, entries in lists.items() if names & {entry.lower() for entry in entries}),
        default=None,
    )
