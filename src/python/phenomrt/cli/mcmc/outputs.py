"""The chain's table, its plots and its summary."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...files import atomic_path
from ..common import figure
from .parameters import PARAMETERS, Space

_MOST_STEPS_DRAWN = 2000
_LEAST_CORRELATION_TIMES = 20
_PERCENTILES = 5, 50, 95


class Chain(NamedTuple):
    """Points by step and walker, and each parameter's autocorrelation time in steps."""

    names: list[str]
    points: NDArray[np.float64]
    log_ratios: NDArray[np.float64]
    correlation: NDArray[np.float64]

    @property
    def burn_in(self) -> int:
        return len(self.points) // 2

    @property
    def samples(self) -> NDArray[np.float64]:
        return self.points[self.burn_in :].reshape(-1, len(self.names))


def write_chain(path: Path, chain: Chain) -> None:
    """A row for each step and walker."""
    step, walker = np.indices(chain.log_ratios.shape)
    table = np.dstack((step, walker, step < chain.burn_in, chain.points, chain.log_ratios))
    header = ",".join(("step", "walker", "burn_in", *chain.names, "log_likelihood_ratio"))
    with atomic_path(path) as draft:
        np.savetxt(draft, np.concatenate(table), "%.12g", ",", header=header, comments="")


def plot_trace(path: Path, chain: Chain, truth: NDArray[np.float64] | None) -> None:
    """Each walker's path, with the burn-in shaded."""
    steps = np.arange(0, len(chain.points), len(chain.points) // _MOST_STEPS_DRAWN + 1)
    series = np.dstack((chain.points, chain.log_ratios))[steps]
    labels = [PARAMETERS[name].label for name in chain.names] + ["log likelihood ratio"]
    with figure(path, 8, 0.6 + 2.6 * len(labels)) as drawing:
        for i, axes in enumerate(drawing.subplots(len(labels), sharex=True)):
            axes.plot(steps, series[..., i], color="C0", linewidth=0.5, alpha=0.35)
            axes.axvspan(0, chain.burn_in, color="0.92", zorder=0)
            axes.set(ylabel=labels[i], xlim=(0, len(chain.points)))
            if truth is not None and i < len(truth):
                axes.axhline(truth[i], color="C1")
        axes.set_xlabel("step (burn-in is shaded)")


def plot_corner(path: Path, chain: Chain, truth: NDArray[np.float64] | None) -> None:
    """The posterior of each parameter and each pair, with its median and 90% interval."""
    import corner

    size = max(5, 2.9 * len(chain.names))
    with figure(path, size, size) as drawing:
        drawing.set_layout_engine("tight", rect=(0, 0.04, 1, 1))
        corner.corner(
            chain.samples,
            bins=30,
            labels=[PARAMETERS[name].label for name in chain.names],
            quantiles=[p / 100 for p in _PERCENTILES],
            truths=truth if len(chain.names) > 1 else None,  # corner 2.3 fails on a single one
            truth_color="C1",
            labelpad=-0.15 if len(chain.names) == 1 else 0,
            smooth=1,
            color="C0",
            plot_datapoints=False,
            quiet=True,
            fig=drawing,
        )
        if truth is not None and len(truth) == 1:
            drawing.axes[0].axvline(truth[0], color="C1")


def summarise(chain: Chain, space: Space, truth: NDArray[np.float64] | None) -> None:
    """Prints the medians and 90% intervals, and what makes them doubtful."""
    low, median, high = np.percentile(chain.samples, _PERCENTILES, axis=0)
    print(
        f"{'':12}{'median':>12}{'5%':>12}{'95%':>12}" + ("" if truth is None else f"{'true':>12}")
    )
    for i, name in enumerate(chain.names):
        values = median[i], low[i], high[i], *([] if truth is None else [truth[i]])
        print(f"{name:12}" + "".join(f"{value:12.6g}" for value in values))
    if "chirp_mass" in chain.names:
        i = chain.names.index("chirp_mass")
        if min(median[i] - space.low[i], space.high[i] - median[i]) < (high[i] - low[i]) / 2:
            print("The chirp mass reaches the end of its range: widen that with --sample.")
    kept = len(chain.points) - chain.burn_in
    if not kept >= _LEAST_CORRELATION_TIMES * max(chain.correlation.max(), 5):
        print("The chain is too short to trust: raise --steps.")
