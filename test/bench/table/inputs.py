"""The inputs of every cell, and the arrays that they stand for."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

import phenomrt
from phenomrt.cli.reference import random_source
from phenomrt.sources import traits_of

HOLES, HEAVY, STARS = (23.0, 9.0), (170.0, 110.0), (1.6, 1.2)
SKY = {"ra": 2.24, "dec": -1.22, "psi": 1.0}
ANTENNA = {"antenna_plus": 0.4, "antenna_cross": -0.6}
THRESHOLD, WINDOW = 5.5, 2048  # of the filter's peaks
ARRIVAL = 2.0
ROQ_TIMES, ROQ_FIRST_TIME, ROQ_TIME_STEP = 24, 1.9, 0.01  # as in likelihood/scene.h


class Input(NamedTuple):
    """`n` frequencies in Hz, and the masses for a model without tides and for one with them."""

    name: str
    n: int
    low: float
    top: float
    masses: tuple = (HOLES, STARS)
    spacing: str = "linear"
    spread: float = 1.01  # from the lightest source to the heaviest
    past_end: bool = False  # whether the grid may go on where a signal has ended


GRIDS = [
    Input("3e6 from 5 Hz", 3_000_000, 5, 900, (STARS, STARS)),
    Input("1e5 log from 5 Hz", 100_003, 5, 1500, (STARS, STARS), "logarithmic"),
    Input("4096 bins", 4096, 20, 600, ((36.0, 29.0), (1.5, 1.3))),
    Input("3001 mixed masses", 3001, 15, 1024, (STARS, STARS), spread=60, past_end=True),
    Input("1001 clustered", 1001, 24, 800, spacing="clustered"),
    Input("1001 bins", 1001, 20, 900),
    Input("389 log", 389, 11, 700, spacing="logarithmic"),
    Input("253 ringdown", 253, 45, 200, (HEAVY, HEAVY)),
    Input("61 bins", 61, 20, 900),
    Input("7 bins", 7, 23, 200),
]
# Segments of data, on the grid from 0 Hz.
SEGMENTS = [
    Input("256 s of BBH", 2**18 + 1, 20, 1024, ((36.0, 29.0),) * 2, past_end=True),
    Input("256 s of BNS", 2**18 + 1, 20, 1024, ((1.5, 1.3),) * 2, past_end=True),
    Input("4 s of mixed masses", 2**11 + 1, 15, 512, (HOLES, HOLES), spread=4, past_end=True),
]
# The options of bilby's likelihoods, whose data are an injection.
_ONLINE = ("distance_marginalization", "phase_marginalization")


class Analysis(NamedTuple):
    name: str
    calibration_nodes: int = 0
    marginalised: tuple = ()


ANALYSES = [
    Analysis("injection"),
    Analysis("online", 10, _ONLINE),
    Analysis("online over time", 10, (*_ONLINE, "time_marginalization")),
]


@dataclass
class Scene:
    """One model on one input, on the CPU or with a GPU."""

    model: str
    input: Input | Analysis
    gpu: bool
    build: Path

    @property
    def backend(self):
        return "auto" if self.gpu else "cpu"

    @property
    def precesses(self):
        return traits_of(self.model).precessing

    @property
    def tidal(self):
        return traits_of(self.model).tidal

    @property
    def n(self):
        return self.input.n

    @property
    def is_even(self):
        return self.input.spacing == "linear"

    @cached_property
    def sources(self):
        """What one timing goes through: fewer sources on a longer grid."""
        rng, count = np.random.default_rng(8), 2 ** int(np.log2(np.clip(2**15 / self.n, 1, 32)))
        sources = []
        for factor in rng.permutation(np.geomspace(1, self.input.spread, count)).tolist():
            mass1, mass2 = (factor * mass for mass in self.input.masses[self.tidal])
            source = random_source(rng, self.model)
            source |= {"mass1": mass1, "mass2": mass2, "f_ref": float(self.input.low)}
            sources.append(source | ({"lambda1": 0.0, "lambda2": 0.0} if mass1 > 3 else {}))
        return sources

    @cached_property
    def ends(self):
        return np.array([phenomrt.end_frequency(self.model, **p) for p in self.sources])

    @cached_property
    def f(self):
        low, top = self.input.low, self.input.top
        # LALSimulation's NRTidal models overrun their arrays above the cut-off.
        if not self.input.past_end or "Tidal" in self.model:
            top = min(top, 0.95 * self.ends.min())
        low = min(low, 0.3 * top)
        if self.input.spacing == "clustered":
            rng = np.random.default_rng(1)
            centres = rng.choice([low, 0.4 * top, 0.98 * top], self.n)
            return np.sort(centres * rng.uniform(1, 1.02, self.n))
        return (np.linspace if self.is_even else np.geomspace)(low, top, self.n)

    @cached_property
    def uniform(self):
        """The delta_f, f_lower and f_final of a grid as long as `f` that starts at 0 Hz."""
        low, top = self.f[[0, -1]].tolist()
        delta_f = top / (self.n - 1)
        return delta_f, max(low, 1.5 * delta_f), top

    def batch(self, bins, most):
        """A number of sources that is a multiple of `sources`, with about this many bins in all."""
        return max(2 ** round(np.log2(min(bins / self.n, most))), len(self.sources), 2)

    @property
    def host_batch(self):
        return self.batch(2**20, 4096 if self.gpu else 256)

    @property
    def peer_batches(self):
        """On the longest grid a batch gains a peer nothing, and takes it long."""
        return {"single": 1} | ({"batch": self.host_batch} if self.n < 10**6 else {})

    @property
    def device_batch(self):
        return self.batch(2**24, 4096)

    @property
    def likelihood_batch(self):
        return self.device_batch if self.gpu else 1

    @property
    def filter_batch(self):
        return 1024 if self.gpu else max(len(self.sources), 4)

    def columns(self, count):
        """`sources`, repeated to this many, as an array for each parameter."""
        return {k: np.resize([p[k] for p in self.sources], count) for k in self.sources[0]}

    def on_device(self, count):
        """`columns`, packed and on the GPU."""
        return phenomrt.DeviceArray.from_numpy(0, phenomrt.pack_sources(**self.columns(count)))

    @cached_property
    def forms(self):
        """The likelihoods that suit this grid."""
        sparse = ["multiband", "relative binning", "ROQ"] if self.n < 10_000 else []
        return ["plain"] * self.is_even + sparse

    @cached_property
    def psd(self):
        return np.full(self.n, 1e-46)

    @cached_property
    def noise(self):
        """Rows of Gaussian noise, which also serve as every kind of complex weight."""
        rows = ROQ_TIMES if "ROQ" in self.forms else 1
        values = np.random.default_rng(2).normal(size=(rows, 2 * self.n)).view(complex)
        return values * np.sqrt(self.psd / (4 * self.uniform[0]))
