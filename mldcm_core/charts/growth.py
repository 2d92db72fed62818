"""Charts of how a class grows."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from mldcm_core.charts import style
from mldcm_core.charts.style import BLUE, GREY, ORANGE, SERIES, Spec
from mldcm_core.results.between_groups import MEASURES, direction
from mldcm_core.results.intervals import FALLING, RISING
from mldcm_core.results.records import with_when

TREND_MARKS = {RISING: (BLUE, "triangle-right"), FALLING: (ORANGE, "triangle-left")}
SIDES = {1: RISING, -1: FALLING}
SHARE_AXIS = {**style.PERCENT_AXIS, "title": style.title("Share of students")}
MOST_ROOMY_SKILLS = 8
GAP_TITLES = dict(zip(MEASURES, ("At the start", "At the end", "In growth"), strict=True))


def share_chart(rates: pd.DataFrame) -> go.Figure:
    """One skill's rows of the cohort table."""
    when = _when(rates)
    xaxis, line = style.time_axis(when), _share_line(rates, SERIES[0])
    if when.nunique() == 1:
        line["error_y"] = _whiskers(rates["rate"], rates["rate_low"], rates["rate_high"], BLUE)
    band = style.band(when, rates["rate_low"], rates["rate_high"], BLUE, 0.2)
    return style.figure([band, line], 200, xaxis, SHARE_AXIS)


def comparison_chart(rates: pd.DataFrame) -> go.Figure:
    """One skill's cohort rows for several parts of the roster."""
    traces = []
    for (part, rows), look in zip(rates.groupby("part", sort=False), SERIES, strict=False):
        traces.append(style.band(_when(rows), rows["rate_low"], rows["rate_high"], look[0], 0.08))
        traces.append({**_share_line(rows, look), "name": style.plain(part, 24)})
    return style.figure(traces, 320, style.time_axis(_when(rates)), SHARE_AXIS, legend=style.LEGEND)


def change_chart(table: pd.DataFrame, names: str, column: str, unit: str) -> go.Figure:
    """Changes in a share, in percentage points with their intervals and a word for each."""
    table = table.reset_index(drop=True)
    mean, low, high = (100 * table[f"{column}{end}"] for end in ("", "_low", "_high"))
    digits = _decimals(high - low)
    traces = []
    for trend, rows in table.groupby("trend").groups.items():
        texts = (
            f"<b>{style.wrapped(table[names][row])}</b><br>{mean[row]:+.{digits}f} {unit} "
            f"(likely {low[row]:+.{digits}f} to {high[row]:+.{digits}f})"
            for row in rows
        )
        traces.append(_ranges(mean[rows], low[rows], high[rows], trend) | style.tooltips(texts))
    words = [
        trend if np.isnan(value) else f"<b>{value:+z.{digits}f}</b>  {trend}"
        for value, trend in zip(mean, table["trend"], strict=True)
    ]
    beside = {"xref": "paper", "x": 1.01, "xanchor": "left", "showarrow": False}
    notes = [{"text": text, "y": row, **beside} for row, text in enumerate(words)]
    margin = {"l": 4, "r": 150, "t": 4, "b": 4}
    return _rows(traces, table[names], f"Change in {unit}", annotations=notes, margin=margin)


def gaps_chart(differences: pd.DataFrame, names: str) -> go.Figure:
    """Rows of the group differences, with a panel for each measure, all on one scale."""
    table = differences.reset_index(drop=True)
    reach = 105 * max(table.filter(regex="_(low|high)$").abs().max().max(), 0.05)
    traces, axes = [], {}
    for panel, (measure, title) in enumerate(GAP_TITLES.items()):
        mean, low, high = (100 * table[f"{measure}{end}"] for end in ("", "_low", "_high"))
        axis = f"{panel + 1}".removeprefix("1")
        axes[f"xaxis{axis}"] = {
            "title": {**style.title(f"<b>{title}</b>"), "font": {"size": 13}},
            "domain": [panel * 0.345, panel * 0.345 + 0.31],
            "range": [-reach, reach],
            "tickformat": "+~f",
            "labelalias": {"+0": "0"},
            "nticks": 6,
            "zeroline": True,
            "zerolinecolor": GREY,
            "side": "top",
            "fixedrange": True,
        }
        for side, rows in table.groupby(direction(table, measure)[mean.notna()]).groups.items():
            texts = (
                f"<b>{style.wrapped(table[names][row])}</b><br>{title}: {mean[row]:+z.0f} points "
                f"(likely {low[row]:+z.0f} to {high[row]:+z.0f})"
                for row in rows
            )
            figures = mean[rows].map("{:+z.0f}".format).str.replace("-", "−").replace("+0", "0")
            traces.append(
                {
                    **_ranges(mean[rows], low[rows], high[rows], SIDES.get(side, "")),
                    "xaxis": f"x{axis}",
                    "mode": "markers+text",
                    "text": figures,
                    "textposition": "top center",
                    **style.tooltips(texts),
                }
            )
    yaxis = {**style.rows_axis(table[names]), "range": [len(table) - 0.5, -0.75]}
    return style.figure(traces, 80 + 44 * len(table), axes.pop("xaxis"), yaxis, **axes)


def spread_chart(spread: pd.DataFrame, unit: str) -> go.Figure:
    points = 100 * spread.drop(columns="skill")
    boxes = {
        "type": "box",
        "orientation": "h",
        "y": list(range(len(spread))),
        "lowerfence": points["p10"],
        "q1": points["p25"],
        "median": points["p50"],
        "q3": points["p75"],
        "upperfence": points["p90"],
        "line": {"color": BLUE, "width": 1.5},
        "fillcolor": style.faded(BLUE, 0.2),
        "width": 0.5,
        "hoverinfo": "skip",
    }
    return _rows([boxes], spread["skill"], f"Change in a student's chance of mastery, in {unit}")


def links_chart(links: pd.DataFrame, skills: list[str]) -> go.Figure:
    """Correlations between skills. Those that might be zero are grey, with a question mark."""
    down, across = ([skill for skill in skills if skill in set(links[side])] for side in "ab")
    y, x = pd.Index(down).get_indexer(links["a"]), pd.Index(across).get_indexer(links["b"])
    shade = np.full((len(down), len(across)), np.nan)
    shade[y, x] = links["mean"].where(links["clear"], 0)
    shades = [style.faded(ORANGE, 0.6), style.faded(GREY, 0.12), style.faded(BLUE, 0.6)]
    cells = {
        "type": "heatmap",
        "z": shade,
        "colorscale": list(zip((0, 0.5, 1), shades, strict=True)),
        "zmin": -1,
        "zmax": 1,
        "showscale": False,
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    roomy = len(across) <= MOST_ROOMY_SKILLS
    # A heatmap's own text ignores the page behind a translucent cell, and vanishes in the dark.
    numbers = {
        "x": x,
        "y": y,
        "mode": "text",
        "text": links["mean"].map(f"{{:.{2 if roomy else 1}f}}".format).where(links["clear"], "?"),
        "textfont": {"size": 14 if roomy else 11},
        **style.tooltips(
            f"{style.wrapped(link.a)}<br>{style.wrapped(link.b)}<br>"
            f"<b>{link.mean:+.2f}</b> (likely {link.low:+.2f} to {link.high:+.2f})"
            for link in links.itertuples()
        ),
    }
    xaxis = {**style.rows_axis(across), "range": [-0.5, len(across) - 0.5], "side": "top"}
    yaxis = {**style.rows_axis(down), "showgrid": False}
    height = 60 + 52 * len(down) if roomy else 160 + 24 * len(down)
    return style.figure([cells, numbers], height, xaxis, yaxis)


def _decimals(widths: pd.Series) -> int:
    """Enough decimal places to tell the ends of a typical interval apart."""
    typical = widths[widths > 0].median() if (widths > 0).any() else 10
    return int(np.clip(np.ceil(-np.log10(typical / 4)), 0, 6))


def _when(rates: pd.DataFrame) -> pd.Series:
    return with_when(rates)["when"]


def _share_line(rates: pd.DataFrame, look: tuple[str, str, str]) -> Spec:
    colour, symbol, dash = look
    texts = (
        f"<b>{style.plain(row.assessment)}</b><br>{row.rate:.0%} had mastered it "
        f"(likely {row.rate_low:.0%} to {row.rate_high:.0%})"
        for row in rates.itertuples()
    )
    return {
        "x": _when(rates),
        "y": rates["rate"],
        "mode": "lines+markers",
        "line": {"color": colour, "dash": dash, "width": 2.5},
        "marker": {"symbol": symbol, "size": 8},
        **style.tooltips(texts),
    }


def _ranges(mean: pd.Series, low: pd.Series, high: pd.Series, trend: str) -> Spec:
    """A mark and its interval on each of the rows that index `mean`."""
    colour, symbol = TREND_MARKS.get(trend, (GREY, "circle"))
    return {
        "x": mean,
        "y": list(mean.index),
        "mode": "markers",
        "marker": {"color": colour, "symbol": symbol, "size": 12},
        "error_x": _whiskers(mean, low, high, colour),
    }


def _whiskers(mean: pd.Series, low: pd.Series, high: pd.Series, colour: str) -> Spec:
    look = {"color": style.faded(colour, 0.55), "thickness": 4, "width": 0}
    return {"array": high - mean, "arrayminus": mean - low, **look}


def _rows(traces: list[Spec], names: pd.Series, axis_title: str, **layout: object) -> go.Figure:
    xaxis = {
        "title": style.title(axis_title),
        "rangemode": "tozero",
        "zeroline": True,
        "zerolinecolor": GREY,
        "side": "top",
    }
    height = 60 + style.ROW_HEIGHT * max(len(names), 2)
    return style.figure(traces, height, xaxis, style.rows_axis(names), **layout)
