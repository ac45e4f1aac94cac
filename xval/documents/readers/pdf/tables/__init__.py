"""Finds a page's tables from where its words and rules are. `finding` takes the steps in turn.

| Step | Modules |
|---|---|
| Words make phrases, whole cells and bands | `phrases`, `figures`, `order` |
| Which bands are a table | `grids` if it is ruled, else `zones`, `areas` and `surroundings` |
| Its columns | `columns`, `borders` |
| Its headings | `head`, `headings`, `sideways` |
| Its rows | `rows`, `wrapping`, `labels` |
| Whether it is a table, and which rows are unsure | `doubts` |
| Its caption, and its part on the next page | `captions`, `continuing` |
"""
