"""A worker's start. It imports little, so that the C module is the first to load its libraries."""

import ctypes
import os
from contextlib import nullcontext

C_MODULE = "test/bench/libtable_calls.so"

turn = nullcontext()  # held while timing


def start(build, cores, gpu_lock):
    global turn
    os.sched_setaffinity(0, [cores.get()])
    if gpu_lock:
        turn = gpu_lock
    else:
        os.environ.update(CUDA_VISIBLE_DEVICES="", JAX_PLATFORMS="cpu")
    # LALSimulation may need a newer OpenSSL than the one that importing NumPy would load.
    if (build / C_MODULE).exists():
        ctypes.CDLL(str(build / C_MODULE))
