"""Queries for the writer. None of their words is a model's: they are the draft's, a source's, a person's or code's.

`findings.py` picks what to ask, `passages.py` what to quote, `wording.py` words it and `placing.py` finds it in a file.
"""
