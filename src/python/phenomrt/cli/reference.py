"""What results are compared with: the shipped vectors, and LALSimulation on random sources."""

import csv
from collections.abc import Callable, Iterator
from importlib.resources import files
from importlib.util import find_spec
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..sources import PARAMETERS, traits_of

SPINS = PARAMETERS[PARAMETERS.index("spin1x") : PARAMETERS.index("spin2z") + 1]
_get_spins = itemgetter(*SPINS)


class Case(NamedTuple):
    """A source, and its two polarisations according to LALSimulation."""

    model: str
    source: dict[str, float]
    frequencies: NDArray[np.float64]
    strain: NDArray[np.complex128]


def difference(strain: ArrayLike, expected: ArrayLike) -> float:
    """The relative L2 difference over both polarisations, with no maximising."""
    return float(
        np.linalg.norm(np.subtract(strain, expected)) / np.linalg.norm(np.asarray(expected))
    )


def tolerance(source: dict[str, float]) -> float:
    """The promised bound on `difference`. Light binaries have more cycles to round."""
    return 1e-10 if source["mass1"] + source["mass2"] >= 10 else 1e-9


def shipped_cases() -> Iterator[Case]:
    """The vectors from LALSimulation 6.2. A row that names a model starts a case."""
    with files("phenomrt").joinpath("cli", "vectors.csv").open(encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    model = header.index("model")
    starts = [i for i, row in enumerate(rows) if len(row) > model]
    for start, end in zip(starts, [*starts[1:], len(rows)], strict=True):
        values = np.array([row[:model] for row in rows[start:end]], float).T
        source = dict(zip(header[model + 1 :], map(float, rows[start][model + 1 :]), strict=True))
        yield Case(rows[start][model], source, values[0], values[1::2] + 1j * values[2::2])


def has_lalsimulation() -> bool:
    """Whether LALSimulation is installed."""
    return find_spec("lalsimulation") is not None


def random_source(rng: np.random.Generator, model: str) -> dict[str, float]:
    """A source for which LALSimulation is sound: it is noisy at nearly equal masses."""
    precessing, tidal, _ = traits_of(model)
    lighter = rng.uniform(1, 1.5) if tidal else rng.uniform(5, 25)
    masses = rng.permutation([lighter, lighter * rng.uniform(1.01, 2 if tidal else 5)])
    spins = rng.uniform(-0.45, 0.45, (2, 3)) * [precessing, precessing, 1]
    values = {
        "mass1": masses[0],
        "mass2": masses[1],
        **dict(zip(SPINS, spins.flat, strict=True)),
        "distance": rng.uniform(40, 2000),
        "inclination": rng.uniform(0, np.pi),
        "coa_phase": rng.uniform(0, 2 * np.pi),
        "f_ref": rng.uniform(20, 100),
        "lambda1": tidal * rng.uniform(0, 3000),
        "lambda2": tidal * rng.uniform(0, 3000),
    }
    return {name: float(value) for name, value in values.items()}


def lal_dictionary(source: dict[str, float]) -> Any:
    """A source's tides, if it has any. LALSimulation writes into this, so each call needs one."""
    if not (source["lambda1"] or source["lambda2"]):
        return None
    import lal
    import lalsimulation as ls

    options = lal.CreateDict()
    ls.SimInspiralWaveformParamsInsertTidalLambda1(options, source["lambda1"])
    ls.SimInspiralWaveformParamsInsertTidalLambda2(options, source["lambda2"])
    return options


def lalsimulation_on(model: str, frequencies: NDArray[np.float64]) -> Callable[..., Any]:
    """A function from a source's parameters to LALSimulation's polarisations.

    Its tidal models overrun their arrays at frequencies above the cut-off, so stay below it.
    """
    import lal
    import lalsimulation as ls

    grid = lal.CreateREAL8Vector(len(frequencies))
    grid.data = frequencies
    approximant = getattr(ls, model)

    def strain(**p: float) -> Any:
        plus, cross = ls.SimInspiralChooseFDWaveformSequence(
            p["coa_phase"],
            p["mass1"] * lal.MSUN_SI,
            p["mass2"] * lal.MSUN_SI,
            *_get_spins(p),
            p["f_ref"],
            p["distance"] * 1e6 * lal.PC_SI,
            p["inclination"],
            lal_dictionary(p),
            approximant,
            grid,
        )
        return plus.data.data, cross.data.data

    return strain


def random_cases(rng: np.random.Generator, model: str, count: int) -> Iterator[Case]:
    """Random sources from 20 to 2048 Hz, with the installed LALSimulation's strain."""
    frequencies = np.geomspace(20, 2048, 1000)
    reference = lalsimulation_on(model, frequencies)
    for _ in range(count):
        source = random_source(rng, model)
        yield Case(model, source, frequencies, np.array(reference(**source)))
