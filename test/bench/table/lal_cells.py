"""LALSimulation from Python, as the peer of our own interfaces, and our stand-in for it."""

from collections import deque
from functools import partial
from itertools import starmap

import lal
import lalsimulation
import numpy as np
from cases import Cell, Peer, in_turn
from limits import strain_work

import phenomrt.lalsimulation
from phenomrt.cli.reference import SPINS, lal_dictionary, lalsimulation_on

# The version of IMRPhenomP, and of its tides.
VERSIONS = {
    "IMRPhenomP": (0, 6),
    "IMRPhenomPv2": (1, 6),
    "IMRPhenomPv2_NRTidal": (2, 0),
    "IMRPhenomPv2_NRTidalv2": (2, 1),
}


def _uniform(s):
    grid, approximant = s.uniform, getattr(lalsimulation, s.model)

    def strain(**p):
        plus, cross = lalsimulation.SimInspiralChooseFDWaveform(
            p["mass1"] * lal.MSUN_SI, p["mass2"] * lal.MSUN_SI, *map(p.get, SPINS), 1e25,
            p["inclination"], p["coa_phase"], 0, 0, 0, *grid, p["f_ref"], lal_dictionary(p),
            approximant,
        )  # fmt: skip
        return plus.data.data, cross.data.data

    return strain


def _with_sums(s, strain):
    """A likelihood in NumPy, which is given its three detectors' patterns and delays."""
    plus, cross, delay = np.random.default_rng(1).uniform(-0.02, 0.02, (3, 3, 1))
    turns, linear = -2j * np.pi * s.f, s.noise[0]

    def log_ratio(**p):
        h_plus, h_cross = strain(**p)
        n = min(s.n, len(h_plus))
        seen = (plus * h_plus[:n] + cross * h_cross[:n]) * np.exp(delay * turns[:n])
        return np.vdot(seen, linear[:n] - s.psd[:n] * seen / 2).real

    return log_ratio


def _phenomp(s, module, *buffer):
    f, versions = lal.CreateREAL8Vector(s.n), VERSIONS[s.model]
    f.data = s.f
    function = module.SimIMRPhenomPFrequencySequence

    def arguments(p):
        masses = p["mass1"] * lal.MSUN_SI, p["mass2"] * lal.MSUN_SI
        source = 0.1, 0.2, 0.3, 0.7, *masses, 1e25, 1.0, 2.0, p["f_ref"]
        return f, *source, *versions, lal_dictionary(p), *buffer

    # LALSimulation writes into a dictionary of tides, so each call with one needs it anew.
    ready = list(map(arguments, s.sources))
    return lambda: deque(
        starmap(function, map(arguments, s.sources) if s.tidal else ready), 0
    ), len(ready)


def cases(s):
    peer = partial(Peer, "LALSimulation")
    if s.precesses:
        ours, rest = phenomrt.lalsimulation, (("IMRPhenomP", "single"), strain_work(s))
        with ours.PhenomPCore_buffer(s.n, 1) as buffer:
            yield Cell("lalsimulation", "buffer", *_phenomp(s, ours, buffer), *rest)
        if not s.gpu:
            yield Cell("lalsimulation", "no buffer", *_phenomp(s, ours), *rest)
            yield peer("IMRPhenomP", *_phenomp(s, lalsimulation))
    if s.gpu:
        return
    strains = {"sequence": lalsimulation_on(s.model, s.f)}
    strains |= {"uniform": _uniform(s)} if s.is_even else {}
    for job, strain in strains.items():
        yield peer(job, *in_turn(strain, s.sources))
        if ("plain" if job == "uniform" else "multiband") in s.forms:
            yield peer(f"{job} and sums", *in_turn(_with_sums(s, strain), s.sources))
