"""Time every model, feature and interface beside its fastest peer and the hardware's limit.

doc/table.md explains the output.
"""

import argparse
import os
import sys
from itertools import chain
from pathlib import Path

import report
from limits import GPU_MODULE
from workers import SUITES, run

import phenomrt


def parse_arguments():
    parser = argparse.ArgumentParser(prog="table", description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=Path("build/test"), help="(default: %(default)s)")
    add("--csv", type=Path, default=Path("build/table.csv"), help="(default: %(default)s)")
    add("--models", nargs="+", choices=phenomrt.MODELS, default=phenomrt.MODELS, metavar="MODEL")
    add("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    add("--inputs", nargs="+", default=[""], metavar="WORD", help="those whose names hold a word")
    add("--jobs", type=int, help="the most processes (default: one for each core)")
    add("--seconds", type=float, default=float("inf"), help="skip what has not begun by then")
    return parser.parse_args()


def main():
    args, notes = parse_arguments(), set()
    args.build = args.build.resolve()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    has_gpu = phenomrt.gpu_count() > 0 and (args.build / GPU_MODULE).exists()
    if not has_gpu:
        notes.add("Skipped the GPU's cells, for want of a GPU or of a build with CUDA.")
    hardware, timings = zip(*run(args, has_gpu, notes), strict=True)
    results = report.join(list(chain(*timings)), *hardware)
    report.write_csv(args.csv, results)
    print(*report.lines(results, args.models), "", *hardware, *sorted(notes), sep="\n")
    return any(note.startswith("Failed") for note in notes)


if __name__ == "__main__":
    sys.exit(main())
