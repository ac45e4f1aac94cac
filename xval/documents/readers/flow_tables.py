"""Tables of .doc and RTF, whose cells know only their edges and not their columns."""

from bisect import bisect_right
from typing import Any, NamedTuple

from xval.documents.layout import require_short_enough
from xval.documents.readers import trees

_SAME_EDGE = 150  # in twentieths of a point, as all edges are


class CellShape(NamedTuple):
    left: int
    right: int
    joins_above: bool = False
    joins_left: bool = False


Row = list[tuple[CellShape, Any]]


def write_table(holder: Any, rows: list[Row]) -> None:
    if not rows:
        return
    table, edges = trees.add(holder, "table"), _all_edges(rows)
    is_regular = all(len(row) == len(rows[0]) for row in rows) and _are_aligned(rows)
    require_short_enough(len(edges) * len(rows))
    above: dict[int, Any] = {}
    for row in rows:
        line, here = trees.add(table, "tr"), {}
        start = 0 if is_regular else _column(edges, row[0][0].left)
        for _ in range(start):
            trees.add(line, "td")
        last = None
        for shape, cell in row:
            end = start + 1 if is_regular else max(start + 1, _column(edges, shape.right))
            if shape.joins_above and start in above:
                here[start] = _joined(above[start], cell, "rowspan", 1)
            elif shape.joins_left and last is not None:
                _joined(last, cell, "colspan", end - start)
            elif not (shape.joins_above and shape.joins_left):
                cell.tag = "td"
                cell.set("colspan", str(end - start))
                line.append(cell)
                here[start] = last = cell
            start = end
        above = here


def _joined(first: Any, covered: Any, span: str, more: int) -> Any:
    first.set(span, str(int(first.get(span, "1")) + more))
    first.extend(list(covered))
    return first


def _are_aligned(rows: list[Row]) -> bool:
    """Whether each cell mostly stands under the first row's. Edges that were dragged a little do not count."""
    return all(
        2 * (min(shape.right, top.right) - max(shape.left, top.left))
        >= max(top.right - top.left, shape.right - shape.left) + 1
        for row in rows
        for (shape, _), (top, _) in zip(row, rows[0], strict=True)
    )


def _all_edges(rows: list[Row]) -> list[int]:
    edges: list[int] = []
    for edge in sorted({edge for row in rows for shape, _ in row for edge in shape[:2]}):
        if not edges or edge - edges[-1] > _SAME_EDGE:
            edges.append(edge)
    return edges


def _column(edges: list[int], edge: int) -> int:
    return bisect_right(edges, edge) - 1
