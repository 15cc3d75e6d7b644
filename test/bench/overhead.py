"""Time Python's cost over the C call, with `out=`: overhead.py PATH/TO/libphenomrt.a

The same calls are timed from Python and from a C loop that is built here against that library.
"""

import ctypes
import subprocess
import sys
import timeit
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import phenomrt

CALLS, ROUNDS = 2000, 100
C_LOOP = """
#include <phenomrt/phenomrt.h>
prt_context *make(const double *f, size_t n) {
    prt_config config = prt_config_default();
    config.backend = PRT_BACKEND_CPU;
    prt_context *ctx;
    return prt_create(&config, &ctx) || prt_set_frequencies(ctx, f, n) ? NULL : ctx;
}
int loop(prt_context *ctx, void *plus, void *cross, int calls) {
    int failed = 0;
    for (int i = 0; i < calls; i++) {
        prt_source s = {36 + 1e-6 * i, 29, {0.3, 0.1, 0.2}, {0.1, 0.2, 0.3}, 400, 0.5, 1, 20};
        failed |= prt_waveform(ctx, PRT_IMRPHENOMPV2, &s, plus, cross);
    }
    return failed;
}
"""


def build(library, folder):
    include, target = Path(__file__).parents[2] / "include", Path(folder, "loop.so")
    compiler = ["cc", "-O2", "-shared", "-fPIC", f"-I{include}", "-o", target]
    inputs = ["-xc", "-", "-xnone", library, "-Wl,--exclude-libs,ALL", "-lgsl", "-lm", "-pthread"]
    subprocess.run(compiler + inputs, input=C_LOOP, text=True, check=True)
    c = ctypes.CDLL(str(target))
    c.make.argtypes, c.make.restype = (ctypes.c_void_p, ctypes.c_size_t), ctypes.c_void_p
    c.loop.argtypes = *[ctypes.c_void_p] * 3, ctypes.c_int
    return c


def compare(c, n):
    """The best round of each, taken in turns, in microseconds per call."""
    f, out = np.linspace(20, 600, n), (np.empty(n, complex), np.empty(n, complex))
    ctx, c_ctx = phenomrt.Context(backend="cpu"), c.make(f.ctypes.data, n)
    ctx.set_frequencies(f)

    def from_c():
        if c.loop(c_ctx, out[0].ctypes.data, out[1].ctypes.data, CALLS):
            raise RuntimeError("the C call failed")

    def from_python():
        for i in range(CALLS):
            ctx.waveform(
                "IMRPhenomPv2", mass1=36 + 1e-6 * i, mass2=29, spin1x=0.3, spin1y=0.1, spin1z=0.2,
                spin2x=0.1, spin2y=0.2, spin2z=0.3, distance=400, inclination=0.5, coa_phase=1,
                f_ref=20, out=out,
            )  # fmt: skip

    rounds = [
        [timeit.timeit(way, number=1) for way in (from_c, from_python)] for _ in range(ROUNDS)
    ]
    return 1e6 * np.min(rounds, axis=0) / CALLS


def main():
    if len(sys.argv) != 2:
        raise SystemExit(__doc__ + "It must have been built with -DPHENOMRT_CUDA=OFF.")
    with TemporaryDirectory() as folder:
        c = build(sys.argv[1], folder)
    for n in 1, 100, 1000:
        in_c, in_python = compare(c, n)
        print(f"{n:5} bins: C {in_c:.2f}, Python {in_python:.2f}, cost {in_python - in_c:.2f} us")


if __name__ == "__main__":
    main()
