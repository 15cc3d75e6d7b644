"""The likelihood of a source, given the data of a network of detectors."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .component import Component
from .config import Config
from .detector import Detector, Response, sidereal_time
from .likelihood_data import (
    BinnedData,
    Data,
    DistancePrior,
    DistanceTable,
    GridData,
    Marginalisation,
    MultibandData,
    Network,
    RoqBasis,
    RoqData,
)
from .locks import fork_safe_lock
from .sources import ANTENNA_PATTERNS, PARAMETERS, pack_rows, real_array

__all__ = [
    "BinnedData",
    "Detector",
    "DistancePrior",
    "DistanceTable",
    "Evaluation",
    "GridData",
    "Likelihood",
    "Marginalisation",
    "MultibandData",
    "Network",
    "Response",
    "RoqBasis",
    "RoqData",
    "sidereal_time",
]

POINT_DOUBLES = len(PARAMETERS) + 3
_OVERLAP = np.dtype([("h_d", complex), ("h_h", float)])
# In the order of prt_likelihood_limits, at their least.
_LIMITS = {
    "max_detectors": 1,
    "max_nodes": 1,
    "max_calibration_nodes": 0,
    "max_bases": 2,
    "max_roq_weights": 0,
    "max_distance_values": 0,
    "max_time_bins": 0,
    "gpu_work": None,
}


class Evaluation(NamedTuple):
    """Each point's log likelihood ratio, (h|d) and (h|h) in each detector, and `Status`."""

    log_ratio: NDArray[np.float64]
    h_d: NDArray[np.complex128]
    h_h: NDArray[np.float64]
    statuses: NDArray[np.int32]


class Likelihood(Component):
    """Holds a network's data in an arena, which is sized for them, and evaluates points.

    To make room for larger loads, give the limits of `prt_likelihood_limits` in C as keywords. The
    other keywords are those of `Config`; `max_batch` is 65536 by default.

    `log_ratio` and `evaluate` take a model's name, `ra`, `dec`, `psi` and `PARAMETERS`, as numbers
    or arrays. `time_shift` is the arrival time at the Earth's centre, from the start of the data.

        calibration   for each point, or for all: (detectors, 2, nodes) values of dA and dphi
        strict        False gives an invalid point -inf, in place of a `SourceError`
    """

    def __init__(
        self,
        network: Network,
        data: Data,
        marginalisation: Marginalisation | None = None,
        **options: Any,
    ) -> None:
        marginalisation = marginalisation or Marginalisation()
        self._options = dict(options)
        limits = _LIMITS | data.packed(len(network.detectors)).room | marginalisation.packed().room
        limits["max_detectors"] = len(network.detectors)
        limits["max_calibration_nodes"] = network.calibration_nodes
        if marginalisation.time is not None and isinstance(data, GridData):
            limits["max_time_bins"] = limits["max_nodes"]
        room = tuple(options.pop(name, value) for name, value in limits.items())
        options.setdefault("max_batch", 1 << 16)
        config = Config(1, buffer_rows=0, device_rows=0, **options)
        self._ctx = _core.Context(config.numbers(), fork_safe_lock(), None, (), None, room)
        self.load(network, data)
        self.marginalise(marginalisation)

    def load(self, network: Network, data: Data) -> None:
        """Copies new data into the arena. If they are refused, the old ones stay."""
        load = data.packed(len(network.detectors))
        with self._ctx.lock:
            load.function(self._ctx, network.packed(), *load.arguments)
            self._network, self._data = network, data

    def marginalise(self, marginalisation: Marginalisation) -> None:
        """Sets what is integrated out."""
        load = marginalisation.packed()
        with self._ctx.lock:
            load.function(self._ctx, *load.arguments)
            self._marginalisation = marginalisation

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(type(self), **self._options)
        return make, (self._network, self._data, self._marginalisation)

    def log_ratio(
        self,
        model: str,
        /,
        *,
        ra: ArrayLike,
        dec: ArrayLike,
        psi: ArrayLike,
        strict: bool = True,
        **arguments: Any,
    ) -> Any:
        """The log likelihood ratio: a number, or an array if any parameter is one."""
        found = _core.plain_log_ratio(self._ctx, model, ra, dec, psi, **arguments)
        if found is not None:
            return np.float64(found)
        return self._evaluate(model, False, ra=ra, dec=dec, psi=psi, strict=strict, **arguments)[0]

    def evaluate(self, model: str, /, **arguments: Any) -> Evaluation:
        """`log_ratio` with the inner products and statuses."""
        return self._evaluate(model, True, **arguments)

    def _evaluate(
        self,
        model: str,
        overlaps: bool,
        /,
        *,
        ra: ArrayLike,
        dec: ArrayLike,
        psi: ArrayLike,
        calibration: ArrayLike | None = None,
        strict: bool = True,
        **parameters: Any,
    ) -> Evaluation:
        if parameters.keys() & ANTENNA_PATTERNS:
            raise TypeError("a likelihood finds the antenna patterns from ra, dec and psi")
        points, errors = pack_rows(parameters, ra=ra, dec=dec, psi=psi), None
        if calibration is not None:
            errors = real_array("calibration", calibration)
            shape = np.broadcast_shapes(points.shape[:-1], errors.shape[:-3])
            points = np.broadcast_to(points, (*shape, POINT_DOUBLES))
        result, failure = self.run(model, points, errors, overlaps)
        if failure and strict:
            raise _core.SourceError(failure if points.ndim > 1 else failure.partition(": ")[2])
        return result

    def run(
        self,
        model: str,
        points: NDArray[np.float64],
        calibration: NDArray[Any] | None = None,
        overlaps: bool = False,
    ) -> tuple[Evaluation, str | None]:
        """Evaluates rows of `PARAMETERS`, ra, dec and psi. Also tells why the first to fail did."""
        points = np.ascontiguousarray(points, float)
        shape = points.shape[:-1]
        if points.shape[-1] != POINT_DOUBLES:
            raise ValueError(f"a point has {POINT_DOUBLES} values, not {points.shape[-1]}")
        with self._ctx.lock:
            each = len(self._network.detectors), 2, self._network.calibration_nodes
            if calibration is not None:
                if calibration.shape[-3:] != each:
                    raise ValueError(
                        f"calibration has the shape {calibration.shape}: it must end in {each}"
                    )
                calibration = np.broadcast_to(calibration, shape + each).astype(float, order="C")
            ratios, statuses = np.empty(shape), np.empty(shape, np.int32)
            products = np.empty((*shape, each[0] if overlaps else 0), _OVERLAP)
            failure = _core.log_likelihoods(
                self._ctx,
                model,
                _core.address_of(points),
                ratios.size,
                None if calibration is None else _core.address_of(calibration),
                _core.address_of(ratios),
                _core.address_of(products) if overlaps else None,
                _core.address_of(statuses),
            )
        return Evaluation(ratios[()], products["h_d"], products["h_h"], statuses[()]), failure
