"""The segments to filter: the one of a data and a PSD file, or those cut from a strain file."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..spectra import read_spectra

Spectrum = tuple[NDArray[np.complex128], NDArray[np.float64]]

# All in seconds.
_WELCH = 4  # each average of the PSD; the inverse PSD's response is cut to this length too
_FADE = 1
_MARGIN = _WELCH // 2 + 2 * _FADE  # with room for a ringdown
_SHORTEST_STRETCH = 4 * _WELCH
_USUAL_SEGMENT = 256


class Segment(NamedTuple):
    """Its start, the times from there to search, and what makes its data and PSD from 0 Hz."""

    start: float
    begin: float
    end: float
    spectrum: Callable[[], Spectrum]


class Plan(NamedTuple):
    """Segments of one length, the band that they cover, and what the user should know of them."""

    duration: float
    f_min: float
    f_max: float
    segments: list[Segment]
    warnings: list[str]


def power_of_two(at_least: float) -> int:
    """The first that is not below a number, give or take its rounding."""
    return 1 << max(math.ceil(math.log2(at_least) - 1e-9), 0)


def plan_spectra(
    data: Path, psd: Path, start: float, f_min: float, f_max: float, longest: float
) -> Plan:
    """The data are taken as periodic, so every time in them is searched."""
    s = read_spectra(data, psd, f_min, f_max)
    duration, f, warnings = 1 / s.delta_f, s.frequencies, []
    if longest > duration:
        warnings.append(
            f"the longest template lasts up to {longest:.3g} s, and wraps around the data's "
            f"{duration:g} s"
        )
    before = s.first_bin, 0
    spectrum = np.pad(s.data, before), np.pad(s.psd, before, constant_values=np.inf)
    segment = Segment(start, 0, duration, lambda: spectrum)
    return Plan(duration, f_min, min(f_max, f[-1] + s.delta_f / 2), [segment], warnings)


def _read_gwosc(path: Path) -> tuple[NDArray[np.float64], float, int]:
    import h5py

    with h5py.File(path) as file:
        dataset = file.get("strain/Strain")
        if not isinstance(dataset, h5py.Dataset) or {"Xstart", "Xspacing"} - set(dataset.attrs):
            raise ValueError(
                f"{path} is not a GWOSC file: it has no strain/Strain with an Xstart and Xspacing"
            )
        if dataset.ndim != 1 or dataset.dtype.kind != "f":
            raise ValueError(f"{path}: strain/Strain must be one series of real numbers")
        spacing, start = float(dataset.attrs["Xspacing"]), float(dataset.attrs["Xstart"])
        if not 0 < spacing < 1 or abs(round(1 / spacing) * spacing - 1) > 1e-12:
            raise ValueError(f"{path}: Xspacing is {spacing}: it must divide a second")
        return dataset[()].astype(float, copy=False), start, round(1 / spacing)


def _stretches(strain: NDArray[np.float64], rate: int) -> NDArray[np.intp]:
    """The first and last samples plus one of each run between gaps, which are NaN or zeros."""

    def runs(mask: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)

    present = np.isfinite(strain)
    zeros = runs(strain == 0)
    for first, end in zeros[np.diff(zeros)[:, 0] >= _WELCH * rate]:
        present[first:end] = False
    return runs(present)


def _truncated_psd(
    strain: NDArray[np.float64], rate: int, duration: int, band: tuple[float, float]
) -> NDArray[np.float64]:
    """A median PSD on the segment's bins, smoothed so that its lines ring for only a short time."""
    from scipy import signal

    f, psd = signal.welch(strain, rate, "hann", _WELCH * rate, average="median")
    # Holding the ends of the band leaves no edge to ring.
    psd = np.interp(np.clip(np.fft.rfftfreq(duration * rate, 1 / rate), *band), f, psd)
    response = np.fft.irfft(psd**-0.5, duration * rate)
    half = _WELCH * rate // 2
    lag = np.minimum(np.arange(len(response)), np.arange(len(response), 0, -1))
    response *= np.where(lag < half, np.cos(np.pi / 2 * lag / half) ** 2, 0)
    return np.asarray(np.abs(np.fft.rfft(response)) ** -2)


def _condition(
    stretch: NDArray[np.float64], offset: int, rate: int, duration: int, band: tuple[float, float]
) -> Spectrum:
    """The segment from `offset` seconds, with zeros where it reaches past the stretch."""
    from scipy import signal

    first = max(offset, 0) * rate
    part = stretch[first : (offset + duration) * rate]
    high_pass = signal.butter(8, 0.7 * band[0], "highpass", fs=rate, output="sos")
    # The last segment may hold few data, so its PSD comes from further back.
    for_psd = stretch[max(first + len(part) - duration * rate, 0) : first + len(part)]
    for_psd = signal.sosfiltfilt(high_pass, for_psd, padlen=rate)
    part = for_psd[len(for_psd) - len(part) :]
    series = np.zeros(duration * rate)
    fade = signal.windows.tukey(len(part), 2 * _FADE * rate / len(part))
    series[first - offset * rate :][: len(part)] = part * fade
    return np.fft.rfft(series) / rate, _truncated_psd(for_psd, rate, duration, band)


def plan_strain(path: Path, f_min: float, f_max: float, longest: float) -> Plan:
    """Overlapping segments, in which each time that has data is searched once."""
    strain, start, rate = _read_gwosc(path)
    band = f_min, min(f_max, rate / 2)
    if f_min >= band[1]:
        raise ValueError(f"{path} reaches {rate / 2:g} Hz, and --f-min is {f_min:g}")
    stretches = _stretches(strain, rate)
    lengths = np.diff(stretches)[:, 0] / rate
    usable = lengths >= _SHORTEST_STRETCH
    if not usable.any():
        raise ValueError(f"{path} has no {_SHORTEST_STRETCH} s without a gap, which a PSD needs")
    warnings = [
        f"the {length:g} s from {start + first / rate:.1f} are too short for a PSD: not searched"
        for (first, _), length in zip(stretches[~usable], lengths[~usable], strict=True)
    ]
    lead = math.ceil(longest) + _MARGIN
    overlap = lead + _MARGIN
    duration = power_of_two(min(max(2 * overlap, _USUAL_SEGMENT), lengths.max() + overlap))
    segments = [
        Segment(
            start + first / rate + at - lead,
            lead,
            lead + min(duration - overlap, length - at),
            partial(_condition, strain[first:end], at - lead, rate, duration, band),
        )
        for (first, end), length in zip(stretches[usable], lengths[usable], strict=True)
        for at in range(0, math.ceil(length), duration - overlap)
    ]
    return Plan(duration, *band, segments, warnings)
