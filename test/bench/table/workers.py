"""Shares the timings out among pinned processes, of which one at a time uses the GPU."""

import importlib
import multiprocessing
import os
import sys
import time
import traceback
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import process
import report
from cases import Cell, seconds
from inputs import ANALYSES, GRIDS, SEGMENTS, Scene
from limits import Core, Gpu

# Each module that has `cases(scene)`, and its inputs.
SUITES = {
    "c_cells": GRIDS + SEGMENTS,
    "python_cells": GRIDS + SEGMENTS,
    "lal_cells": GRIDS,
    "bilby_cells": GRIDS + ANALYSES,
    "pycbc_cells": GRIDS + SEGMENTS,
    "command_cells": GRIDS,
    "ripple_peers": GRIDS + SEGMENTS,
    "torch_peers": GRIDS + SEGMENTS,
}
CPU_ONLY = ("pycbc_cells",)
MOST_GPU_PROCESSES = 7  # most of them compile, and JAX keeps some of the GPU's memory in each


def _time_suite(suite, scene, deadline):
    """What `cases` does before it returns, such as compiling, does not hold up the GPU."""
    if time.monotonic() > deadline:
        raise TimeoutError
    cases = importlib.import_module(suite).cases(scene)
    clock, timings = time.perf_counter if scene.gpu else time.process_time, []
    with process.turn:
        for case in cases:
            warm = scene.gpu or isinstance(case, Cell)
            each = seconds(case.call, case.clock or clock, warm) / case.count
            key = scene.model, scene.input.name, scene.gpu
            timings.append(report.Timing(*key, case._replace(call=None), each))
    return timings


def _physical_cores():
    """One of the allowed processors from each core."""
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    cores = {Path(siblings.format(cpu)).read_text(): cpu for cpu in os.sched_getaffinity(0)}
    return sorted(cores.values())


def _run_side(args, gpu, cores, notes):
    """The hardware's limits and the timings, from a process on each core."""
    start, spawn = time.monotonic(), multiprocessing.get_context("spawn")
    free_cores = spawn.SimpleQueue()
    for core in cores:
        free_cores.put(core)
    tasks = [
        (place, suite, Scene(model, each, gpu, args.build))
        for suite in args.suites
        for place, each in enumerate(SUITES[suite])
        for model in args.models
        if any(word in each.name for word in args.inputs) and not (gpu and suite in CPU_ONLY)
    ]
    # Taking the suites in step lets some compile while others use the GPU. The two sides start at
    # opposite ends, so that their longest grids do not compete for the memory.
    order = sorted(range(len(tasks)), key=lambda i: tasks[i][0], reverse=gpu)
    lock, timings = spawn.Lock() if gpu else None, []
    with ProcessPoolExecutor(
        len(cores), spawn, process.start, (args.build, free_cores, lock)
    ) as pool:
        hardware = pool.submit((Gpu if gpu else Core).measure, args.build).result()
        futures = {i: pool.submit(_time_suite, *tasks[i][1:], start + args.seconds) for i in order}
        for i, (_, suite, scene) in enumerate(tasks):
            try:
                timings += futures[i].result()
            except ModuleNotFoundError as error:
                notes.add(f"Skipped some of {suite}, for want of {error.name}.")
            except TimeoutError:
                notes.add(f"Skipped some of {scene.input.name}, {scene.backend}, for want of time.")
            except Exception:
                traceback.print_exc()
                notes.add(f"Failed: {suite}, {scene.model}, {scene.input.name}, {scene.backend}.")
        if not gpu:  # A busy neighbour can halve one reading of a shared core.
            hardware = hardware.best(pool.submit(Core.measure, args.build).result())
    print(f"{len(timings)} timings took {time.monotonic() - start:.0f} s", file=sys.stderr)
    return hardware, timings


def run(args, has_gpu, notes):
    """The limits and timings of the CPU's side, and of the GPU's, which has cores of its own."""
    cores = _physical_cores()[: args.jobs]
    for_gpu = min(len(cores) // 2, MOST_GPU_PROCESSES) * has_gpu
    sides = [(False, cores[for_gpu:]), (True, cores[:for_gpu] or cores)][: 1 + has_gpu]
    with ThreadPoolExecutor(2 if for_gpu else 1) as threads:
        return list(threads.map(lambda side: _run_side(args, *side, notes), sides))
