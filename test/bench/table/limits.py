"""The hardware's limits, and the least work that a cell needs of them."""

import ctypes
from functools import partial
from typing import NamedTuple

import numpy as np
from cases import Work, seconds

BIN_OPERATIONS = {"IMRPhenomD": 55, "TaylorF2": 50}
TWISTED_BIN_OPERATIONS = 115
SUM_OPERATIONS = 3 * 4  # (h|d) and (h|h) in three detectors
STORE_SIZES = [2**15, 2**18, 2**20, 2**23, 2**25, 2**27]
GPU_MODULE = "test/bench/libtable_gpu_limits.so"
BIN_BYTES = {"complex64": 16, "no cross": 16, "detector": 16}


def _operations(s, uniform, more=0):
    """For the bins that lie below the end of the signal."""
    delta_f, f_lower, f_final = s.uniform
    if uniform:
        bins = (np.clip(s.ends, f_lower, f_final) - f_lower) / delta_f
    else:
        bins = np.searchsorted(s.f, s.ends)
    return float(bins.mean()) * (BIN_OPERATIONS.get(s.model, TWISTED_BIN_OPERATIONS) + more)


def strain_work(s, feature="", batch=1, *, uniform=False, on_device=False):
    return Work(_operations(s, uniform), BIN_BYTES.get(feature, 32) * s.n, batch, on_device)


def likelihood_work(s, form, batch):
    return Work(_operations(s, form == "plain", SUM_OPERATIONS), 0, batch)


def nodes_work(s, nodes, batch):
    """`likelihood_work` for a number of nodes."""
    each = BIN_OPERATIONS.get(s.model, TWISTED_BIN_OPERATIONS) + SUM_OPERATIONS
    return Work(nodes * each, 0, batch)


def filter_work(s, kept=False):
    """An FFT has 8/3 N log2 N additions, and single precision takes half the time of double."""
    samples = 2 * (s.n - 1)
    making = 0 if kept else _operations(s, True)
    return Work(making + 4 / 3 * samples * np.log2(samples), 0, s.filter_batch)


class Core(NamedTuple):
    """Multiply-adds a second, and bytes stored a second into blocks of each of STORE_SIZES."""

    operations: float
    stores: list

    @classmethod
    def measure(cls, build):
        a, stores = np.ones((768, 768)), []
        for size in STORE_SIZES:
            block = np.ones(size, np.uint8)
            stores.append(size / seconds(partial(block.fill, 1)))
        return cls(len(a) ** 3 / seconds(partial(np.matmul, a, a.copy(), a.copy())), stores)

    def best(self, other):
        return Core(max(self.operations, other.operations), np.maximum(self.stores, other.stores))

    def least_seconds(self, work):
        size = np.searchsorted(STORE_SIZES[1:], work.stored_bytes * work.batch, "right")
        return max(work.operations / self.operations, work.stored_bytes / self.stores[size])

    def __str__(self):
        return (
            f"One core: {self.operations / 1e9:.1f} multiply-adds a ns, and stores of "
            f"{max(self.stores) / 1e9:.0f} GB/s in cache and {self.stores[-1] / 1e9:.0f} beyond."
        )


class Gpu(NamedTuple):
    """Seconds for an empty launch; multiply-adds, bytes stored and bytes sent a second."""

    launch: float
    operations: float
    stores: float
    bus: float

    @classmethod
    def measure(cls, build):
        module = ctypes.CDLL(str(build / GPU_MODULE))

        def call(name, *arguments):
            if error := getattr(module, name)(*arguments):
                raise RuntimeError(f"{name} failed with CUDA error {error}")

        def rate(name, amount, *pointers):
            return amount / seconds(partial(call, name, *pointers, ctypes.c_size_t(amount)))

        device, host, size = ctypes.c_void_p(), ctypes.c_void_p(), 2**30
        call("allocate", ctypes.byref(device), ctypes.byref(host), ctypes.c_size_t(size))
        return cls(
            seconds(module.launch),
            rate("compute", 2**36),
            rate("store", size, device),
            rate("transfer", size, host, device),
        )

    def least_seconds(self, work):
        moving = work.stored_bytes / (self.stores if work.on_device else self.bus)
        return self.launch / work.batch + max(work.operations / self.operations, moving)

    def __str__(self):
        return (
            f"The GPU: {self.operations / 1e9:.0f} multiply-adds a ns, stores of "
            f"{self.stores / 1e9:.0f} GB/s, a bus of {self.bus / 1e9:.0f} GB/s, and an empty "
            f"launch of {1e6 * self.launch:.1f} us."
        )
