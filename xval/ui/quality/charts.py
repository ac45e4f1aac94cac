"""The Quality page's charts."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from xval.core.measuring.metrics import Confusion, Rate
from xval.core.translation import say
from xval.core.verdicts import Verdict
from xval.ui import frames

_SHARE = {"type": "quantitative", "axis": {"format": "%"}, "scale": {"domain": [0, 1]}, "title": None}


def shares(rates: Mapping[str, Rate]) -> None:
    """A point for each rate, on a line that shows its 95% interval."""
    names = {"field": "name", "type": "nominal", "title": None, "axis": {"labelLimit": 260}}
    layers = [
        {
            "mark": {"type": "rule", "strokeWidth": 3},
            "encoding": {"x": {"field": "low", **_SHARE}, "x2": {"field": "high"}},
        },
        {
            "mark": {"type": "circle", "size": 130, "opacity": 1},
            "encoding": {"x": {"field": "share", **_SHARE}},
        },
    ]
    _draw(rates, {"y": names}, layers, 60 + 36 * len(rates))


def trend(rates: Mapping[str, Rate]) -> None:
    weeks = {
        "field": "name",
        "type": "ordinal",
        "title": say("Week starting"),
        "axis": {"labelAngle": 0, "labelOverlap": True},
    }
    layers = [
        {
            "mark": {"type": "rule", "opacity": 0.5, "strokeWidth": 3},
            "encoding": {"y": {"field": "low", **_SHARE}, "y2": {"field": "high"}},
        },
        {"mark": {"type": "line", "point": True}, "encoding": {"y": {"field": "share", **_SHARE}}},
    ]
    _draw(rates, {"x": weeks}, layers, 190)


def confusion_matrix(confusion: Confusion) -> None:
    counts = (
        pd.Series(confusion)
        .unstack()
        .reindex(index=list(Verdict), columns=list(Verdict))
        .fillna(0)
        .astype(int)
    )
    most = max(confusion.values())

    def shaded(label: Verdict, verdict: Verdict) -> str:
        cases = counts.loc[label, verdict]
        tone = "40 160 80" if label == verdict else "225 60 50"
        shade = (0.1 + 0.35 * cases / most) if cases else 0
        return frames.Html(
            f'<div style="background: rgb({tone} / {shade:.2f}); padding-left: 0.3rem">{cases:,}</div>'
        )

    columns = {verdict.words: [shaded(label, verdict) for label in Verdict] for verdict in Verdict}
    frames.show(
        pd.DataFrame({say("People ↓  Model →"): [label.words for label in Verdict], **columns}, dtype=object)
    )


def _draw(rates: Mapping[str, Rate], axis: dict[str, Any], layers: list[Any], height: int) -> None:
    values = [
        {
            "name": name,
            "share": rate.share,
            "low": rate.interval[0],
            "high": rate.interval[1],
            "words": f"{name}: {rate}",
        }
        for name, rate in rates.items()
    ]
    encoding = axis | {"tooltip": {"field": "words"}, "color": {"value": "#3d7fe0"}}
    st.vega_lite_chart(
        {"layer": [{"data": {"values": values}, "encoding": encoding, "layer": layers}]}, height=height
    )
