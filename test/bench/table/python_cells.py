"""The Python package's own interfaces. lal_cells.py has LALSimulation's side of them."""

from functools import partial
from itertools import cycle

import numpy as np
from cases import KEPT_FILTER, MADE_FILTER, Cell, in_turn
from inputs import (
    ANTENNA,
    ARRIVAL,
    ROQ_FIRST_TIME,
    ROQ_TIME_STEP,
    SEGMENTS,
    SKY,
    THRESHOLD,
    WINDOW,
)
from limits import filter_work, likelihood_work, strain_work

import phenomrt
from phenomrt import likelihood

SINGLE = "sequence", "single"
BATCH = (*SINGLE, "batch")
OPTIONS = {
    "single": {},
    "complex64": {"dtype": np.complex64},
    "scale": {"scale": 1e20},
    "no cross": {"cross": False},
    "detector": {"detector": True, **ANTENNA},
}


def _context(s, buffer_rows=0, device_rows=0, **limits):
    rows = {"buffer_rows": buffer_rows, "device_rows": device_rows}
    return phenomrt.Context(s.n, backend=s.backend, **rows, **limits)


def _single_cells(s):
    grids = cycle([s.f * (1 + 1e-9), s.f])

    def cell(feature, options, jobs=SINGLE, uniform=False):
        timed = in_turn(partial(ctx.waveform, s.model), [p | options for p in s.sources])
        return Cell("Context", feature, *timed, jobs, strain_work(s, feature, uniform=uniform))

    def new_grid():
        for source in s.sources:
            ctx.set_frequencies(next(grids))
            ctx.waveform(s.model, **source)

    def one_line(grids):
        for source in s.sources:
            phenomrt.waveform(s.model, next(grids), backend=backend, **source)

    backend, rest = s.backend, (len(s.sources), SINGLE, strain_work(s))
    with _context(s, buffer_rows=int(s.gpu)) as ctx:
        ctx.set_frequencies(s.f)
        yield from map(cell, OPTIONS, OPTIONS.values())
        yield cell("out", {"out": ctx.waveform(s.model, **s.sources[0])})
        if s.gpu:
            yield cell("pinned", {"out": ctx.host_buffer()})
        yield Cell("Context", "new grid", new_grid, *rest)
        if s.is_even:
            ctx.set_uniform_grid(s.n, *s.uniform)
            yield cell("uniform grid", {}, ("uniform", "single"), uniform=True)
    yield Cell("waveform()", "single", partial(one_line, cycle([s.f])), *rest)
    yield Cell("waveform()", "new grid", partial(one_line, grids), *rest)


def _batch_cells(s):
    count, columns = s.host_batch, s.columns(s.host_batch)
    rest = count, BATCH, strain_work(s, batch=count)
    with _context(s, max_batch=count, buffer_rows=count * s.gpu) as ctx:
        ctx.set_frequencies(s.f)
        call = partial(ctx.waveform, s.model, **columns)
        yield Cell("Context", "batch", call, *rest)
        if s.gpu:
            pinned = partial(call, out=ctx.host_buffer(rows=count))
            yield Cell("Context", "pinned batch", pinned, *rest)
    call = partial(phenomrt.waveform, s.model, s.f, backend=s.backend, **columns)
    yield Cell("waveform()", "batch", call, *rest)


def _device_cell(s):
    count = s.device_batch
    with _context(s, max_batch=count, device_rows=count) as ctx:
        ctx.set_frequencies(s.f)
        sources, out = s.on_device(count), ctx.device_buffer(rows=count)
        call = partial(ctx.waveform_device, s.model, sources=sources, out=out)
        work = strain_work(s, batch=count, on_device=True)
        yield Cell("Context", "batch", call, count, (*BATCH, "device batch"), work)


def _likelihood_data(s, form):
    noise, psd = [s.noise[0]] * 3, [s.psd] * 3
    if form == "plain":
        return likelihood.GridData(noise, psd, *s.uniform)
    if form == "multiband":
        return likelihood.MultibandData(s.f, noise, psd)
    if form == "relative binning":
        a, b = [s.noise[0, 1:]] * 3, [s.psd[1:]] * 3
        return likelihood.BinnedData(s.f, noise, a, a, b, b)
    bases = [likelihood.RoqBasis(s.f, [s.noise] * 3)], [likelihood.RoqBasis(s.f, psd)]
    return likelihood.RoqData(*bases, ROQ_FIRST_TIME, ROQ_TIME_STEP)


def _likelihood_cells(s):
    network, batch = likelihood.Network(["H1", "L1", "V1"], 1126259460), s.likelihood_batch
    points = [
        p | SKY | {"time_shift": ARRIVAL} for p in ([s.columns(batch)] if s.gpu else s.sources)
    ]
    for form in s.forms:
        data = _likelihood_data(s, form)
        with phenomrt.Likelihood(network, data, backend=s.backend, max_batch=batch) as each:
            call, calls = in_turn(partial(each.log_ratio, s.model), points)
            jobs = "uniform and sums" if form == "plain" else "sequence and sums", "likelihood"
            yield Cell(
                "Likelihood", form, call, calls * batch, jobs, likelihood_work(s, form, batch)
            )


def _filter_cells(s):
    count, rule = s.filter_batch, {"threshold": THRESHOLD, "window": WINDOW}
    segment = 2 * (s.n - 1), *s.uniform[:2]
    with phenomrt.MatchedFilter(*segment, max_kept=count, backend=s.backend) as matched:
        matched.set_data(s.noise[0], s.psd)
        call = partial(matched.filter, s.model, **rule, **s.columns(count))
        yield Cell("MatchedFilter", "filter", call, count, MADE_FILTER, filter_work(s))
        matched.keep(s.model, **s.columns(count))
        call = partial(matched.filter_kept, count, **rule)
        yield Cell("MatchedFilter", "kept", call, count, KEPT_FILTER, filter_work(s, kept=True))


def cases(s):
    if s.input in SEGMENTS:
        yield from _filter_cells(s)
        return
    yield from _single_cells(s)
    yield from _batch_cells(s)
    if s.gpu:
        yield from _device_cell(s)
    yield from _likelihood_cells(s)
    if s.model == phenomrt.MODELS[0]:
        yield Cell("Context", "init", lambda: _context(s).close(), 1)
