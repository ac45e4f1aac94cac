"""Writes Word files: comments into the writer's own (`comments.py`), and a new one from a draft (`word.py`)."""
