"""A question without a source: two answers, verifiers, a judge and a decision."""
