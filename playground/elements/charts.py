"""The pieces of Plotly figures: the charts that are read rather than played."""

from html import escape
from typing import Any

Trace = dict[str, Any]
Figure = dict[str, Any]  # Plotly's own class checks every value, which waits until it is shown


def plain(words: str) -> str:
    """Plotly reads a few HTML tags, %{templates} and $LaTeX$ in any text."""
    return escape(words, quote=False).replace("$", "&#36;").replace("%{", "%&#123;")


def figure(traces: list[Trace], x: str = "", y: str = "", **layout: Any) -> Figure:
    # Plotly makes no room for a legend if the chart is still very low when it is first drawn.
    top = 34 if layout.get("legend") is LEGEND_ABOVE else 10
    layout = {"margin": dict.fromkeys("lrb", 10) | {"t": top}, "template": "none", **layout}
    for name, title in (("xaxis", x), ("yaxis", y)):
        layout[name] = {"title": {"text": plain(title)}, "automargin": True, **layout.get(name, {})}
    return {"data": traces, "layout": layout}


def line(x: Any, y: Any, name: str, shade: str, dash: str = "solid", **more: Any) -> Trace:
    style = {"color": shade, "dash": dash, "width": 2.2}
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "name": plain(name),
        "line": style,
        **more,
    }


def dots(x: Any, y: Any, name: str, shade: str, shape: str, size: int = 7) -> Trace:
    style = {"color": shade, "symbol": shape, "size": size}
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": plain(name),
        "marker": style,
    }


LEGEND_ABOVE = {"orientation": "h", "y": 1, "yanchor": "bottom"}
