"""Time every model, feature and interface beside its fastest peer and the hardware's limit.

doc/table.md explains the output.
"""

import argparse
import os
import sys
import time
from pathlib import Path

import report
from limits import GPU_MODULE
from workers import SUITES, run_side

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
    return parser.parse_args()


def main():
    args, notes, timings, hardware = parse_arguments(), set(), [], {}
    args.build = args.build.resolve()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    has_gpu = phenomrt.gpu_count() > 0 and (args.build / GPU_MODULE).exists()
    if not has_gpu:
        notes.add("Skipped the GPU's cells, for want of a GPU or of a build with CUDA.")
    for gpu in (False, True)[: 1 + has_gpu]:
        start = time.perf_counter()
        hardware[gpu], found = run_side(args, gpu, notes)
        timings += found
        results = report.join(timings, hardware[False], hardware.get(True))
        report.write_csv(args.csv, results)
        print(f"{len(found)} timings took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    print(*report.lines(results, args.models), "", *hardware.values(), *sorted(notes), sep="\n")
    return any(note.startswith("Failed") for note in notes)


if __name__ == "__main__":
    sys.exit(main())
