"""A chart's values as a table: a row for each category, and a column for each series."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from xval.core.source import LeftOut
from xval.documents.readers import trees
from xval.documents.readers.cell_formats import displayed
from xval.documents.readers.office.package import is_on, tag_of
from xval.documents.readers.office.shape_text import plain_text

Points = dict[int, str]  # by position, since a gap has no point


class Series(NamedTuple):
    name: str
    categories: list[Points]  # a level each, the outermost first
    values: Points


def add_chart(parent: Any, chart: Any) -> None:
    """A chart that stores no values, and only refers to them, is named as left out."""
    title = _title(chart.find("{*}chart/{*}title"))
    tables: dict[str, list[Series]] = {}  # series with the same categories share one
    for series in (*_series(chart), *_newer_series(chart)):
        if series.values:
            tables.setdefault(repr(series.categories), []).append(series)
    category_title, value_titles = _axis_titles(chart)
    for caption in (title, *value_titles):
        trees.add(parent, "p", caption)
    for columns in tables.values():
        levels = columns[0].categories or [{}]
        rows = [[*[""] * (len(levels) - 1), category_title, *(series.name for series in columns)]]
        for position in sorted(set(levels[-1]).union(*(series.values for series in columns))):
            labels = [level.get(position, "") for level in levels]
            rows.append([*labels, *(series.values.get(position, "") for series in columns)])
        trees.add_table(parent, rows)
    if not tables:
        trees.leave_out(parent, LeftOut.CHARTS, title)


def _series(chart: Any) -> Iterator[Series]:
    from_1904 = any(is_on(found.get("val", "1")) for found in chart.iterchildren("{*}date1904"))
    for series in chart.iterfind("{*}chart/{*}plotArea/*/{*}ser"):
        name, categories = _title(series), []
        for holder in series.iterchildren("{*}cat", "{*}xVal"):
            categories = [_points(level, from_1904) for level in reversed(holder.findall(".//{*}lvl"))]
            categories = categories or [_points(holder, from_1904)]
        if len(categories) > 1:
            categories[:-1] = [_repeated(level, categories[-1]) for level in categories[:-1]]
        for holder in series.iterchildren("{*}val", "{*}yVal", "{*}bubbleSize"):
            heading = f"{name} ○" if tag_of(holder) == "bubbleSize" else name
            yield Series(heading, categories, _points(holder, from_1904, _label_format(series)))


def _newer_series(chart: Any) -> Iterator[Series]:
    """Waterfalls, funnels, tree maps and the like keep their data apart from their series."""
    data = {found.get("id"): found for found in chart.iterfind("{*}chartData/{*}data")}
    for series in chart.iter("{*}series"):
        for own in (
            data[used.get("val")] for used in series.iterchildren("{*}dataId") if used.get("val") in data
        ):
            categories = [_points(level, False) for level in reversed(own.findall("{*}strDim/{*}lvl"))]
            for level in own.iterfind("{*}numDim/{*}lvl"):
                yield Series(_title(series), categories, _points(level, False, level.get("formatCode", "")))


def _points(holder: Any, from_1904: bool, number_format: str = "") -> Points:
    number_format = number_format or holder.findtext(".//{*}formatCode") or ""
    points = {}
    for point in holder.iter("{*}pt"):
        text = (point.findtext("{*}v") or point.text or "").strip()
        if tag_of(point.getparent()).startswith("num") or number_format:
            try:
                text = displayed(float(text), point.get("formatCode") or number_format, from_1904)
            except ValueError:
                text = "" if text == "#N/A" else text
        points[int(point.get("idx", 0))] = text
    return points


def _label_format(series: Any) -> str:
    """The figures printed on the chart may have a format of their own."""
    formats = (holder.find("{*}dLbls/{*}numFmt") for holder in (series, series.getparent()))
    own = [found for found in formats if found is not None and not is_on(found.get("sourceLinked"))]
    # On a pie, the format may be meant for shares that the chart works out, and not for the values.
    if not own or any(is_on(shares.get("val", "1")) for shares in own[0].itersiblings("{*}showPercent")):
        return ""
    return str(own[0].get("formatCode", ""))


def _repeated(level: Points, innermost: Points) -> Points:
    """An outer category is stored once, at the first of the categories within it."""
    label = ""
    return {position: (label := level.get(position, label)) for position in sorted({*level, *innermost})}


def _axis_titles(chart: Any) -> tuple[str, list[str]]:
    """The title over the categories, and those of the values, which often give the unit."""
    axes = [
        axis for axis in chart.iterfind("{*}chart/{*}plotArea/*") if tag_of(axis).endswith(("Ax", "axis"))
    ]
    axes.sort(key=lambda axis: tag_of(axis) == "valAx")
    # An axis that counts in millions says so in its title, while the stored values are whole.
    titles = ["" if axis.find("{*}dispUnits") is not None else _title(axis.find("{*}title")) for axis in axes]
    return "".join(titles[:1]), titles[1:]


def _title(holder: Any) -> str:
    text = None if holder is None else holder.find("{*}tx")
    if text is None:
        return ""
    rich = text.find("{*}rich")
    return plain_text(rich) if rich is not None else " ".join(value.text or "" for value in text.iter("{*}v"))
