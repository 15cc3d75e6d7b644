"""A detector's frequency-domain data and its PSD, from two tables."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..files import Table, read_table
from .inputs import spellings

_FREQUENCY = tuple(spellings("frequency"))
_DATA_COLUMNS = _FREQUENCY, ("real", "re", "real part"), ("imaginary", "imag", "im", "imag part")
_PSD_COLUMNS = _FREQUENCY, ("psd", "psd 1/Hz")
# Columns with unknown names go by position, but not these.
_POLAR = re.compile("amp|abs|mag|mod|phase|arg|asd", re.IGNORECASE)
# A noise-free signal is far quieter than noise, and a glitch louder, but not by this much.
_POWER_RANGE = 1e-12, 1e12


class Spectra(NamedTuple):
    """Data and their one-sided PSD in the bins from `first_bin`, which are `delta_f` Hz apart."""

    delta_f: float
    first_bin: int
    data: NDArray[np.complex128]
    psd: NDArray[np.float64]

    @property
    def frequencies(self) -> NDArray[np.float64]:
        return np.arange(self.first_bin, self.first_bin + len(self.data)) * self.delta_f


def _read_columns(
    path: Path, columns: tuple[tuple[str, ...], ...]
) -> tuple[Table, NDArray[np.intp], NDArray[np.float64]]:
    """The table, its rows in order of frequency, and the columns in that order."""
    table = read_table(path, [name for names in columns for name in names])
    wanted = ", ".join(names[0] for names in columns)
    found = [table.find(*names) for names in columns]
    places = [place for place in found if place is not None]
    if None in found:
        places = list(range(len(columns)))
        in_order = all(place in (None, i) for i, place in enumerate(found))
        if polar := next(filter(_POLAR.search, table.names), None):
            raise table.error(None, f"{polar!r} is another quantity: the columns must be {wanted}")
        if table.width != len(columns) or not in_order:
            raise table.error(None, f"there must be {len(columns)} columns: {wanted}")
    values = np.array([table.numbers(place) for place in places])
    order = np.argsort(values[0], kind="stable")
    f = values[0, order]
    _require(table, order, np.isfinite(f) & (f >= 0), "the frequency must be finite and at least 0")
    _require(table, order[1:], np.diff(f) > 0, "this frequency is repeated")
    return table, order, values[:, order]


def _require(table: Table, rows: NDArray[np.intp], holds: NDArray[np.bool_], rule: str) -> None:
    if not holds.all():
        raise table.error(int(rows[np.argmin(holds)]), rule)


def _spacing(table: Table, rows: NDArray[np.intp], f: NDArray[np.float64]) -> tuple[float, int]:
    """The step and the first bin. The frequencies may have been rounded in print."""
    if len(f) < 2:
        raise table.error(0, "the data need more than one frequency")
    steps = np.diff(f)
    even = np.abs(steps / np.median(steps) - 1) < 0.4
    _require(table, rows[1:], even, "the frequencies must be evenly spaced, with none missing")
    first = round(f[0] / steps.mean())
    bins = first + np.arange(len(f))
    step = f[-1] / bins[-1]
    whole_seconds = 1 / max(round(1 / step), 1)
    if abs(whole_seconds - step) * bins[-1] < 0.2 * step:
        step = whole_seconds
    on_grid = np.abs(f / step - bins) < 0.2
    _require(table, rows, on_grid, f"the frequency must be a multiple of the step, {step:g} Hz")
    return float(step), first


def read_spectra(data_path: Path, psd_path: Path, f_min: float, f_max: float) -> Spectra:
    """Reads the bins of the data from the one at or below `f_min` up to `f_max`.

    The data have the columns frequency, real and imaginary. The PSD has frequency and PSD, and is
    interpolated if its frequencies are others.
    """
    table, rows, (f, real, imaginary) = _read_columns(data_path, _DATA_COLUMNS)
    psd_table, psd_rows, (psd_f, psd) = _read_columns(psd_path, _PSD_COLUMNS)
    if len(psd) > 1 and psd[-1] == 0:  # as PyCBC leaves it at the Nyquist frequency
        psd_rows, psd_f, psd = psd_rows[:-1], psd_f[:-1], psd[:-1]
    step, first = _spacing(table, rows, f)
    bins = first + np.arange(len(f))
    used = (bins >= max(f_min // step, 1)) & (bins <= f_max / step)
    if not used.any():
        raise ValueError(
            f"{data_path} runs from {f[0]:g} to {f[-1]:g} Hz, outside {f_min:g} to {f_max:g}"
        )
    rows, f, real, imaginary = rows[used], f[used], real[used], imaginary[used]
    _require(table, rows, np.isfinite(real) & np.isfinite(imaginary), "the data must be finite")
    if psd_f[0] > f[0] + step or psd_f[-1] < f[-1] - step:
        raise ValueError(
            f"{psd_path} runs from {psd_f[0]:g} to {psd_f[-1]:g} Hz, and the data from {f[0]:g} to "
            f"{f[-1]:g}: narrow the range with --f-min and --f-max"
        )
    near = slice(
        max(np.searchsorted(psd_f, f[0], "right") - 1, 0), np.searchsorted(psd_f, f[-1]) + 1
    )
    rule = "the PSD must be above 0 from --f-min to --f-max"
    _require(psd_table, psd_rows[near], psd[near] > 0, rule)
    data, psd = real + 1j * imaginary, np.interp(f, psd_f[near], psd[near])
    power = np.mean(2 * step * np.abs(data) ** 2 / psd)
    if not _POWER_RANGE[0] < power < _POWER_RANGE[1]:
        raise ValueError(
            f"{data_path} has {power:.1g} times the power of the noise in {psd_path}: the data "
            "must be in strain per Hz, and the PSD, not an ASD, in strain squared per Hz"
        )
    return Spectra(step, int(bins[used][0]), data, psd)
