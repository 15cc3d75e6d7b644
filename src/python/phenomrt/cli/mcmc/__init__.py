"""Measure a signal's parameters in one detector's data, with emcee.

It samples the chirp mass, or the parameters that --sample lists, each under a uniform prior. The
phase, the arrival time and, unless it is sampled or fixed, the distance are integrated out. With no
files it fits a simulated signal.

examples:
  phenomrt mcmc
  phenomrt mcmc H1-freqData.dat H1-PSD.dat
  phenomrt mcmc H1-freqData.dat H1-PSD.dat --sample chirp_mass=20:45 mass_ratio spin1z -o run2
"""

import argparse
import math
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...files import check_outputs
from .. import common
from ..spectra import read_spectra
from . import outputs
from .parameters import PARAMETERS, Space, fixed_value, sampled_range
from .posterior import Posterior, simulate

_ENDINGS = "-chain.csv", "-trace.png", "-corner.png"
_WEAKEST_SNR = 7


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, nargs="?", help="a table of frequency, real, imaginary")
    add("psd", type=Path, nargs="?", help="a table of frequency, PSD")
    add = parser.add_argument_group("signal").add_argument
    add(
        "--sample",
        type=sampled_range,
        nargs="+",
        action="extend",
        metavar="NAME[=LOW:HIGH]",
        help=f"any of {', '.join(PARAMETERS)} (default: chirp_mass=5:100)",
    )
    add(
        "--fix",
        type=fixed_value,
        nargs="+",
        action="extend",
        metavar="NAME=VALUE",
        help="the others (default: equal masses, no spin, face on)",
    )
    add("--f-min", type=common.positive_float, default=20, metavar="HZ", help="(default: 20)")
    add("--f-max", type=common.positive_float, default=1024, metavar="HZ", help="(default: 1024)")
    add(
        "--time",
        type=float,
        metavar="SECONDS",
        help="the merger, from the start of the data, to within 0.1 s (default: search for it)",
    )
    common.add_model_option(parser)
    add = parser.add_argument_group("sampler").add_argument
    add("--walkers", type=common.positive_int, default=32, help="(default: 32)")
    add("--steps", type=common.positive_int, default=1000, help="half are burn-in (default: 1000)")
    add("--seed", type=int, default=0, help="of the sampler and the simulated noise (default: 0)")
    add(
        "-o",
        "--output",
        metavar="PREFIX",
        help=f"of {', '.join('PREFIX' + ending for ending in _ENDINGS)} "
        "(default: the first of mcmc, mcmc2, ... that is free)",
    )
    common.add_backend_options(parser)


def _output_paths(prefix: str | None) -> list[Path]:
    names = (prefix or ("mcmc" if i == 1 else f"mcmc{i}") for i in count(1))
    choices = ([Path(name + ending) for ending in _ENDINGS] for name in names)
    return next(paths for paths in choices if prefix or not any(map(Path.exists, paths)))


def _check(args: argparse.Namespace, space: Space) -> None:
    if args.data and not args.psd:
        raise ValueError(f"a PSD file must follow {args.data}")
    if args.f_max <= args.f_min:
        raise ValueError(f"--f-max is {args.f_max:g}: it must be above --f-min, {args.f_min:g}")
    if args.time is not None and not math.isfinite(args.time):
        raise ValueError(f"--time is {args.time}: it must be finite")
    if not 0 <= args.seed < 2**32:
        raise ValueError(f"--seed is {args.seed}: it must be from 0 to {2**32 - 1}")
    if args.walkers < (fewest := max(2 * len(space.names) + 2, 6)):
        raise ValueError(f"--walkers is {args.walkers}: these parameters need at least {fewest}")
    for package in "emcee", "corner", "matplotlib":
        common.require_package(package, "mcmc")
    common.require_memory(32 * args.walkers * args.steps * (len(space.names) + 3), "the chain")


def _sample(
    args: argparse.Namespace, posterior: Posterior, start: NDArray[np.float64]
) -> outputs.Chain:
    import emcee

    moves = [(emcee.moves.DEMove(), 0.8), (emcee.moves.StretchMove(), 0.2)]
    sampler = emcee.EnsembleSampler(*start.shape, posterior, moves=moves, vectorize=True)
    state = emcee.State(start, random_state=np.random.RandomState(args.seed).get_state())
    for _ in common.progress(
        sampler.sample(state, iterations=args.steps), "mcmc", "step", args.steps
    ):
        pass
    correlation = sampler.get_autocorr_time(discard=args.steps // 2, tol=0)
    return outputs.Chain(
        posterior.space.names, sampler.get_chain(), sampler.get_log_prob(), correlation
    )


def run(args: argparse.Namespace) -> int:
    space = Space(args.sample or [sampled_range("chirp_mass")], args.fix or [], args.f_min)
    _check(args, space)
    paths = _output_paths(args.output)
    check_outputs(paths, (args.data, args.psd))
    rng = np.random.default_rng(args.seed)
    if args.data:
        spectra, truth = read_spectra(args.data, args.psd, args.f_min, args.f_max), None
    else:
        spectra, truth = simulate(args.model, space, args.f_min, args.f_max, rng)

    options = common.backend_options(args)
    posterior = Posterior(args.model, space, spectra, args.f_min, args.walkers, options)
    start, time, snr = posterior.locate(args.time, rng)
    print(f"The best match has an SNR of about {snr:.0f}, {time:.2f} s into the data.")
    if snr < _WEAKEST_SNR:
        print("Noise alone can be as loud: there may be no signal in these ranges.")
    chain = _sample(args, posterior, start)
    outputs.write_chain(paths[0], chain)
    outputs.plot_trace(paths[1], chain, truth)
    outputs.plot_corner(paths[2], chain, truth)
    outputs.summarise(chain, space, truth)
    print("Wrote", ", ".join(map(str, paths)))
    return 0
