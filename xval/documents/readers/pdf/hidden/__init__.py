"""Text that a file holds and its page does not show: white, invisible, cut off or painted over.

`suspects` picks it out cheaply from colours and boxes, `ink` draws the page to be sure, and `patches` puts
what is shown instead in its place.
"""
