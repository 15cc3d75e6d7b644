"""Search one detector's data with a bank of templates.

It lists the loudest template at each time where the SNR passes the threshold. It applies no veto,
so a glitch makes a trigger too. Under mpirun the ranks share out the bank, and the GPUs of a node.

examples:
  phenomrt search H-H1_LOSC_4_V2-1126259446-32.hdf5 --plot snr.png
  phenomrt search H1-freqData.dat H1-PSD.dat --bank bank.csv --output triggers.csv
  mpirun -n 8 phenomrt search strain.hdf5 --bank bank.hdf --model IMRPhenomD -o triggers.csv
"""

import argparse
import math
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import MatchedFilter, SourceError, Status, gpu_count
from ...files import check_outputs
from .. import common
from . import triggers as table
from .bank import DEFAULT_MODEL, black_hole_bank, is_hdf5, read_bank
from .ranks import Ranks
from .segments import Plan, Segment, plan_spectra, plan_strain, power_of_two

_SAMPLE_RANGE = 1 << 11, 1 << 24  # of the filter
_MOST_WINDOWS = 1 << 15
_SAMPLES_PER_CALL = {"cpu": 1 << 26, "cuda": 1 << 33}  # a fraction of a second's work


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("data", type=Path, help="a GWOSC HDF5 file, or a table of frequency, real, imaginary")
    add("psd", type=Path, nargs="?", help="with such a table: one of frequency, PSD")
    add(
        "--start-time",
        type=float,
        metavar="GPS",
        help="of the data in a table (default: 0)",
    )
    add = parser.add_argument_group("templates").add_argument
    add(
        "--bank",
        type=Path,
        metavar="FILE",
        help="a table headed mass1, mass2, spin1z and so on, or PyCBC's HDF5 "
        "(default: black holes of 10 to 100 solar masses without spin)",
    )
    add("--model", type=common.model_argument, help=f"(default: the bank's, or {DEFAULT_MODEL})")
    add("--ignore-columns", nargs="+", default=[], metavar="NAME", help="of the bank")
    add = parser.add_argument_group("filter").add_argument
    for flag, default, metavar, meaning in (
        ("--f-min", 20, "HZ", "where the templates start"),
        ("--f-max", 1024, "HZ", "where the band ends"),
        ("--sample-rate", 4096, "HZ", "the least rate of the SNR series"),
        ("--threshold", 6, "SNR", "that a trigger must exceed"),
        ("--window", 1, "SECONDS", "within which only the loudest trigger is kept"),
    ):
        text = f"{meaning} (default: {default})"
        add(flag, type=common.positive_float, default=default, metavar=metavar, help=text)
    add = parser.add_argument_group("output").add_argument
    add("--every-template", action="store_true", help="list each template's own triggers")
    add("-o", "--output", type=Path, metavar="FILE", help=f"{table.SUFFIXES} (default: print it)")
    add("--plot", type=Path, metavar="FILE", help="draw the loudest template's SNR")
    common.add_backend_options(parser)


def _plan(args: argparse.Namespace, longest: float) -> Plan:
    if args.f_max <= args.f_min:
        raise ValueError(f"--f-max is {args.f_max:g}: it must be above --f-min, {args.f_min:g}")
    if args.start_time is not None and not math.isfinite(args.start_time):
        raise ValueError(f"--start-time is {args.start_time}: it must be finite")
    if not is_hdf5(args.data):
        if not args.psd:
            raise ValueError(f"{args.data} is no HDF5 strain file, so a PSD file must follow it")
        start = args.start_time or 0
        return plan_spectra(args.data, args.psd, start, args.f_min, args.f_max, longest)
    if args.psd or args.start_time is not None:
        raise ValueError(f"{args.data} has its own PSD and start time: give neither")
    common.require_package("scipy", "a strain file")
    return plan_strain(args.data, args.f_min, args.f_max, longest)


class _Search:
    """One rank's share. Making it reads and checks every input."""

    def __init__(self, args: argparse.Namespace, ranks: Ranks, resources: ExitStack) -> None:
        self.args, self.ranks = args, ranks
        self.output = None if args.output == Path("-") else args.output
        common.require_package("h5py", "a search")
        if ranks.rank == 0:
            check_outputs([self.output, args.plot], [args.data, args.psd, args.bank])
        if self.output:
            table.check_format(self.output)
        if args.plot:
            common.check_plot_path(args.plot)
        self.bank = (
            read_bank(args.bank, args.model, args.ignore_columns)
            if args.bank
            else black_hole_bank(args.model)
        )
        self.rows = self.bank.rows()
        self.plan = _plan(args, self.bank.longest_duration(args.f_min))
        self.filter = resources.enter_context(self._open_filter())
        self.silent = np.zeros(len(self.rows), bool)

    def _open_filter(self) -> MatchedFilter:
        args, plan = self.args, self.plan
        rate = max(args.sample_rate, 2 * plan.f_max)
        n = max(power_of_two(plan.duration * rate), _SAMPLE_RANGE[0])
        if n > _SAMPLE_RANGE[1]:
            raise ValueError(
                f"{plan.duration:g} s at {rate:g} Hz is more than the filter's {_SAMPLE_RANGE[1]} "
                "samples: raise --f-min to shorten the templates, or lower --sample-rate"
            )
        self.rate = n / plan.duration
        # A peak yields to the next window's, which can be two windows away.
        self.window = int(min(max(args.window * self.rate / 2, 1), n))
        windows = math.ceil(n / self.window)
        if windows > _MOST_WINDOWS:
            least = 2 * plan.duration / _MOST_WINDOWS
            raise ValueError(f"--window is {args.window:g}: it must be at least {least:g} s here")
        options = common.backend_options(args)
        if self.ranks.size > 1 and common.uses_gpu(args) and args.device < gpu_count():
            options["device"] = (args.device + self.ranks.local_rank) % gpu_count()
        band = plan.f_min, plan.f_max
        return MatchedFilter(n, 1 / plan.duration, *band, max_windows=windows, **options)

    def _samples(self, segment: Segment) -> tuple[int, int]:
        begin, end = (math.ceil(t * self.rate - 1e-6) for t in (segment.begin, segment.end))
        return begin, max(end, begin + 1)

    def _filter(self, number: int, templates: NDArray[np.intp]) -> table.Triggers:
        segment = self.plan.segments[number]
        begin, end = self._samples(segment)
        rule = {"threshold": self.args.threshold, "begin": begin, "end": end, "window": self.window}
        result = self.filter.filter(
            self.bank.model, sources=self.rows[templates], strict=False, **rule
        )
        for index in templates[result.statuses == Status.INVALID][:1]:
            try:
                self.filter.filter(self.bank.model, sources=self.rows[index])
            except SourceError as error:
                raise self.bank.error(index, str(error).partition(": ")[2]) from None
        self.silent[templates[result.statuses != Status.OK]] = True
        found = np.empty(len(result.peaks), table.TRIGGER)
        found["time"] = segment.start + result.peaks["time"]
        found["snr"], found["phase"] = result.peaks["snr"], result.peaks["phase"]
        found["template"], found["segment"] = templates[result.peaks["template"]], number
        return found if self.args.every_template else table.thin(found, self.args.window)

    def find(self) -> table.Triggers:
        """This rank's triggers. Ranks take turns along the bank, which evens out its costs."""
        mine = np.arange(self.ranks.rank, len(self.rows), self.ranks.size)
        side = "cuda" if common.uses_gpu(self.args) else "cpu"
        step = max(_SAMPLES_PER_CALL[side] // self.filter.n_samples, 8) * self.args.threads
        segments = self.plan.segments
        calls = [(n, at) for n in range(len(segments)) for at in range(0, len(mine), step)]
        found = [np.empty(0, table.TRIGGER)]
        for number, at in calls if self.ranks.rank else common.progress(calls, "searching", "part"):
            if at == 0:
                self.filter.set_data(*segments[number].spectrum())
            found.append(self._filter(number, mine[at : at + step]))
        return np.concatenate(found)

    def _plot(self, triggers: table.Triggers, silent: NDArray[np.bool_]) -> None:
        best: Any = table.loudest(triggers)
        template = np.argmin(silent) if best is None else best["template"]
        segment = self.plan.segments[0 if best is None else best["segment"]]
        self.filter.set_data(*segment.spectrum())
        result: Any = self.filter.filter(self.bank.model, sources=self.rows[template], series=True)
        samples = np.arange(*self._samples(segment))
        masses = " + ".join(f"{self.bank.columns[m][template]:.4g}" for m in ("mass1", "mass2"))
        title = rf"{self.bank.model}, {masses} $M_\odot$: "
        title += "no trigger in the bank" if best is None else f"SNR {best['snr']:.2f}"
        series = segment.start + samples / self.rate, np.abs(result.series[0, samples])
        table.plot_snr(self.args.plot, title, *series, triggers, self.args.threshold)

    def report(self, parts: list[tuple[table.Triggers, NDArray[np.bool_]]]) -> None:
        """Writes the table and the plot from every rank's triggers and silent templates."""
        triggers = np.concatenate([found for found, _ in parts])
        silent = np.any([unheard for _, unheard in parts], axis=0)
        if silent.any():
            note = f"the signal ends below the band ({silent.sum()} such templates)"
            if silent.all():
                raise self.bank.error(0, note)
            _warn(self.bank.error(int(np.argmax(silent)), note))
        if not self.args.every_template:
            triggers = table.cluster(triggers, self.args.window)
        table.write_triggers(self.output, triggers, self.bank)
        if self.args.plot:
            self._plot(triggers, silent)
        seconds = sum(segment.end - segment.begin for segment in self.plan.segments)
        print(
            f"{len(triggers)} over SNR {self.args.threshold:g} in {seconds:g} s of data, "
            f"from a bank of {len(self.rows)} with {self.bank.model}",
            file=sys.stderr,
        )


def _warn(message: object) -> None:
    print(f"phenomrt search: warning: {message}", file=sys.stderr)


def run(args: argparse.Namespace) -> int:
    ranks = Ranks()
    with ExitStack() as resources:
        search = ranks.together(lambda: _Search(args, ranks, resources))
        for warning in () if ranks.rank else search.plan.warnings:
            _warn(warning)
        if parts := ranks.gather((ranks.together(search.find), search.silent)):
            search.report(parts)
    return 0
