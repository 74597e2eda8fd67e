"""Draws each model's rows and time against PICT's."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Point:
    pict_seconds: float
    seconds: float
    rows_ratio: float
    best_known_ratio: float


def draw(series: dict[str, list[Point]], path: Path) -> None:
    # Imported late: the benchmark starts outside the environment that has it.
    import matplotlib.pyplot as plt  # type: ignore[import-not-found, unused-ignore]

    figure, (rows, times) = plt.subplots(1, 2, figsize=(10, 4.2), layout="constrained")
    for (label, points), colour in zip(
        series.items(), ["#0072b2", "#d55e00"], strict=False
    ):
        shares = [100 * (rank + 1) / len(points) for rank in range(len(points))]
        ratios = sorted(point.rows_ratio for point in points)
        rows.plot(shares, ratios, ".-", color=colour, label=f"Casewise, {label}")
        ratios = sorted(point.best_known_ratio for point in points)
        rows.plot(shares, ratios, ":", color=colour, label=f"Best published, {label}")
        pict_seconds = [point.pict_seconds for point in points]
        seconds = [point.seconds for point in points]
        times.loglog(
            pict_seconds, seconds, "o", color=colour, ms=4, alpha=0.7, label=label
        )

    rows.axhline(1, color="grey", linewidth=1, label="PICT")
    rows.set(title="Rows at normal effort", ylabel="Rows / PICT's rows")
    rows.set(xlabel="Models, sorted by that ratio (%)")
    rows.legend(loc="lower right", frameon=False)
    times.axline((0.01, 0.01), (1, 1), color="grey", linewidth=1, label="equal time")
    times.set(title="Time at normal effort", xlabel="PICT (s)", ylabel="Casewise (s)")
    times.legend(loc="upper left", frameon=False)
    with plt.rc_context({"svg.fonttype": "none", "svg.hashsalt": "casewise"}):
        figure.savefig(path, metadata={"Date": None})
