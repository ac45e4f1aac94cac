"""Who may see confidential things, as SQL conditions that take `viewer(person)` as parameters."""

from xval.core.people import Person, Role

# Work done from the command line has no owner. It is the admins'.
CASE = """(NOT cases.confidential OR EXISTS (
    SELECT 1 FROM case_viewers v WHERE v.case_id = cases.id AND v.person IN (:person, :unowned)))"""
RUN = "(NOT runs.confidential OR runs.owner IN (:person, :unowned))"
SOURCE = """(NOT sources.confidential OR EXISTS (
    SELECT 1 FROM source_owners o WHERE o.hash = sources.hash AND o.person IN (:person, :unowned)))"""


def viewer(person: Person) -> dict[str, str | None]:
    return {"person": person.id, "unowned": "" if person.role == Role.ADMIN else None}
