"""Compute waveforms, and write or plot them.

With no options it prints IMRPhenomPv2 for 36 + 29 solar masses at 1 Mpc, from 20 to 1024 Hz.

examples:
  phenomrt waveform --mass1 39 --mass2 32 --spin1x 0.5 --distance 400 --plot h.png
  phenomrt waveform --sources bank.csv --frequencies psd.txt --output bank.h5
"""

import argparse
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import MODELS, PARAMETERS, Context, SourceError, _core, pack_sources
from ..files import Table, check_outputs
from . import common
from .inputs import SOURCE_PARAMETERS, read_frequencies, read_sources
from .strain_files import SUFFIXES, Waveforms, check_format, write_waveforms
from .strain_plot import check_plottable, plot_waveforms

_DEFAULT_MASSES = {"mass1": 36.0, "mass2": 29.0}
_RANGE = {"f_min": 20.0, "f_max": 1024.0, "delta_f": 0.25}
_BINS_PER_CALL = 1 << 22
_BINS_WORTH_A_GPU = 1 << 26  # on fewer, starting CUDA takes longer than a GPU saves
_BYTES_PER_BIN = 80  # the two polarisations, and a copy for writing
_MEANINGS = {
    "mass": "in solar masses, in the detector's frame",
    "spin": "dimensionless, with z along the orbit's axis",
    "distance": "in Mpc",
    "inclination": "in radians",
    "coa_phase": "in radians",
    "f_ref": "where the spins are given, in Hz; 0 is the lowest frequency",
    "lambda": "tidal deformability",
    "quadrupole": "1 for a black hole; 0 derives it from lambda",
    "time_shift": "delay in seconds",
}


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_model_option(parser, default=None)
    source = parser.add_argument_group("source")
    for name in SOURCE_PARAMETERS:
        default = (_core.SOURCE_DEFAULTS | _DEFAULT_MASSES)[name]
        meaning = _MEANINGS[re.sub(r"\d.*", "", name)]
        source.add_argument(
            _flag(name), type=float, metavar="X", help=f"{meaning} (default: {default:g})"
        )
    source.add_argument(
        "--sources",
        type=Path,
        metavar="FILE",
        help="a table with a source in each row, headed by the names above; "
        "options supply the columns that it lacks",
    )
    source.add_argument(
        "--ignore-columns", nargs="+", default=[], metavar="NAME", help="columns to pass over"
    )
    grid = parser.add_argument_group("frequencies, in Hz")
    for name, default in _RANGE.items():
        grid.add_argument(_flag(name), type=float, metavar="X", help=f"(default: {default:g})")
    grid.add_argument(
        "--frequencies", type=Path, metavar="FILE", help="a list in any order, in place of a range"
    )
    output = parser.add_argument_group("output")
    output.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help=f"{SUFFIXES} (default: print the text)"
    )
    output.add_argument(
        "--plot",
        type=Path,
        nargs="?",
        const=Path("waveform.png"),
        metavar="FILE",
        help="draw amplitude, phase and time series (default name: %(const)s)",
    )
    common.add_backend_options(parser)


def _given(args: argparse.Namespace, names: Any) -> dict[str, Any]:
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _frequencies(args: argparse.Namespace) -> tuple[Table | None, NDArray[np.float64]]:
    given = _given(args, _RANGE)
    if args.frequencies:
        if given:
            raise ValueError(f"give --frequencies or {_flag(next(iter(given)))}, not both")
        return read_frequencies(args.frequencies)
    f_min, f_max, delta_f = (_RANGE | given).values()
    if not (0 <= f_min <= f_max < np.inf and 0 < delta_f < np.inf):
        raise ValueError(
            f"there is no range from --f-min {f_min:g} to --f-max {f_max:g} "
            f"in steps of --delta-f {delta_f:g}"
        )
    steps = (f_max - f_min) / delta_f * (1 + 1e-12)
    common.require_memory(2 * _BYTES_PER_BIN * steps, f"a range of {steps:.3g} frequencies")
    return None, f_min + delta_f * np.arange(int(steps) + 1)


def _sources(args: argparse.Namespace) -> tuple[Table | None, str, dict[str, Any]]:
    given = _given(args, SOURCE_PARAMETERS)
    if not args.sources:
        return None, args.model or MODELS[0], _DEFAULT_MASSES | given
    table, columns, model = read_sources(args.sources, args.ignore_columns)
    for name in SOURCE_PARAMETERS:
        if name in columns and name in given:
            raise table.error(None, f"{name} is a column, so {_flag(name)} cannot be given too")
        if name in _DEFAULT_MASSES and name not in columns | given:
            raise table.error(None, f"there is no column {name}, and no {_flag(name)}")
    if model and args.model and model != args.model:
        raise table.error(0, f"the model is {model}, but --model is {args.model}")
    return table, model or args.model or MODELS[0], columns | given


def _located(error: ValueError, table: Table | None, first_row: int = 0) -> ValueError:
    """Puts a file and line in place of the library's index of a source or a frequency."""
    indexed = re.match(r"(source|frequency) (\d+):? (.*)", str(error))
    if table is None or not indexed:
        return error
    subject = "the frequency " if indexed[1] == "frequency" else ""
    return table.error(first_row + int(indexed[2]), subject + indexed[3])


def _compute_table(ctx: Context, model: str, table: Table, rows: NDArray[np.float64]) -> Any:
    plus, cross = np.empty((2, len(rows), ctx.n_frequencies), complex)
    for start in common.progress(range(0, len(rows), ctx.config.max_batch), "computing", "batch"):
        part = slice(start, start + ctx.config.max_batch)
        try:
            ctx.waveform(model, sources=rows[part], out=(plus[part], cross[part]))
        except SourceError as error:
            raise _located(error, table, start) from None
    if len(silent := np.flatnonzero(~plus.any(axis=1))):
        note = f"the signal ends below these frequencies ({len(silent)} such sources get zeros)"
        print(f"phenomrt waveform: warning: {table.error(silent[0], note)}", file=sys.stderr)
    return plus, cross


def run(args: argparse.Namespace) -> int:
    printing = args.output == Path("-") or not (args.output or args.plot)
    output = None if printing else args.output
    check_outputs([output, args.plot], [args.sources, args.frequencies])
    if output:
        check_format(output)
    if args.plot:
        common.check_plot_path(args.plot)
    table, model, parameters = _sources(args)
    frequency_table, f = _frequencies(args)
    if args.plot:
        check_plottable(f)
    count = len(table) if table else 1
    common.require_memory(_BYTES_PER_BIN * count * len(f), f"{count} x {len(f)} bins")

    batch = min(count, max(_BINS_PER_CALL // len(f), 1))
    brief = args.backend == "auto" and count * len(f) < _BINS_WORTH_A_GPU
    options = common.backend_options(args, "cpu" if brief else None)
    with Context(len(f), max_batch=batch, buffer_rows=0, device_rows=0, **options) as ctx:
        try:
            ctx.set_frequencies(f)
        except ValueError as error:
            raise _located(error, frequency_table) from None
        if table:
            rows = np.broadcast_to(pack_sources(**parameters), (count, len(PARAMETERS)))
            strain = _compute_table(ctx, model, table, rows)
        else:
            strain = ctx.waveform(model, **parameters)
    waveforms = Waveforms(model, parameters, f, *strain)
    if output or printing:
        write_waveforms(output, waveforms)
    if args.plot:
        plot_waveforms(args.plot, waveforms)
    return 0
