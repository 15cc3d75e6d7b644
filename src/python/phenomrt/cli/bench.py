"""Time a waveform against the number of frequencies, beside LALSimulation.

It times the CPU and, if there is a GPU: a new context (buffer) for each call; a reused one with 0,
1 and 8 streams; and its pinned host buffer. Every call has new masses, and every frequency is
below the cut-off. A reused context fills arrays that already exist. It prints the median times, and
plots them and the speed-up over LALSimulation or, without that, over the CPU.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import Context, end_frequency
from ..files import check_outputs
from . import common, reference

_LAL, _CPU = "LALSimulation", "CPU"
_STREAMS = (0, 1, 8)
_BYTES_PER_BIN = 500  # an arena with 8 streams, and LALSimulation's arrays

_Frequencies = NDArray[np.float64]
_Call = Callable[..., object]


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_model_option(parser)
    parser.add_argument(
        "--sizes",
        type=common.positive_int,
        nargs="+",
        default=[100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000],
        metavar="N",
        help="numbers of frequencies (default: 1e2 to 1e6)",
    )
    parser.add_argument(
        "--seconds",
        type=common.positive_float,
        default=0.2,
        help="the time to spend on each figure (default: %(default)s)",
    )
    for name in "time", "speedup":
        parser.add_argument(
            f"--{name}-plot",
            type=Path,
            default=Path(f"bench-{name}.png"),
            metavar="FILE",
            help="(default: %(default)s)",
        )
    parser.add_argument("--no-plots", action="store_true", help="print the table only")
    common.add_backend_options(parser)


def seconds_per_call(call: Callable[[int], object], seconds: float) -> float:
    """The median over rounds that fill `seconds`. The call is given a count, to vary its input."""
    call(0)
    count, per_round, rounds = 0, 1, list[float]()
    deadline = time.perf_counter() + seconds
    while len(rounds) < 3 or time.perf_counter() < deadline:
        start = time.perf_counter()
        for i in range(count, count + per_round):
            call(i)
        elapsed = time.perf_counter() - start
        count += per_round
        rounds.append(elapsed / per_round)
        per_round = per_round * 2 if elapsed < 1e-3 else per_round
    return median(rounds)


@contextmanager
def _lalsimulation(model: str, f: _Frequencies) -> Iterator[_Call]:
    yield reference.lalsimulation_on(model, f)


@contextmanager
def _reused(model: str, f: _Frequencies, pinned: bool = False, **options: Any) -> Iterator[_Call]:
    with Context(len(f), buffer_rows=int(pinned), device_rows=0, **options) as ctx:
        ctx.set_frequencies(f)
        out = (
            ctx.host_buffer() if pinned else (np.empty(len(f), complex), np.empty(len(f), complex))
        )
        yield partial(ctx.waveform, model, out=out)


@contextmanager
def _not_reused(model: str, f: _Frequencies, **options: Any) -> Iterator[_Call]:
    def call(**source: float) -> None:
        with _reused(model, f, **options) as once:
            once(**source)

    yield call


def _ways(args: argparse.Namespace) -> dict[str, Any]:
    """Each way to compute, as a context manager that yields the function to time."""
    ways: dict[str, Any] = {_LAL: _lalsimulation} if reference.has_lalsimulation() else {}
    ways[_CPU] = partial(_reused, **common.backend_options(args, "cpu"))
    if common.uses_gpu(args):
        options = common.backend_options(args, "cuda")
        ways["GPU, no reuse"] = partial(_not_reused, n_streams=0, **options)
        for n in _STREAMS:
            ways[f"GPU, {n} stream{'s' * (n != 1)}"] = partial(_reused, n_streams=n, **options)
        ways["GPU, pinned"] = partial(_reused, pinned=True, **options)
    return ways


def _time(way: Any, model: str, n: int, seconds: float) -> float:
    source = reference.random_source(np.random.default_rng(0), model)
    f = np.linspace(20, min(0.95 * end_frequency(model, **source), 1024), n)
    sources = [source | {"mass1": source["mass1"] * (1 + 1e-5 * i)} for i in range(64)]
    with way(model, f) as call:
        return seconds_per_call(lambda i: call(**sources[i % 64]), seconds)


def _plot(path: Path, title: str, label: str, sizes: list[int], curves: dict[str, Any]) -> None:
    from matplotlib.ticker import LogLocator

    with common.figure(path, 8, 5) as drawing:
        axes = drawing.subplots()
        for (name, values), marker in zip(curves.items(), "osv^<>D", strict=False):
            axes.loglog(sizes, values, marker=marker, label=name)
        axes.set(title=title, xlabel="number of frequencies", ylabel=label)
        if np.ptp(np.log10(axes.get_ylim())) < 3:
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.tick_params(which="minor", labelleft=False)
        axes.grid(which="both", alpha=0.2)
        drawing.legend(loc="outside right upper")


def run(args: argparse.Namespace) -> int:
    plots = [] if args.no_plots else [args.time_plot, args.speedup_plot]
    check_outputs(plots)
    for path in plots:
        common.check_plot_path(path)
    sizes, ways = sorted(set(args.sizes)), _ways(args)
    common.require_memory(_BYTES_PER_BIN * sizes[-1], f"{sizes[-1]} frequencies")
    with Context(1, **common.backend_options(args)) as ctx:
        hardware = ", ".join(filter(None, (ctx.info.isa, ctx.info.gpu)))
    title = f"{args.model} ({hardware})"

    times = {name: np.empty(len(sizes)) for name in ways}
    points = [(i, name) for i in range(len(sizes)) for name in ways]
    for i, name in common.progress(points, "timing", "figure"):
        times[name][i] = 1e6 * _time(ways[name], args.model, sizes[i], args.seconds)
    baseline = next(iter(ways))
    speedups = {name: times[baseline] / values for name, values in times.items()}

    print(f"{title}: microseconds per call, and speed-up over {baseline}")
    print(f"{'frequencies':>11}" + "".join(f" {name:>19}" for name in ways))
    for i, n in enumerate(sizes):
        cells = (f"{times[name][i]:.1f} ({speedups[name][i]:.3g}x)" for name in ways)
        print(f"{n:11}" + "".join(f" {cell:>19}" for cell in cells))
    if plots:
        _plot(args.time_plot, title, "time per call (\N{MICRO SIGN}s)", sizes, times)
        _plot(args.speedup_plot, title, f"speed-up over {baseline}", sizes, speedups)
        print(f"Wrote {args.time_plot} and {args.speedup_plot}")
    return 0
