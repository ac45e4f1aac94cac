"""What to send back to a model whose working cannot be checked."""

from collections.abc import Sequence

from xval.core.ledger.evidence import read_evidence
from xval.core.ledger.formulas import FormulaError, trace
from xval.core.ledger.models import Working
from xval.core.source import Excerpt, Source


def working_problem(working: Working, evidence: Sequence[Excerpt], sources: Sequence[Source]) -> str:
    """Empty unless the formula is malformed or uses numbers from nowhere. A wrong result is no problem here."""
    try:
        trace(working.formula, read_evidence(evidence, sources))
    except FormulaError as error:
        return f'The formula for "{working.figure}" {error}.'
    return ""
