"""A check from submission to result."""
