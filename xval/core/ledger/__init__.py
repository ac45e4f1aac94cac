"""The ledger: how each figure of a claim follows from the evidence."""
