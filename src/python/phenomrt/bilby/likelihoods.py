"""bilby's four likelihoods, with bilby's set-up and post-processing, evaluated in C."""

import functools
import inspect
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
from bilby.gw import likelihood as stock
from numpy.typing import NDArray

from .._core import SourceError, bilby_log_ratio
from ..lal_options import not_implemented
from ..likelihood_data import Data
from . import weights
from .evaluator import Evaluator, unwrapped


class _InC:
    """What the four classes share. It comes before bilby's class among their bases."""

    _form: ClassVar[str]  # how the names of the form's source models end
    _watched: ClassVar[tuple[str, ...]]  # the attributes that hold the form's weights
    _data: ClassVar[Callable[[Any], Data]]
    _single: Evaluator | None = None
    _batched: tuple[dict[str, Any], Evaluator] | None = None
    parameters: dict[str, Any]
    noise_log_likelihood: Callable[[], float]

    def _refuse_options(self, options: Mapping[str, Any]) -> None:
        if options.get("calibration_marginalization"):
            raise not_implemented("calibration_marginalization", True)
        if not options.get("linear_interpolation", True):
            raise not_implemented("linear_interpolation", False)
        # bilby itself turns it off where time is not that at the Earth's centre.
        geocentric = "geocent" in options.get("time_reference", "geocent")
        if self._form and geocentric and options.get("time_marginalization"):
            raise not_implemented("time_marginalization (but on the full grid)", True)

    def _new_evaluator(self, **options: Any) -> Evaluator:
        interpolates = getattr(self, "linear_interpolation", True)
        self._refuse_options(vars(self) | {"linear_interpolation": interpolates})
        return Evaluator(self, **options)

    def _evaluator(self) -> Evaluator:
        if self._single is None or not self._single.is_current:
            self._single = self._new_evaluator(backend="cpu")
        return self._single

    def refresh(self) -> None:
        """Copies the data and weights again. Call it after editing an array of them in place."""
        self._single = self._batched = None

    def log_likelihood_ratio(self, parameters: Mapping[str, Any] | None = None) -> float:
        """The log likelihood ratio of one point, on the CPU."""
        evaluator = self._single
        if evaluator is not None:
            try:
                ctx, settings, slots, watched = evaluator.arguments
                found = bilby_log_ratio(ctx, settings, slots, watched, parameters)
            except SourceError as error:
                return evaluator.failed(error)
            if found is not None:
                return found + evaluator.offset
        return self._evaluator().log_ratio(self.parameters if parameters is None else parameters)

    def log_likelihood(self, parameters: Mapping[str, Any] | None = None) -> float:
        """The log likelihood of one point."""
        return self.log_likelihood_ratio(parameters) + self.noise_log_likelihood()

    def log_likelihood_ratio_batch(
        self, parameters: Mapping[str, Any], backend: str = "cpu", **options: Any
    ) -> NDArray[np.float64]:
        """The log likelihood ratios of many points: a dictionary of arrays, or a DataFrame.

        `backend` and the other keywords, such as `n_threads` and `device`, are those of `Config`.
        """
        options["backend"] = backend
        if not (self._batched and self._batched[0] == options and self._batched[1].is_current):
            self._batched = options, self._new_evaluator(**options)
        return self._batched[1].log_ratios(parameters)

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self) | {"_single": None, "_batched": None}
        if "_waveform_generator" in state:
            state["waveform_generator"] = unwrapped(state.pop("_waveform_generator"))
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update((k, v) for k, v in state.items() if k != "waveform_generator")
        self.waveform_generator = state["waveform_generator"]


# bilby's samplers inspect the signature on every call, which takes longer than the likelihood.
for _method in _InC.log_likelihood, _InC.log_likelihood_ratio:
    vars(_method)["__signature__"] = inspect.signature(_method)


def _constructor(base: Any) -> Callable[..., None]:
    """bilby's own, refusing at once what is not implemented. bilby_pipe reads its signature."""
    signature = inspect.signature(base.__init__)

    @functools.wraps(base.__init__)
    def construct(self: _InC, *arguments: Any, **keywords: Any) -> None:
        self._refuse_options(signature.bind(self, *arguments, **keywords).arguments)
        base.__init__(self, *arguments, **keywords)
        self._evaluator()

    vars(construct)["__signature__"] = signature
    return construct


class GravitationalWaveTransient(_InC, stock.GravitationalWaveTransient):  # type: ignore[misc]
    """The likelihood on the full frequency grid."""

    __init__ = _constructor(stock.GravitationalWaveTransient)
    _form = ""
    _watched = ("waveform_generator",)
    _data = weights.grid_data


class MBGravitationalWaveTransient(_InC, stock.MBGravitationalWaveTransient):  # type: ignore[misc]
    """The multiband likelihood."""

    __init__ = _constructor(stock.MBGravitationalWaveTransient)
    _form = "_frequency_sequence"
    _watched = ("waveform_generator", "linear_coeffs", "quadratic_coeffs")
    _data = weights.multiband_data


class RelativeBinningGravitationalWaveTransient(
    _InC,
    stock.RelativeBinningGravitationalWaveTransient,  # type: ignore[misc]
):
    """The relative binning likelihood."""

    __init__ = _constructor(stock.RelativeBinningGravitationalWaveTransient)
    _form = "_relative_binning"
    _watched = ("waveform_generator", "summary_data", "bin_freqs")
    _data = weights.binned_data


class ROQGravitationalWaveTransient(_InC, stock.ROQGravitationalWaveTransient):  # type: ignore[misc]
    """The reduced-order quadrature likelihood."""

    __init__ = _constructor(stock.ROQGravitationalWaveTransient)
    _form = "_roq"
    _watched = ("_waveform_generator", "weights")
    _data = weights.roq_data
