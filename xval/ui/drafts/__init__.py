"""The parts of the Drafts page."""
