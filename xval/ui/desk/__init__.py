"""The desk that Check and Review share: verdicts, evidence, source and decision bar, in one component.

Python writes the HTML. The scripts in `browser/` handle keys, selections, scrolling and what is being typed.
"""
