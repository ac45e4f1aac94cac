"""Who is acting, and what they may do."""

from dataclasses import dataclass
from enum import IntEnum

from xval.core.errors import NotAllowedError


class Role(IntEnum):
    """Each role can do all that the ones before it can."""

    EDITOR = 1
    EXPERT = 2
    ADMIN = 3


@dataclass(frozen=True)
class Person:
    """`id` is a verified address under sign-in, and otherwise the name that was given."""

    id: str = ""
    name: str = ""
    role: Role = Role.ADMIN

    @classmethod
    def named(cls, name: str) -> "Person":
        name = " ".join(name.split())
        return cls(name.casefold(), name)

    def require(self, role: Role, action: str) -> None:
        if self.role < role:
            raise NotAllowedError(f"Only an {role.name.lower()} can {action}.")

    def require_name(self) -> None:
        if not self.id:
            raise NotAllowedError("Nothing was saved. Enter your name at the top of the page first.")
