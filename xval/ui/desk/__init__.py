"""The desk that Check and Review share: verdict cards, source pane and decision bar, in one component.

Python writes the HTML. The script in the browser only handles keys, selections and scrolling.
"""
