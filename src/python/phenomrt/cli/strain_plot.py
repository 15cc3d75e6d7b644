"""The plot of a waveform's amplitude, phase and time series."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import duration_bound, end_frequency, waveform
from ..sources import traits_of
from .common import figure
from .strain_files import Waveforms

_MOST_SOURCES = 4
_MOST_BINS = 1 << 21
_CYCLES_SHOWN = 25


def _resolved(
    model: str, source: dict[str, Any], f_low: float, f_high: float
) -> tuple[NDArray[np.float64], NDArray[Any]]:
    """h_plus in steps fine enough to unwrap its phase, from higher up if they are too many."""
    default_f_ref = 0 if traits_of(model).f_ref_optional else f_low
    source = source | {"f_ref": source.get("f_ref") or default_f_ref}
    end = end_frequency(model, **source)
    f_high = end if f_low < end < f_high else f_high
    while True:
        span = 2.5 * (duration_bound(f_low, **source) + abs(source.get("time_shift", 0)))
        span = max(span, 256 / (f_high - f_low))
        if span * f_high <= _MOST_BINS or 1.2 * f_low >= f_high:
            break
        f_low *= 1.1
    f = np.linspace(0, f_high, min(int(span * f_high), _MOST_BINS))
    strain = np.zeros(len(f), complex)
    strain[f >= f_low] = waveform(model, f[f >= f_low], cross=False, **source)[0]
    return f, strain


def _time_series(
    f: NDArray[np.float64], strain: NDArray[Any]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The last cycles. The band's ends are tapered, or they would ring."""
    f_low, step = f[np.flatnonzero(strain)[0]], f[1]
    edge = np.clip(np.minimum((f / f_low - 1) / 0.15, (1 - f / f[-1]) / 0.1), 0, 1)
    n = 8 * len(f)
    series = np.roll(np.fft.irfft(strain * np.sin(np.pi / 2 * edge) ** 2, n), n // 2) * n * step
    t = (np.arange(n) - n // 2) / (n * step)
    loud = np.flatnonzero(np.abs(series) > 0.02 * np.abs(series).max())
    crossings = loud[0] + np.flatnonzero(np.diff(np.signbit(series[loud[0] : loud[-1]])))
    first = crossings[-2 * _CYCLES_SHOWN] if len(crossings) > 2 * _CYCLES_SHOWN else loud[0]
    shown = slice(first, loud[-1] + (loud[-1] - first) // 10 + 1)
    return t[shown], series[shown]


def check_plottable(f: NDArray[np.float64]) -> None:
    """Raises, before any work is done, if these frequencies span no band."""
    if len(np.unique(f[f > 0])) < 2:
        raise ValueError("a plot needs at least two different frequencies above 0 Hz")


def plot_waveforms(path: Path, w: Waveforms) -> None:
    """Draws the first few sources."""
    order = np.argsort(w.frequency)
    order = order[w.frequency[order] > 0]
    f = w.frequency[order]
    plus, cross = np.atleast_2d(w.h_plus, w.h_cross)
    with figure(path, 8, 9) as drawing:
        amplitude, phase, time = drawing.subplots(3)
        for row in np.flatnonzero(plus.any(axis=1))[:_MOST_SOURCES]:
            source = {k: float(v[row] if np.ndim(v) else v) for k, v in w.parameters.items()}
            label = rf"{source['mass1']:g} + {source['mass2']:g} $M_\odot$"
            (line,) = amplitude.plot(f, np.abs(plus[row, order]), label=label)
            colour = line.get_color()
            amplitude.plot(f, np.abs(cross[row, order]), "--", color=colour)
            fine, strain = _resolved(w.model, source, f[0], f[-1])
            filled = strain != 0
            if filled.sum() > 1:
                phase.plot(fine[filled], np.unwrap(np.angle(strain[filled])), color=colour)
                time.plot(*_time_series(fine, strain), color=colour, linewidth=1)
        hertz = {"xscale": "log", "xlabel": "frequency (Hz)"}
        amplitude.set(**hertz, ylabel=r"$|\tilde h_+|$ and, dashed, $|\tilde h_\times|$ (1/Hz)")
        if amplitude.lines:
            amplitude.set_yscale("log", nonpositive="mask")
            low, high = amplitude.get_ylim()
            amplitude.set_ylim(
                max(low, 1e-5 * np.abs(plus).max()), min(high, 2 * np.abs(plus).max())
            )
            amplitude.legend()
        phase.set(**hertz, xlim=amplitude.get_xlim(), ylabel=r"phase of $\tilde h_+$ (rad)")
        time.set(xlabel="time (s)", ylabel="$h_+$, last cycles in the band")
        drawing.suptitle(w.model)
