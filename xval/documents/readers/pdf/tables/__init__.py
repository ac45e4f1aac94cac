"""Finds a page's tables from where its words and rules are.

Words make `phrases`. `grids` and `areas` find the phrases of each table, `columns`, `headings` and `rows`
put them into cells, and `doubts` judges the result. `finding` takes these steps in turn.
"""
