"""Compare this installation with LALSimulation.

Every model runs on every instruction set, and on the GPU if there is one, against the reference
vectors in the package and, if LALSimulation is installed, against it on random sources. The figures
are relative L2 differences over both polarisations. The exit status is 1 if any is out of bounds.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np

from .. import MODELS, Context, available_isas
from . import common, reference


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--count",
        type=common.positive_int,
        default=200,
        metavar="N",
        help="random sources for each model (default: %(default)s)",
    )
    parser.add_argument(
        "--seed", type=common.seed_argument, default=0, help="of those sources (default: 0)"
    )
    common.add_backend_options(parser)


def _contexts(args: argparse.Namespace) -> dict[str, Context]:
    contexts = {}
    if args.backend != "cuda":
        for isa in available_isas():
            contexts[isa] = Context(isa=isa, **common.backend_options(args, "cpu"))
    if common.uses_gpu(args):
        contexts["cuda"] = Context(**common.backend_options(args, "cuda"))
    return contexts


def _compare(title: str, cases: Iterable[reference.Case], contexts: dict[str, Context]) -> int:
    """Prints a table, and returns the number of differences that are out of bounds."""
    found: dict[tuple[str, str], list[tuple[float, float]]] = defaultdict(list)
    for case in cases:
        for name, ctx in contexts.items():
            ctx.set_frequencies(case.frequencies)
            difference = reference.difference(ctx.waveform(case.model, **case.source), case.strain)
            found[case.model, name].append((difference, reference.tolerance(case.source)))
    print(f"{title}\n{'model':24}{'back end':10}{'sources':>7}{'mean':>10}{'worst':>10}")
    failures = 0
    for (model, name), pairs in found.items():
        differences, bounds = np.transpose(pairs)
        failed = int(np.sum(~(differences <= bounds)))
        figures = f"{len(pairs):7}{differences.mean():10.1e}{differences.max():10.1e}"
        print(f"{model:24}{name:10}{figures}  {'FAILED' if failed else 'ok'}")
        failures += failed
    print()
    return failures


def run(args: argparse.Namespace) -> int:
    rng = np.random.default_rng(args.seed)
    contexts = _contexts(args)
    failures = _compare("Reference vectors", reference.shipped_cases(), contexts)
    if reference.has_lalsimulation():
        import lalsimulation

        cases = chain.from_iterable(reference.random_cases(rng, m, args.count) for m in MODELS)
        failures += _compare(
            f"LALSimulation {lalsimulation.__version__}",
            common.progress(cases, "comparing", "source", total=len(MODELS) * args.count),
            contexts,
        )
    else:
        print("Random sources were not compared: LALSimulation (lalsuite) is not installed.")
    if failures:
        raise RuntimeError(f"{failures} waveforms differ from the reference by more than the bound")
    print("All within bounds.")
    return 0
