"""Triggers: their clustering, their table and their plot."""

import sys
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...files import atomic_path
from ..common import figure
from .bank import Bank

TRIGGER = np.dtype(
    [("time", float), ("snr", float), ("phase", float), ("template", np.intp), ("segment", np.intp)]
)
Triggers = NDArray[np.void]

_SEPARATORS = {"": " ", ".txt": " ", ".dat": " ", ".csv": ",", ".tsv": "\t"}
SUFFIXES = ", ".join(filter(None, _SEPARATORS))
_ZOOM_SECONDS = 0.15
_MOST_POINTS = 4000


def _loudest_first(triggers: Triggers) -> Triggers:
    """Ties are broken too, so that the order in which ranks found them does not matter."""
    order: NDArray[np.intp] = np.lexsort((triggers["template"], triggers["time"], -triggers["snr"]))
    return triggers[order]


def thin(triggers: Triggers, window: float) -> Triggers:
    """The loudest in each half window. Parts may be thinned first, and give the same result."""
    triggers = _loudest_first(triggers)
    return triggers[np.unique(triggers["time"] // (window / 2), return_index=True)[1]]


def cluster(triggers: Triggers, window: float) -> Triggers:
    """Drops each trigger that has a louder one within `window` seconds after `thin`."""
    triggers = thin(triggers, window)
    time, snr, kept = triggers["time"], triggers["snr"], np.ones(len(triggers), bool)
    for apart in 1, 2:
        close = time[apart:] - time[:-apart] <= window
        kept[apart:] &= ~(close & (snr[:-apart] >= snr[apart:]))
        kept[:-apart] &= ~(close & (snr[apart:] > snr[:-apart]))
    return triggers.compress(kept)


def check_format(path: Path) -> None:
    """Raises, before any work is done, if `write_triggers` has no format for this name."""
    if path.suffix.lower() not in _SEPARATORS:
        raise ValueError(f"{path}: the name must end in one of {SUFFIXES}")


def write_triggers(path: Path | None, triggers: Triggers, bank: Bank) -> None:
    """Writes the loudest first, to standard output if there is no path."""
    triggers = _loudest_first(triggers)
    formats = {"time": "%.6f", "snr": "%.6f", "phase": "%.6f", "template": "%d"}
    columns = [triggers[name] for name in formats]
    columns += [values[triggers["template"]] for values in bank.columns.values()]
    separator = _SEPARATORS[path.suffix.lower() if path else ""]
    with atomic_path(path) if path else nullcontext(sys.stdout) as file:
        np.savetxt(
            file,
            np.column_stack(columns),
            [*formats.values()] + ["%.10g"] * len(bank.columns),
            separator,
            header=separator.join([*formats, *bank.columns]),
            comments="# " if separator == " " else "",
        )


def loudest(triggers: Triggers) -> np.void | None:
    """The first row of the table, if it has any."""
    return _loudest_first(triggers)[0] if len(triggers) else None


def plot_snr(
    path: Path,
    title: str,
    time: NDArray[np.float64],
    snr: NDArray[np.float32],
    triggers: Triggers,
    threshold: float,
) -> None:
    """Draws one template's SNR with all the triggers, and again around its peak."""
    origin = np.floor(min(time[0], triggers["time"].min(initial=np.inf)))
    peak = time[np.argmax(snr)]
    starts = np.arange(0, len(snr), max(len(snr) // _MOST_POINTS, 1))
    near = np.abs(time - peak) <= _ZOOM_SECONDS
    with figure(path, 8, 6.5) as drawing:
        whole, zoom = drawing.subplots(2)
        envelope = np.maximum.reduceat(snr, starts)
        whole.plot(time[starts] - origin, envelope, linewidth=0.6, label="this template")
        whole.plot(triggers["time"] - origin, triggers["snr"], "o", ms=4, label="triggers")
        whole.axhline(threshold, color="grey", linestyle="--", linewidth=0.8, label="threshold")
        whole.set(xlabel=f"time (s) from {origin:.0f}", ylabel="SNR", ylim=0)
        whole.legend()
        zoom.plot(1e3 * (time[near] - peak), snr[near])
        zoom.set(xlabel=f"time (ms) from {peak:.4f}", ylabel="SNR", ylim=0)
        drawing.suptitle(title)
