"""Tables in a text: their cells, headings, caption and notes.

All of it is derived from the text alone, so it holds for files, pasted text and Markdown alike.
"""
