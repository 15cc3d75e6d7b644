"""Joins each cell to its fastest peer and its limit, and writes the results."""

import csv
from collections import defaultdict
from typing import NamedTuple

from cases import IDLE, Cell

LEAST_SPEED_UP = 2


class Timing(NamedTuple):
    """The seconds for each source of a case, whose call has been dropped."""

    model: str
    input: str
    gpu: bool
    case: tuple
    seconds: float


class Result(NamedTuple):
    """A line of the CSV file. The times are microseconds a source."""

    interface: str
    feature: str
    side: str
    model: str
    input: str
    batch: int
    ours: float
    peer: str | None
    peer_time: float | None
    speed_up: float | None
    limit: float | None
    idle_plugin: float | None
    all_peers: str


def _least_seconds(cell, side, core, gpu):
    """Whichever side computes it, only the core can store into ordinary memory."""
    if side != "auto":
        return (core if side == "CPU" else gpu).least_seconds(cell.work)
    storing = (
        0 if "pinned" in cell.feature else core.least_seconds(cell.work._replace(operations=0))
    )
    return min(core.least_seconds(cell.work), max(gpu.least_seconds(cell.work), storing))


def _result(timing, peers, core, gpu):
    cell, work, ours = timing.case, timing.case.work, 1e6 * timing.seconds
    side = "device" if work and work.on_device else "auto" if timing.gpu else "CPU"
    times = {}
    for job in cell.jobs:
        for peer in peers[timing.model, timing.input, job]:
            if timing.gpu or not peer.gpu:
                name = peer.case.name + " (GPU)" * peer.gpu
                times[name] = min(1e6 * peer.seconds, times.get(name, float("inf")))
    idle, best = times.pop(IDLE, None), min(times, key=times.get, default=None)
    limit = 1e6 * _least_seconds(cell, side, core, gpu) if work else None
    return Result(
        cell.interface, cell.feature, side, timing.model, timing.input, work.batch if work else 1,
        ours, best, times.get(best), best and times[best] / ours, limit, idle,
        "; ".join(f"{name} {time:.4g}" for name, time in times.items()),
    )  # fmt: skip


def join(timings, core, gpu=None):
    peers = defaultdict(list)
    for timing in timings:
        if not isinstance(timing.case, Cell):
            peers[timing.model, timing.input, timing.case.job].append(timing)
    return [_result(t, peers, core, gpu) for t in timings if isinstance(t.case, Cell)]


def write_csv(path, results):
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(Result._fields)
        writer.writerows([f"{x:.4g}" if isinstance(x, float) else x for x in r] for r in results)


def _figure(value):
    return f"{value:.1f}" if value < 9.95 else f"{float(f'{value:.3g}'):.0f}"


def _span(values):
    values = [value for value in values if value]
    return "-".join(dict.fromkeys(map(_figure, (min(values), max(values))))) if values else ""


def _line(*cells):
    return "| " + " | ".join(cells) + " |"


def _rows(results):
    rows = defaultdict(list)
    for r in results:
        rows[r.interface, r.feature, r.side].append(r)
    return rows


def _table(results, models):
    names = (model.removeprefix("IMRPhenom").removeprefix("Pv2_") for model in models)
    yield _line("interface", "feature", "side", *names, "fastest peers", "from limit")
    yield "|---" * (len(models) + 5) + "|"
    for key, row in _rows(results).items():
        spans = (_span(r.speed_up for r in row if r.model == model) for model in models)
        peers = ", ".join(sorted({r.peer for r in row if r.peer})) or "skipped"
        yield _line(*key, *spans, peers, _span(r.ours / r.limit for r in row if r.limit))


def lines(results, models):
    """The report, in Markdown."""
    compared = [r for r in results if r.feature != "init"]
    yield from _table(compared, models)
    slow = [r for r in compared if r.peer and r.speed_up < LEAST_SPEED_UP]
    yield f"\nOf {len(compared)} cells, {len(slow)} are under {LEAST_SPEED_UP}x. Times are in us.\n"
    for label, row in _rows(sorted(slow, key=lambda r: r.speed_up)).items():
        yield "- " + ", ".join(label)
        for r in row:
            bound = f"{IDLE} {r.idle_plugin:.3g}" if r.idle_plugin else f"limit {r.limit:.3g}"
            times = f"ours {r.ours:.3g}, {r.peer} {r.peer_time:.3g}, {bound}"
            yield f"  - {r.model}, {r.input}: {r.speed_up:.2f}x ({times})"
    yield "\nInit, in milliseconds, from the shortest grid to the longest:\n"
    for label, row in _rows(r for r in results if r.feature == "init").items():
        ends = sorted({extreme(r.ours for r in row) for extreme in (min, max)})
        yield f"- {', '.join(label)}: " + " to ".join(f"{us / 1e3:.3g}" for us in ends)
