"""The parameters that can be sampled or fixed, and the sources that they stand for."""

import argparse
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Parameter(NamedTuple):
    """The default range when it is sampled, the value when it is not, and its label in a plot."""

    low: float
    high: float
    default: float | None
    label: str


PARAMETERS = {
    "chirp_mass": Parameter(5, 100, None, "detector-frame chirp mass ($M_\\odot$)"),
    "mass_ratio": Parameter(0.125, 1, 1, "mass ratio"),
    **{
        f"spin{body}{axis}": Parameter(-0.99, 0.99, 0, f"spin{body}{axis}")
        for body in "12"
        for axis in "xyz"
    },
    "inclination": Parameter(0, math.pi, 0, "inclination (rad)"),
    "distance": Parameter(10, 5000, None, "distance if overhead (Mpc)"),
    "lambda1": Parameter(0, 5000, 0, "lambda1"),
    "lambda2": Parameter(0, 5000, 0, "lambda2"),
}


def _split(text: str, form: str, counts: tuple[int, ...]) -> tuple[str, list[float]]:
    name, equals, rest = text.partition("=")
    name = name.strip().lower().replace("-", "_")
    if name not in PARAMETERS:
        raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(PARAMETERS)}")
    try:
        numbers = [float(part) for part in rest.split(":")] if equals else []
    except ValueError:
        numbers = [math.nan]
    if len(numbers) not in counts or not all(map(math.isfinite, numbers)):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form {form}")
    return name, numbers


def sampled_range(text: str) -> tuple[str, float, float]:
    """An option's type."""
    name, numbers = _split(text, "NAME or NAME=LOW:HIGH", (0, 2))
    low, high = numbers or PARAMETERS[name][:2]
    if not low < high:
        raise argparse.ArgumentTypeError(f"the range of {name} must ascend")
    return name, low, high


def fixed_value(text: str) -> tuple[str, float]:
    """An option's type."""
    name, (value,) = _split(text, "NAME=VALUE", (1,))
    return name, value


class Space:
    """The sampled parameters with their ranges, and the values of the rest."""

    def __init__(
        self,
        sampled: Sequence[tuple[str, float, float]],
        fixed: Sequence[tuple[str, float]],
        f_ref: float,
    ) -> None:
        self.names = [name for name, _, _ in sampled]
        self.low, self.high = np.array([bounds for _, *bounds in sampled], float).T
        given = self.names + [name for name, _ in fixed]
        if repeated := [name for name in given if given.count(name) > 1]:
            raise ValueError(f"{repeated[0]} is given twice: sample it or fix it, once")
        if "chirp_mass" not in given:
            raise ValueError("chirp_mass must be in --sample or in --fix")
        for name, value in (*zip(self.names, self.low, strict=True), *fixed):
            if name in ("chirp_mass", "mass_ratio", "distance") and value <= 0:
                raise ValueError(f"{name} is {value:g}: it must be above 0")
        self.has_distance = "distance" in given
        defaults = {name: p.default for name, p in PARAMETERS.items() if p.default is not None}
        self._fixed = defaults | {"distance": 1.0, "f_ref": f_ref} | dict(fixed)

    def sources(self, points: NDArray[np.float64]) -> dict[str, Any]:
        """The waveform's parameters for a point, or for rows of them."""
        source: dict[str, Any] = self._fixed | dict(zip(self.names, points.T, strict=True))
        chirp_mass, q = source.pop("chirp_mass"), source.pop("mass_ratio")
        mass1 = chirp_mass * (1 + q) ** 0.2 / q**0.6
        return source | {"mass1": mass1, "mass2": q * mass1}

    def draw(self, count: int, rng: np.random.Generator) -> NDArray[np.float64]:
        """Points all over the ranges, and denser at low chirp mass, where signals differ sooner."""
        points = rng.uniform(self.low, self.high, (count, len(self.names)))
        if "chirp_mass" in self.names:
            i = self.names.index("chirp_mass")
            points[:, i] = np.geomspace(self.low[i], self.high[i], count + 2)[1:-1]
        return points
