"""Makes a table of the values that are printed on a drawn chart. `finding` takes the steps in turn.

| Step | Module |
|---|---|
| Which shapes are bars, a line's points or a pie's slices | `plots` |
| The texts around them, and which are an axis's ticks | `labels` |
| The category and the series of each | `categories`, `legends` |
| Its printed value | `values` |
| All of that for one plot | `readings` |
| The rows, and which are unsure | `table` |

No value is ever worked out from a shape. The shape's size only confirms that a printed value is its own.
"""
