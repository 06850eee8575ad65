"""Speed against BLEU, over the beams that each side was run with."""

from pathlib import Path

from matplotlib.figure import Figure

_LINES = {
    "fast": "ctxmt, fast",
    "exact": "ctxmt, exact, beam 4",
    "CTranslate2, int8": "CTranslate2, int8",
    "CTranslate2, float32": "CTranslate2, fp32, beam 4",
}


def draw_search(runs: dict[tuple[str, int], dict], output: Path) -> None:
    """`runs` has the `rate` and `bleu` of each system and beam."""
    figure = Figure((6, 3.5), layout="constrained")
    axes = figure.subplots()
    for (system, label), marker in zip(_LINES.items(), "osD^", strict=True):
        points = {
            beam: (run["rate"], run["bleu"]) for (name, beam), run in sorted(runs.items()) if name == system
        }
        axes.plot(*zip(*points.values(), strict=True), marker=marker, label=label)
        for beam, point in points.items() if len(points) > 1 else ():
            axes.annotate(f"beam {beam}", point, xytext=(5, 4), textcoords="offset points", fontsize=8)
    axes.margins(0.15)
    axes.set(xlabel="sentences a second", ylabel="BLEU", xlim=(0, None))
    axes.legend(frameon=False)
    figure.savefig(output, dpi=150)
