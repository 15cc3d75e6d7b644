"""Shares the timings out among pinned processes, of which one at a time uses the GPU."""

import importlib
import multiprocessing
import os
import time
import traceback
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from pathlib import Path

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
    "ripple_peers": GRIDS,
    "torch_peers": GRIDS + SEGMENTS,
}
MOST_GPU_PROCESSES = 12  # JAX keeps a few gigabytes in each
_turn = nullcontext()


def start_worker(cores, gpu_lock):
    global _turn
    os.sched_setaffinity(0, [cores.get()])
    if gpu_lock:
        _turn = gpu_lock
    else:
        os.environ.update(CUDA_VISIBLE_DEVICES="", JAX_PLATFORMS="cpu")


def time_suite(suite, scene):
    """What `cases` does before it returns, such as compiling, does not hold up the GPU."""
    cases = importlib.import_module(suite).cases(scene)
    clock, timings = time.perf_counter if scene.gpu else time.process_time, []
    with _turn:
        for case in cases:
            warm = scene.gpu or isinstance(case, Cell)
            each = seconds(case.call, case.clock or clock, warm) / case.count
            key = scene.model, scene.input.name, scene.gpu
            timings.append(report.Timing(*key, case._replace(call=None), each))
    return timings


def physical_cores():
    """One of the allowed processors from each core."""
    siblings = "/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    cores = {Path(siblings.format(cpu)).read_text(): cpu for cpu in os.sched_getaffinity(0)}
    return sorted(cores.values())


def run_side(args, gpu, notes):
    """The hardware's limits and the timings, from a process on each core."""
    spawn, cores = multiprocessing.get_context("spawn"), physical_cores()[: args.jobs]
    cores = cores[:MOST_GPU_PROCESSES] if gpu else cores
    free_cores = spawn.SimpleQueue()
    for core in cores:
        free_cores.put(core)
    tasks = [
        (suite, Scene(model, each, gpu, args.build))
        for suite in args.suites
        for each in SUITES[suite]
        for model in args.models
        if any(word in each.name for word in args.inputs)
    ]
    lock, timings = spawn.Lock() if gpu else None, []
    with ProcessPoolExecutor(len(cores), spawn, start_worker, (free_cores, lock)) as pool:
        hardware = pool.submit((Gpu if gpu else Core).measure, args.build).result()
        # Taking the suites in step lets some compile while others use the GPU.
        order = sorted(
            range(len(tasks)), key=lambda i: SUITES[tasks[i][0]].index(tasks[i][1].input)
        )
        futures = {i: pool.submit(time_suite, *tasks[i]) for i in order}
        for i, (suite, scene) in enumerate(tasks):
            try:
                timings += futures[i].result()
            except ModuleNotFoundError as error:
                notes.add(f"Skipped some of {suite}, for want of {error.name}.")
            except Exception:
                traceback.print_exc()
                notes.add(f"Failed: {suite}, {scene.model}, {scene.input.name}, {scene.backend}.")
    return hardware, timings
