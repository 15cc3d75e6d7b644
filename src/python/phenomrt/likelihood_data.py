"""What a `Likelihood` is given. The fields are those of phenomrt/likelihood.h, without units.

Wherever a field is per detector, it is a sequence with an array for each.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .detector import Detector
from .sources import real_array

PerDetector = Sequence[ArrayLike] | NDArray[Any]

_GROUP_NODES = 32


class Network(NamedTuple):
    """Detectors or their names, and the GPS time at which their data begin.

    `gmst` replaces the sidereal time then. With `calibration_nodes`, `calibration_bands` has each
    detector's first and last node in Hz.
    """

    detectors: Sequence[Detector | str]
    start_time: float
    gmst: float | None = None
    calibration_nodes: int = 0
    calibration_bands: Sequence[tuple[float, float]] = ()

    def packed(self) -> tuple[Any, ...]:
        """As the extension module takes it."""
        detectors = (Detector.named(d) if isinstance(d, str) else tuple(d) for d in self.detectors)
        bands = tuple(map(tuple, self.calibration_bands))
        return tuple(detectors), self.start_time, self.gmst, self.calibration_nodes, bands


class Load:
    """One call of the extension module, with the room it needs and the arrays it reads."""

    def __init__(self, function: Callable[..., None], n_detectors: int = 0) -> None:
        self.function, self.n_detectors = function, n_detectors
        self.arguments: tuple[Any, ...] = ()
        self.room: dict[str, int] = {}
        self._held: list[NDArray[Any]] = []

    def address(self, name: str, values: ArrayLike, kind: type, *shape: int) -> int:
        """Of the values as a contiguous array of this kind, which must have this shape."""
        given = real_array(name, values) if kind is float else values
        array: NDArray[Any] = np.ascontiguousarray(given, kind)
        if array.shape != shape:
            raise ValueError(f"{name} has the shape {array.shape}: it must be {shape}")
        self._held.append(array)
        return int(array.ctypes.data)

    def addresses(self, name: str, arrays: PerDetector, kind: type, *shape: int) -> tuple[int, ...]:
        """`address` for each detector."""
        if len(arrays) != self.n_detectors:
            raise ValueError(f"{name} has {len(arrays)} arrays for {self.n_detectors} detectors")
        return tuple(self.address(name, values, kind, *shape) for values in arrays)


class GridData(NamedTuple):
    """Strain and one-sided PSDs from 0 Hz. An infinite PSD drops a bin; 0 is no `f_upper`."""

    strain: PerDetector
    psd: PerDetector
    delta_f: float
    f_lower: float
    f_upper: float = 0.0

    def packed(self, n_detectors: int) -> Load:
        """As the extension module takes it."""
        load, n = Load(_core.load_grid, n_detectors), np.size(self.strain[0])
        strain = load.addresses("strain", self.strain, complex, n)
        psd = load.addresses("psd", self.psd, float, n)
        load.arguments = self.delta_f, self.f_lower, self.f_upper, n, strain, psd
        load.room = {"max_nodes": n}
        return load


class MultibandData(NamedTuple):
    """Weights for which (h|d) = sum(linear * conj(h)) and (h|h) = sum(quadratic * abs(h)**2)."""

    frequencies: ArrayLike
    linear: PerDetector
    quadratic: PerDetector

    def packed(self, n_detectors: int) -> Load:
        """As the extension module takes it."""
        load, n = Load(_core.load_multiband, n_detectors), np.size(self.frequencies)
        load.arguments = (
            n,
            load.address("frequencies", self.frequencies, float, n),
            load.addresses("linear", self.linear, complex, n),
            load.addresses("quadratic", self.quadratic, float, n),
        )
        load.room = {"max_nodes": n}
        return load


class BinnedData(NamedTuple):
    """Relative binning: the fiducial strain at the bins' edges, and each bin's summary data."""

    edges: ArrayLike
    fiducial: PerDetector
    a0: PerDetector
    a1: PerDetector
    b0: PerDetector
    b1: PerDetector

    def packed(self, n_detectors: int) -> Load:
        """As the extension module takes it."""
        load, n = Load(_core.load_binned, n_detectors), np.size(self.edges) - 1
        load.arguments = (
            n,
            load.address("edges", self.edges, float, n + 1),
            load.addresses("fiducial", self.fiducial, complex, n + 1),
            load.addresses("a0", self.a0, complex, n),
            load.addresses("a1", self.a1, complex, n),
            load.addresses("b0", self.b0, float, n),
            load.addresses("b1", self.b1, float, n),
        )
        load.room = {"max_nodes": 2 * (n + 1)}
        return load


class RoqBasis(NamedTuple):
    """Ascending nodes, weights (if linear, a row for each time), and the chirp masses served."""

    frequencies: ArrayLike
    weights: PerDetector
    chirp_masses: tuple[float, float] = (0.0, np.inf)


class RoqData(NamedTuple):
    """The bases of a reduced-order quadrature, and the times of the linear weights' rows."""

    linear: Sequence[RoqBasis]
    quadratic: Sequence[RoqBasis]
    first_time: float
    time_step: float

    def packed(self, n_detectors: int) -> Load:
        """As the extension module takes it."""
        load = Load(_core.load_roq, n_detectors)
        times = np.shape(self.linear[0].weights[0])[0] if self.linear else 0
        bases = []
        for i, basis in enumerate((*self.linear, *self.quadratic)):
            n = np.size(basis.frequencies)
            kind, shape = (complex, (times, n)) if i < len(self.linear) else (float, (n,))
            weights = load.addresses("weights", basis.weights, kind, *shape)
            nodes = load.address("frequencies", basis.frequencies, float, n)
            bases.append((n, nodes, weights, basis.chirp_masses))
        load.arguments = tuple(bases), len(self.linear), times, self.first_time, self.time_step
        columns = sum(n + -n % _GROUP_NODES for n, *_ in bases[: len(self.linear)])
        load.room = {
            "max_nodes": sum(n for n, *_ in bases),
            "max_bases": max(len(bases), 2),
            "max_roq_weights": times * columns,
        }
        return load


Data = GridData | MultibandData | BinnedData | RoqData


class DistancePrior(NamedTuple):
    """Distances in Mpc, and their weights in a quadrature rule for the prior."""

    distances: ArrayLike
    weights: ArrayLike


class DistanceTable(NamedTuple):
    """The marginalised log ratio at a reference distance: the `tck` of a SciPy bicubic spline."""

    reference: float
    h_d_knots: ArrayLike
    h_h_knots: ArrayLike
    coefficients: ArrayLike


class Marginalisation(NamedTuple):
    """What to integrate out. `time` is a uniform prior, in seconds from the start of the data."""

    phase: bool = False
    distance: DistancePrior | DistanceTable | None = None
    time: tuple[float, float] | None = None

    def packed(self) -> Load:
        """As the extension module takes it."""
        load, given, prior, table = Load(_core.set_marginalisation), self.distance, None, None
        if isinstance(given, DistanceTable):
            x, y = np.size(given.h_d_knots), np.size(given.h_h_knots)
            size = (x - 4) * (y - 4)
            table = (
                given.reference,
                x,
                y,
                load.address("h_d_knots", given.h_d_knots, float, x),
                load.address("h_h_knots", given.h_h_knots, float, y),
                load.address("coefficients", given.coefficients, float, size),
            )
            load.room = {"max_distance_values": x + y + size}
        elif isinstance(given, DistancePrior):
            n = np.size(given.distances)
            distances = load.address("distances", given.distances, float, n)
            prior = n, distances, load.address("weights", given.weights, float, n)
            load.room = {"max_distance_values": 2 * n}
        elif given is not None:
            raise TypeError("distance must be a DistancePrior, a DistanceTable or None")
        load.arguments = self.phase, prior, table, None if self.time is None else tuple(self.time)
        return load
