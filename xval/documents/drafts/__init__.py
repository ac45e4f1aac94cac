"""Turns a draft in any format into the Markdown that is stored, with its links and notes."""
