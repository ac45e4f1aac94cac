"""Applies the `viewers` that the index holds for versions and cases."""

from xval.core.access.people import Person, Role


def visible(table: str) -> str:
    """An SQL condition that takes `viewer(person)` as parameters."""
    listed = f"SELECT 1 FROM json_each({table}.viewers) WHERE value IN (:person, :unowned)"
    return f"({table}.viewers IS NULL OR EXISTS ({listed}))"


def viewer(person: Person) -> dict[str, str | None]:
    """Work that a command did without a name is the admins'."""
    return {"person": person.id or None, "unowned": "" if person.role == Role.ADMIN else None}
