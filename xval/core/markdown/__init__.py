"""Reads a draft's stored text, which is Markdown or plain text, as its readers will see it.

A Markdown library gives no offsets within a line, and would take "2*3*4" or an indented paragraph for markup.
So the reading is done here, and whatever is not plainly markup stays text. Start at `reading.py`.
"""
