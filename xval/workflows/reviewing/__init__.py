"""People's work on checked claims: the desk, decisions, drafts and the report."""
