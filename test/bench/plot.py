"""Draw the first CPU and GPU tables of bench_single: plot.py OUTPUT.txt FIGURE.png"""

import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np


def first_table(text, heading):
    """Columns: bins, LALSimulation's time, and then a time and a speed-up for each case."""
    lines = text[text.index(heading) :].splitlines()[2:8]
    return np.loadtxt([line.replace("x", "") for line in lines]).T


def main(output, figure):
    text = Path(output).read_text()
    cpu, gpu = first_table(text, "One core."), first_table(text, "GPU. Bins")
    cases = [
        ("one core, AVX-512", cpu, 2),
        ("one core, AVX2", cpu, 6),
        ("GPU, into ordinary memory", gpu, 8),
        ("GPU, into pinned memory", gpu, 2),
    ]
    _, (times, gains) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
    times.loglog(cpu[0], cpu[1], "ko-", label="LALSimulation")
    for label, table, column in cases:
        times.loglog(table[0], table[column], "o-", label=label)
        gains.loglog(table[0], table[column + 1], "o-")
    times.set(xlabel="frequencies", ylabel="microseconds a call")
    gains.set(xlabel="frequencies", ylabel="speed-up over LALSimulation")
    gains.set_yticks([10, 20, 50, 100, 200, 500], labels=["10", "20", "50", "100", "200", "500"])
    times.legend(fontsize="small")
    for axes in (times, gains):
        axes.grid(alpha=0.3)
    plt.suptitle("IMRPhenomPv2, 36 + 29 solar masses")
    plt.savefig(figure, dpi=90)


if __name__ == "__main__":
    main(*sys.argv[1:])
