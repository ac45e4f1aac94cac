"""Keeps hidden in format 2 what format 1 hid.

Format 1 had one case for open and confidential work alike, and hid it from all but its listed viewers. In format 2,
whoever sees a check sees the whole history of its cases.
"""

from sqlite_utils import Database

_SHUT_OUT = """SELECT DISTINCT case_id, owner FROM old_cases JOIN old_claims ON case_id = old_cases.id
               JOIN old_runs ON old_runs.id = run_id WHERE old_cases.confidential
               AND owner NOT IN (SELECT person FROM old_case_viewers WHERE case_id = old_cases.id)"""
_COPIED = (
    "wording_key, claim, context, source_hashes, high_risk, confidential, example, mask_terms, spot_check"
)


def separate_cases(db: Database) -> dict[int, int]:
    """Those who had checked a case before a colleague's mark shut them out get one of their own.

    It takes the decisions of people who were not viewers, which were all made before the mark.
    Returns the new cases by the ids of the old.
    """
    twins: dict[int, int] = {}
    for case_id, owner in db.execute(_SHUT_OUT).fetchall():
        if case_id not in twins:
            sql = f"""INSERT INTO old_cases (key, {_COPIED})
                      SELECT key || ' again', {_COPIED} FROM old_cases WHERE id = ?"""
            twins[case_id] = db.execute(sql, [case_id]).lastrowid or 0
        values = {"case": case_id, "twin": twins[case_id], "owner": owner}
        db.execute("INSERT INTO old_case_viewers VALUES (:twin, :owner)", values)
        db.execute(
            """UPDATE old_claims SET case_id = :twin
               WHERE case_id = :case AND run_id IN (SELECT id FROM old_runs WHERE owner = :owner)""",
            values,
        )
        # A viewer without a name stood for every admin.
        db.execute(
            """UPDATE old_decisions SET case_id = :twin WHERE case_id = :case AND NOT imported
               AND (person = :owner OR NOT EXISTS (SELECT 1 FROM old_case_viewers v
                    WHERE v.case_id = :case AND v.person IN (old_decisions.person, '')))""",
            values,
        )
    return twins


def hidden_runs(db: Database) -> set[int]:
    """The confidential ones, and those that hold a confidential case."""
    sql = """SELECT id FROM old_runs WHERE confidential UNION
             SELECT run_id FROM old_claims JOIN old_cases ON old_cases.id = case_id WHERE confidential"""
    return {row[0] for row in db.execute(sql)}
