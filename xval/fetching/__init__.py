"""Web pages in: which addresses may be asked, the one function that asks, and what the answer really is."""
