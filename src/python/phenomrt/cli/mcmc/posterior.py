"""The posterior for one detector's data, the search for where to start, and simulated data."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import waveform
from ...likelihood import Detector, DistancePrior, GridData, Likelihood, Marginalisation, Network
from ..spectra import Spectra
from .parameters import Space

# One detector cannot place a source, so this one records h_plus from the direction that is used.
_OVERHEAD = Network([Detector((0, 0, 0), ((0, 0, 0), (0, 0.5, 0), (0, 0, -0.5)))], 0, gmst=0)
_HALF_WINDOW = 0.1
_TRIAL_SNR, _TRIALS = 10, 2048
# A Gaussian that is summed in this many steps per standard deviation is right to 1e-4.
_STEPS_PER_WIDTH = 0.72
_MOST_SHIFTS = 256
_DISTANCES = 1, 20000
_SIMULATED_SNR, _SIMULATED_SECONDS = 20, 4


def simulate(
    model: str, space: Space, f_min: float, f_max: float, rng: np.random.Generator
) -> tuple[Spectra, NDArray[np.float64]]:
    """A signal in Gaussian noise of about Advanced LIGO's shape, and its sampled parameters."""
    truth = space.low + 0.55 * (space.high - space.low)
    for i, name in enumerate(space.names):
        usual = {"chirp_mass": 30, "distance": 1500}.get(name, math.nan)
        truth[i] = usual if space.low[i] < usual < space.high[i] else truth[i]
    step = 1 / _SIMULATED_SECONDS
    first = math.ceil(f_min / step)
    f = np.arange(first, int(f_max / step) + 1) * step
    psd = 1e-47 * (1 + (45 / f) ** 4 + (f / 400) ** 2)
    signal = waveform(model, f, time_shift=_SIMULATED_SECONDS - 1, **space.sources(truth))[0]
    if not space.has_distance:
        signal *= _SIMULATED_SNR / np.sqrt(4 * step * np.sum(np.abs(signal) ** 2 / psd))
    noise = np.sqrt(psd / (4 * step)) * (rng.normal(size=(len(f), 2)) @ np.array([1, 1j]))
    return Spectra(step, first, signal + noise, psd), truth


def _distance_prior(snr: float) -> DistancePrior:
    """Uniform in volume, in steps that resolve the likelihood's peak."""
    count = int(_STEPS_PER_WIDTH * max(snr, _TRIAL_SNR) * math.log(_DISTANCES[1] / _DISTANCES[0]))
    distances = np.geomspace(*_DISTANCES, min(count, 20000))
    return DistancePrior(distances, distances**3)


class Posterior:
    """The log posterior of rows of points, up to a constant. Call `locate` first."""

    def __init__(
        self,
        model: str,
        space: Space,
        spectra: Spectra,
        f_min: float,
        walkers: int,
        options: dict[str, Any],
    ) -> None:
        self.space, self._model, self._walkers = space, model, walkers
        self._spectra, self._duration = spectra, 1 / spectra.delta_f
        # Empty bins above the data bring the samples in time to 2048 a second or more.
        end = spectra.first_bin + len(spectra.data)
        n = 2 ** math.ceil(math.log2(max(end, 2048 * self._duration, 8))) + 1
        self._time_step, self._shifts = self._duration / (n - 1), np.zeros(1)
        padding = spectra.first_bin, n - end
        psd = np.pad(spectra.psd, padding, constant_values=np.inf)
        self._likelihood = Likelihood(
            _OVERHEAD,
            GridData([np.pad(spectra.data, padding)], [psd], spectra.delta_f, f_min),
            max_time_bins=n,
            max_distance_values=40000,
            max_batch=max(_TRIALS, _MOST_SHIFTS * walkers),
            **options,
        )

    def _arguments(self, points: NDArray[np.float64], **changes: Any) -> dict[str, Any]:
        return self.space.sources(points) | {"ra": 0, "dec": 0, "psi": 0} | changes

    def __call__(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        inside = ((points >= self.space.low) & (points <= self.space.high)).all(axis=1)
        values = np.full(len(points), -np.inf)
        rows, shifts = points[inside].repeat(len(self._shifts), 0), self._shifts
        arguments = self._arguments(rows, time_shift=np.resize(shifts, len(rows)), strict=False)
        ratios = self._likelihood.log_ratio(self._model, **arguments).reshape(-1, len(shifts))
        values[inside] = np.logaddexp.reduce(ratios, axis=1) - math.log(len(shifts))
        return values

    def _resolve_time(self, point: NDArray[np.float64], snr: float) -> None:
        """A peak in time that is narrower than the samples' spacing would leave ripples in the
        posterior, so the samples are repeated at shifts that fill the gaps."""
        f = self._spectra.frequencies
        h = waveform(self._model, f, **self.space.sources(point))[0]
        bandwidth = math.sqrt(np.cov(f, aweights=np.abs(h) ** 2 / self._spectra.psd, ddof=0))
        count = math.ceil(_STEPS_PER_WIDTH * self._time_step * 2 * math.pi * bandwidth * snr)
        self._shifts = np.linspace(0, self._time_step, min(max(count, 1), _MOST_SHIFTS), False)

    def _scores(
        self, points: NDArray[np.float64], distances: Any, earliest: float, latest: float
    ) -> Any:
        self._likelihood.marginalise(Marginalisation(phase=True, time=(earliest, latest)))
        return self._likelihood.log_ratio(
            self._model, **self._arguments(points, distance=distances)
        )

    def _trials(self, rng: np.random.Generator) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Valid points, and the distances that give them all the same optimal SNR."""
        points = self.space.draw(max(_TRIALS, 8 * self._walkers), rng)
        arguments = self._arguments(points, distance=1)
        h_h = self._likelihood.evaluate(self._model, strict=False, **arguments).h_h[:, 0]
        if np.count_nonzero(h_h) < self._walkers:
            try:
                self._likelihood.log_ratio(self._model, **arguments)
            except ValueError as error:
                reason = str(error).partition(": ")[2]
                raise ValueError(f"too few sources in these ranges are valid: {reason}") from None
            raise ValueError("too few sources in these ranges have any strain in the band")
        return points[h_h > 0], np.sqrt(h_h[h_h > 0]) / _TRIAL_SNR

    def locate(
        self, time: float | None, rng: np.random.Generator
    ) -> tuple[NDArray[np.float64], float, float]:
        """Sets the prior on time, and returns the walkers' start, that time and a rough SNR."""
        if time is not None and not 0 <= time <= self._duration:
            raise ValueError(f"--time is {time:g}: the data span 0 to {self._duration:g} s")
        half = min(_HALF_WINDOW, self._duration / 4)
        points, distances = self._trials(rng)
        span = (0, self._duration) if time is None else (time - half, time + half)
        order = np.argsort(-self._scores(points, distances, *span))[: self._walkers]
        best = points[order[0]], distances[order[0]]
        # Halving the span finds the time, since the half with the signal has the higher score.
        while span[1] - span[0] > 0.004:
            halves = (span[0], sum(span) / 2), (sum(span) / 2, span[1])
            span = max(halves, key=lambda part: self._scores(*best, *part))
        snr = self._scores(*best, *span) / _TRIAL_SNR + _TRIAL_SNR / 2 + 0.5
        centre = sum(span) / 2 if time is None else time

        self._resolve_time(best[0], snr)
        start = points[order]
        if "distance" in self.space.names:
            i = self.space.names.index("distance")
            likely = distances[order] * _TRIAL_SNR / snr
            start[:, i] += 0.98 * (likely.clip(self.space.low[i], self.space.high[i]) - start[:, i])
        prior = None if self.space.has_distance else _distance_prior(snr)
        self._likelihood.marginalise(Marginalisation(True, prior, (centre - half, centre + half)))
        return start, sum(span) / 2, snr
