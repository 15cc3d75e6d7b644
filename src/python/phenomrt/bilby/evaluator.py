"""Evaluates one of bilby's likelihoods in C, from bilby's own parameters."""

import logging
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import bilby
import numpy as np
from bilby.gw import conversion
from numpy.typing import NDArray

from .. import _core
from ..lal_options import not_implemented
from ..likelihood import POINT_DOUBLES, Likelihood
from ..sources import real_array
from . import source_models
from .arguments import quadrupoles_from
from .forms import DEFAULT_F_REF, DEFAULT_F_REF_ROQ
from .weights import detector_of, marginalisation_of, network_of

_NAMES = _core.bilby_parameter_names().split()
_EXTRINSIC = _NAMES.index("ra")
_CONVERSIONS = {
    conversion.convert_to_lal_binary_black_hole_parameters: False,
    conversion.convert_to_lal_binary_neutron_star_parameters: True,
}
_WATCHED_ARGUMENTS = (
    "waveform_approximant",
    "reference_frequency",
    "minimum_frequency",
    "maximum_frequency",
    "catch_waveform_errors",
)
_LARGEST_BATCH = 1 << 16
# What bilby gives a point whose waveform fails, with catch_waveform_errors.
_NO_WAVEFORM = -sys.float_info.max


def unwrapped(generator: Any) -> Any:
    """bilby's ROQ likelihood wraps the waveform generator."""
    return vars(generator).get("_wrapped", generator)


def _is_tidal(generator: Any, form: str) -> bool:
    """Refuses any source model but bilby's and phenomrt's for this form."""
    stock = bilby.gw.WaveformGenerator.frequency_domain_strain
    if type(generator).frequency_domain_strain is not stock:
        raise not_implemented("waveform_generator", type(generator).__name__)
    model = generator.frequency_domain_source_model
    for tidal, name in enumerate((f"binary_black_hole{form}", f"binary_neutron_star{form}")):
        theirs = getattr(bilby.gw.source, name, None) or getattr(bilby.gw.source, f"lal_{name}")
        if model in (theirs, getattr(source_models, name)):
            return bool(tidal)
    raise ValueError(
        f"frequency_domain_source_model is {getattr(model, '__name__', model)}: this likelihood "
        f"needs bilby's or phenomrt's binary_black_hole{form} or binary_neutron_star{form}"
    )


def _frame_axes(ifos: Any) -> tuple[tuple[float, ...], ...]:
    """The Earth-fixed directions of the axes that zenith and azimuth refer to."""
    x, y = (
        (np.sin(theta) * np.cos(phi), np.sin(theta) * np.sin(phi), np.cos(theta))
        for azimuth in (0, np.pi / 2)
        for theta, phi in [bilby.gw.utils.zenith_azimuth_to_theta_phi(np.pi / 2, azimuth, ifos)]
    )
    return x, y, tuple(np.cross(x, y))


def _entries(owner: dict[str, Any], *keys: str) -> Iterator[Any]:
    for key in keys:
        yield from (owner, key, owner.get(key))


def _watch_list(likelihood: Any, generator: Any, with_data: bool) -> Iterator[Any]:
    """What the copy in the arena depends on, as `_core.bilby_unchanged` takes it."""
    options = (f"{name}_marginalization" for name in ("time", "phase", "distance", "calibration"))
    frames = "_reference_frame", "time_reference", "jitter_time", "_interferometers", "_prior"
    yield from _entries(vars(likelihood), *options, *frames, *likelihood._watched)
    yield from _entries(
        vars(generator),
        "waveform_arguments",
        "parameter_conversion",
        "frequency_domain_source_model",
    )
    yield from _entries(generator.waveform_arguments, *_WATCHED_ARGUMENTS)
    if likelihood.time_marginalization:
        yield from _entries(likelihood.priors, "geocent_time")
    for ifo in likelihood.interferometers:
        yield from _entries(vars(ifo), "calibration_model")
        if not with_data:
            continue
        strain, spectrum = ifo.strain_data.frequency_domain_strain, vars(ifo.power_spectral_density)
        yield from _entries(vars(ifo), "strain_data", "power_spectral_density")
        yield from _entries(spectrum, *(key for key in spectrum if "interpolated" in key))
        band = "_minimum_frequency", "_maximum_frequency", "_notch_list", "_frequency_mask"
        yield from _entries(vars(ifo.strain_data), "_frequency_domain_strain", *band)
        yield from _entries(ifo.meta_data, "optimal_SNR")
        stored = ifo.strain_data._frequency_domain_strain
        if stored is not None:
            sample = stored[np.argmax(np.abs(strain)) :][:1]
            yield from (stored, sample.ctypes.data, sample.tobytes())


class Evaluator:
    """A likelihood's copy in an arena. It holds until `is_current` is false."""

    def __init__(self, likelihood: Any, **options: Any) -> None:
        ifos, form = likelihood.interferometers, likelihood._form
        self._generator = generator = unwrapped(likelihood.waveform_generator)
        arguments, tidal = generator.waveform_arguments, _is_tidal(generator, form)
        self._model = arguments.get(
            "waveform_approximant", source_models.default_model(tidal, form)
        )
        self._catches = bool(arguments.get("catch_waveform_errors"))
        network, self._calibration = network_of(ifos)
        marginalisation, self.offset = marginalisation_of(likelihood)
        quadrupoles = quadrupoles_from(arguments)
        frame, reference = likelihood.reference_frame, likelihood.reference_ifo
        self._settings = _core.bilby_settings(
            self._model,
            arguments.get(
                "reference_frequency", DEFAULT_F_REF_ROQ if form == "_roq" else DEFAULT_F_REF
            ),
            (quadrupoles.get("quadrupole1", 0), quadrupoles.get("quadrupole2", 0)),
            ifos.start_time,
            tidal,
            likelihood.time_marginalization,
            likelihood.time_marginalization and likelihood.jitter_time,
            None if isinstance(frame, str) else _frame_axes(frame),
            None if reference is None else detector_of(reference),
            len(self._calibration),
        )
        self._native = Likelihood(network, likelihood._data(), marginalisation, **options)
        self._native._data = None  # type: ignore[assignment]  # ROQ weights are too large to keep
        self._calibration_shape = len(ifos), 2, network.calibration_nodes
        self._name_slots(f"{likelihood.time_reference}_time", tidal)
        self._watched = tuple(_watch_list(likelihood, generator, not form))
        self.arguments = self._native._ctx, self._settings, self._quick_slots, self._watched

    def _name_slots(self, time_key: str, tidal: bool) -> None:
        """The quick slots grow by the keys that turn out not to matter."""
        self._slots: dict[Any, int] = {name: slot for slot, name in enumerate(_NAMES)}
        self._slots[time_key] = self._slots.pop("time")
        for slot, key in enumerate(self._calibration, len(_NAMES)):
            self._slots[key or slot] = slot
        converts_tides = _CONVERSIONS.get(self._generator.parameter_conversion)
        self._converts = converts_tides is not None and (converts_tides or not tidal)
        self._quick_slots: dict[str, int | None] = dict(self._slots) if self._converts else {}

    @property
    def is_current(self) -> bool:
        """Whether the likelihood still has the data and options that were copied."""
        return _core.bilby_unchanged(self._watched)

    def _needs_bilby(self, key: str) -> bool:
        return not self._converts or key.endswith("_source") or key.startswith(("eos_", "lambda_s"))

    def _completed(self, parameters: Mapping[str, Any]) -> dict[Any, Any]:
        """The source's own parameters by the generator's conversion, and the others as given."""
        converted, _ = self._generator.parameter_conversion(dict(parameters))
        source = {key: converted[key] for key in self._generator.source_parameter_keys}
        for key, slot in self._slots.items():
            if slot >= len(_NAMES):
                source[key] = parameters[key] if isinstance(key, str) else 0.0
            elif slot >= _EXTRINSIC and key in parameters:
                source[key] = parameters[key]
        return source

    def _incomplete(self) -> KeyError:
        time = next(key for key, slot in self._slots.items() if slot == _NAMES.index("time"))
        return KeyError(
            f"the parameters need numbers for psi, {time}, ra and dec or zenith and azimuth, "
            "and time_jitter if time is jittered"
        )

    def failed(self, error: Exception) -> float:
        """What becomes of a point that the library refuses."""
        if not self._catches:
            raise error
        logging.getLogger("bilby").warning("No likelihood for this point: %s", error)
        return _NO_WAVEFORM

    def log_ratio(self, parameters: Mapping[str, Any]) -> float:
        """For the dictionaries that `_core.bilby_log_ratio` hands back."""
        for key in parameters.keys() - self._quick_slots.keys():
            if not self._needs_bilby(key):
                self._quick_slots[key] = None
        try:
            found = _core.bilby_log_ratio(*self.arguments, dict(parameters))
            if found is None:
                point = self._completed(parameters)
                found = _core.bilby_log_ratio(*self.arguments[:2], self._slots, (), point)
        except _core.SourceError as error:
            return self.failed(error)
        if found is None:
            raise self._incomplete()
        return found + self.offset

    def _points(self, columns: Mapping[str, Any], count: int) -> NDArray[np.float64] | None:
        slots = sorted((self._slots[key], key) for key in columns.keys() & self._slots.keys())
        slots = [(slot, key) for slot, key in slots if slot < len(_NAMES)]
        table, points = np.empty((len(slots), count)), np.empty((count, POINT_DOUBLES))
        for row, (_, key) in zip(table, slots, strict=True):
            row[:] = real_array(key, columns[key])
        given = sum(1 << slot for slot, _ in slots)
        whole = _core.bilby_points(
            self._settings, table.ctypes.data, given, count, points.ctypes.data
        )
        return points if whole else None

    def log_ratios(self, parameters: Mapping[str, Any]) -> NDArray[np.float64]:
        """For columns of one length, and numbers."""
        columns = {key: np.asarray(parameters[key]) for key in parameters}
        (count,) = np.broadcast_shapes((1,), *(column.shape for column in columns.values()))
        columns = {key: np.broadcast_to(column, count) for key, column in columns.items()}
        ratios = np.empty(count)
        for first in range(0, count, _LARGEST_BATCH):
            rows = slice(first, first + _LARGEST_BATCH)
            ratios[rows] = self._batch({k: v[rows] for k, v in columns.items()}, len(ratios[rows]))
        return ratios

    def _batch(self, columns: dict[str, Any], count: int) -> NDArray[np.float64]:
        points = None if any(map(self._needs_bilby, columns)) else self._points(columns, count)
        if points is None:
            points = self._points(self._completed(columns), count)
        if points is None:
            raise self._incomplete()
        errors = None
        if self._calibration:
            values = [columns[key] if key else np.zeros(count) for key in self._calibration]
            errors = np.transpose(values).reshape(count, *self._calibration_shape)
        result, _ = self._native.run(self._model, points, errors)
        ratios = result.log_ratio + self.offset
        # The single call raises the error of a point that failed, or says what it is worth.
        for row in np.flatnonzero(result.statuses):
            ratios[row] = self.log_ratio({key: column[row] for key, column in columns.items()})
        return ratios
