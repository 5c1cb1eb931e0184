"""Draw accuracy against posts per second, from the results of `python -m benchmarks`."""

import argparse
import json
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.part import Row

_OURS, _THEIRS, _UNTRAINED = "#c2410c", "#334155", "#64748b"
_NOTE = (
    "Umbrage was trained on EDOS's training split. The peers were not, and are judged by a general"
    " score of 0.5 or more.\ntoxic-bert's accuracy is measured in int8, and reused for PyTorch."
)


def draw(rows: list[Row], cores: str) -> Figure:
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()
    scored = [row for row in rows if "Macro-F1" in row]
    for row in scored:
        _point(axes, row)
    _lines(axes, [row for row in rows if row not in scored])
    rates, scores = [row["Posts/s"] for row in rows], [row["Macro-F1"] for row in scored]
    axes.set(
        xscale="log",
        xlim=(min(rates) / 2.5, max(rates) * 3),
        ylim=(min(scores) - 0.1, max(scores) + 0.07),
        xlabel=f"Posts a second on {cores} (log scale)",
        ylabel="Macro-F1, sexist or not",
    )
    axes.set_title("Accuracy and speed on EDOS test posts", loc="left", fontweight="bold")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    figure.supxlabel(_NOTE, fontsize=8.5, color=_UNTRAINED)
    return figure


def _point(axes: Axes, row: Row) -> None:
    name, rate, f1 = row["Detector"], row["Posts/s"], row["Macro-F1"]
    colour, weight = (_OURS, "bold") if name == "Umbrage" else (_THEIRS, "normal")
    axes.scatter(rate, f1, s=90, color=colour, zorder=3)
    # The two toxic-berts are level and close, so one's label goes below.
    below = "PyTorch" in name
    axes.annotate(
        f"{name}\n{f1:.2f} at {rate:,.0f}/s",
        (rate, f1),
        (0, -10 if below else 10),
        textcoords="offset points",
        ha="center",
        va="top" if below else "bottom",
        color=colour,
        fontweight=weight,
        bbox={"color": "white", "pad": 1},
    )


def _lines(axes: Axes, rows: list[Row]) -> None:
    for row, style in zip(rows, (":", "--", "-."), strict=True):
        label = f"{row['Detector']}: {row['Posts/s']:,.0f}/s"
        axes.axvline(row["Posts/s"], color=_UNTRAINED, linestyle=style, linewidth=1, label=label)
    title = "Speed only (untrained encoder)"
    axes.legend(title=title, loc="upper left", alignment="left", fontsize=8.5, edgecolor="white")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("-o", "--output", type=Path, required=True)
    options = parser.parse_args()
    part = json.loads(options.results.read_text()).get("peers")
    if part is None:
        parser.error("these results lack a part: run `python -m benchmarks --only peers`")
    on_edos, *_ = part["tables"].values()
    _, cores, _ = part["machine"].split(", ")
    draw(on_edos, cores).savefig(options.output, dpi=130)


if __name__ == "__main__":
    main()
