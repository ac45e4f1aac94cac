"""How good the models are: quality figures, and evaluations on the golden set."""
