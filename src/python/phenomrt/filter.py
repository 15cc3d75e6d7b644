"""The matched filter over a bank of templates, with PyCBC's conventions."""

from operator import index
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .component import Component
from .config import Config
from .dlpack import DEFAULT_STREAM
from .locks import fork_safe_lock
from .request import Sources
from .sources import MODELS, real_array

# The fields of prt_peak.
PEAK = np.dtype(
    [("template", np.intp), ("sample", np.intp), ("time", float), ("snr", float), ("phase", float)]
)
_MOST_PEAKS_PER_CALL = 1 << 20


class FilterResult(NamedTuple):
    """`peaks` has the fields template, sample, time, snr and phase; the rest, a row per template.

    `sigma` is the optimal SNR at the template's distance. `statuses` holds `Status` values.
    """

    peaks: NDArray[np.void]
    sigma: NDArray[np.float64]
    statuses: NDArray[np.int32]
    series: NDArray[np.complex64] | None


def _address(array: NDArray[Any] | None) -> int | None:
    return None if array is None else _core.address_of(array)


class MatchedFilter(Component):
    """Filters segments of data, in steps of `delta_f` Hz, into series of `n_samples`.

    It uses the bins from `f_lower` up to but not including `f_upper` or the Nyquist frequency.
    Templates start at `f_lower`. `max_windows`, `max_kept` and `gpu_group` are those of
    `prt_filter_limits` in C, and the other keywords are those of `Config`.

    `filter` and `filter_kept` take these options:

        threshold    the SNR that a peak must exceed (default 0)
        begin, end   the range of samples to look for peaks in (default: all)
        window       cuts that range into windows of this many samples (default: one window). A
                     window's loudest sample is a peak unless a neighbouring window has a louder one
        series       True also returns the complex SNR series
        strict       False gives a failed template a status and zeros, in place of a `SourceError`
    """

    def __init__(
        self,
        n_samples: int,
        delta_f: float,
        f_lower: float,
        f_upper: float | None = None,
        *,
        max_windows: int = 1024,
        max_kept: int = 0,
        gpu_group: int = 0,
        **options: Any,
    ) -> None:
        if not hasattr(_core, "filter_run"):
            raise RuntimeError("phenomrt was built without FFTW: install that, and then phenomrt")
        if f_upper is not None and not f_upper > f_lower:
            raise ValueError(f"f_upper is {f_upper}: it must be above f_lower, {f_lower}")
        self.n_samples, self.delta_f = index(n_samples), float(delta_f)
        bins = max(self.n_samples // 2, 0) + 1
        config = Config(bins, buffer_rows=0, device_rows=0, **options)
        limits = n_samples, max_windows, max_kept, gpu_group
        self._ctx = _core.Context(config.numbers(), fork_safe_lock(), None, (), limits)
        # The grid has no upper limit, which would take TaylorF2 past its own end.
        _core.set_uniform_grid(self._ctx, delta_f, f_lower, 0, bins)
        self._end = bins if f_upper is None else int(min(f_upper / delta_f, bins))
        self._data, self._psd = np.zeros(bins, complex), np.full(bins, np.inf)

    def set_data(self, data: ArrayLike, psd: ArrayLike) -> None:
        """Copies a segment's Fourier transform and its one-sided PSD, both from 0 Hz.

        They must reach the top of the band. An infinite PSD leaves a bin out.
        """
        for name, given in ("data", data), ("psd", psd):
            step = getattr(given, "delta_f", self.delta_f)  # as PyCBC's series have
            if not np.isclose(step, self.delta_f, rtol=1e-9, atol=0):
                raise ValueError(f"{name} has a delta_f of {step}, and the filter {self.delta_f}")
        spectrum, noise = np.asarray(data), real_array("psd", psd)
        if spectrum.dtype.kind != "c":
            raise TypeError(f"data must be a complex spectrum, not {spectrum.dtype.name}")
        end = min(self._end, self.n_samples // 2)
        for name, array in ("data", spectrum), ("psd", noise):
            if array.ndim != 1 or len(array) < end:
                raise ValueError(
                    f"{name} has the shape {array.shape}: it needs {end} bins from 0 Hz, "
                    "or a lower f_upper"
                )
        with self._ctx.lock:
            self._data[:end], self._psd[:end] = spectrum[:end], noise[:end]
            _core.filter_set_data(self._ctx, _address(self._data), _address(self._psd))

    def filter(self, model: str, /, **arguments: Any) -> FilterResult:
        """Makes templates from `PARAMETERS`, or from `sources=`, and filters the data with each."""
        names = "threshold", "begin", "end", "window", "series", "strict"
        options = {name: arguments.pop(name) for name in names if name in arguments}
        rows = _templates(**arguments)
        return self._run(model, rows, 0, len(rows), **options)

    def keep(
        self, model: str, /, *, first_slot: int = 0, strict: bool = True, **parameters: Any
    ) -> None:
        """Makes templates, and keeps them in the slots from `first_slot` for `filter_kept`."""
        rows = _templates(**parameters)
        _, failure = _core.filter_run(self._ctx, model, _address(rows), len(rows), first_slot)
        if failure and strict:
            raise _core.SourceError(failure)

    def filter_kept(self, count: int, *, first_slot: int = 0, **options: Any) -> FilterResult:
        """`filter` with `count` kept templates."""
        return self._run(MODELS[0], None, first_slot, count, **options)

    def _run(
        self,
        model: str,
        rows: NDArray[np.float64] | None,
        first_slot: int,
        count: int,
        *,
        threshold: float = 0.0,
        begin: int = 0,
        end: int | None = None,
        window: int | None = None,
        series: bool = False,
        strict: bool = True,
    ) -> FilterResult:
        for name, value in ("end", end), ("window", window):
            if value is not None and index(value) < 1:
                raise ValueError(f"{name} is {value}: it must be at least 1, or None")
        rule = threshold, begin, end or 0, window or 0
        most_peaks = self.n_samples // (2 * window) + 1 if window else 1
        step = max(_MOST_PEAKS_PER_CALL // most_peaks, 1)
        sigma, statuses = np.empty(count), np.empty(count, np.int32)
        snr = np.empty((count, self.n_samples), np.complex64) if series else None
        room, peaks = np.empty(min(step, count) * most_peaks, PEAK), bytearray()
        with self._ctx.lock:
            for first in range(0, count or 1, step):
                templates, *arrays = (
                    _address(None if array is None else array[first:])
                    for array in (rows, snr, sigma, statuses)
                )
                part = min(step, count - first), first_slot + first
                output = _address(room), len(room), *arrays
                found, failure = _core.filter_run(self._ctx, model, templates, *part, rule, output)
                if failure and strict:
                    failed = first + np.flatnonzero(statuses[first : first + step])[0]
                    raise _core.SourceError(f"template {failed}:{failure.partition(':')[2]}")
                if first:
                    room["template"][:found] += first
                peaks += room[:found].tobytes()  # NumPy would join them field by field
        return FilterResult(np.frombuffer(peaks, PEAK).copy(), sigma, statuses, snr)


def _templates(sources: Any = None, **parameters: Any) -> NDArray[np.float64]:
    return np.atleast_2d(Sources(sources, parameters, DEFAULT_STREAM).on_host())
