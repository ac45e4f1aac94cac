"""The arithmetic of the dataset, the quality figures and evaluations."""
