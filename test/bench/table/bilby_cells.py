"""bilby's source models and likelihoods, ours beside its own."""

import sys
from functools import partial
from pathlib import Path

import bilby
import numpy as np
from cases import Cell, Peer, in_turn
from inputs import ANALYSES
from limits import nodes_work, strain_work

import phenomrt.bilby

sys.path.append(str(Path(__file__).parents[2] / "python"))

from bilby_scenes import BLACK_HOLES, FORMS, NEUTRON_STARS, both, interferometers_for

NAMES = {"plain": "plain", "multiband": "multiband", "relative binning": "binned", "ROQ": "roq"}
ROQ_NODES = {"linear": 350, "quadratic": 150}


def _source_model(s, form, module, **options):
    tilt, n = 1.1 * s.precesses, s.n
    options |= {"a_1": 0.3, "tilt_1": tilt, "phi_12": 1.0, "a_2": 0.4, "tilt_2": 2 * tilt}
    options |= {"phi_jl": 2.0, "theta_jn": 2.7, "phase": 2.9, "luminosity_distance": 400.0}
    options |= {"reference_frequency": s.input.low, "waveform_approximant": s.model}
    options |= {
        "plain": {"minimum_frequency": s.uniform[1]},
        "multiband": {"frequencies": s.f},
        "relative binning": {"frequency_bin_edges": s.f, "fiducial": 0},
        "ROQ": {
            "frequency_nodes": s.f,
            "linear_indices": np.arange(0, n * 4 // 5),
            "quadratic_indices": np.arange(n * 3 // 5, n),
        },
    }[form]
    name = ("binary_neutron_star" if s.tidal else "binary_black_hole") + FORMS[NAMES[form]][1]
    function = getattr(module, name, None) or getattr(module, "lal_" + name)
    kinds = ("mass", "lambda") if s.tidal else ("mass",)
    sources = [{f"{k}_{i}": p[f"{k}{i}"] for k in kinds for i in (1, 2)} for p in s.sources]
    return in_turn(partial(function, np.linspace(0, s.f[-1], n)), [p | options for p in sources])


def _source_model_cases(s):
    backend = {"backend": "auto"} if s.gpu else {}
    for form in s.forms:
        job, work = f"source model, {form}", strain_work(s, uniform=form == "plain")
        yield Cell("bilby", job, *_source_model(s, form, phenomrt.bilby, **backend), (job,), work)
        if not s.gpu:
            yield Peer("bilby", job, *_source_model(s, form, bilby.gw.source))


def _random_roq_weights(ifos, time):
    rng, top = np.random.default_rng(1), ifos[0].maximum_frequency
    times = time - ifos.start_time + np.arange(-1200, 1200) / 8192
    weights = {"time_samples": times}
    for kind, nodes in ROQ_NODES.items():
        weights[f"frequency_nodes_{kind}"] = [np.geomspace(20, top / 2, nodes) + rng.random()]
        for ifo in ifos:
            values = 1e22 * np.exp(1j * rng.uniform(0, 7, (len(times), nodes)))
            weights[f"{ifo.name}_{kind}"] = [values if kind == "linear" else 1e25 * abs(values[0])]
    return weights


def _nodes(s, form, likelihood, injection):
    """How many of the likelihood's frequencies lie below the end of the injection."""
    arguments = likelihood.waveform_generator.waveform_arguments
    key = {"multiband": "frequencies", "relative binning": "frequency_bin_edges"}.get(form)
    ifo = likelihood.interferometers[0]
    f = arguments[key] if key else ifo.frequency_array[ifo.frequency_mask]
    chirp_mass, ratio = injection["chirp_mass"], injection["mass_ratio"]
    mass1, mass2 = bilby.gw.conversion.chirp_mass_and_mass_ratio_to_component_masses(
        chirp_mass, ratio
    )
    end = phenomrt.end_frequency(s.model, mass1=mass1, mass2=mass2)
    return sum(ROQ_NODES.values()) if form == "ROQ" else np.count_nonzero(f < end)


def _likelihood_cases(s):
    """Black holes in 4 s of data, or for a model with tides neutron stars in 128 s."""
    injection, *data = (NEUTRON_STARS, 128, 4096) if s.tidal else (BLACK_HOLES, 4, 2048)
    ifos = interferometers_for(injection, *data, s.input.calibration_nodes)
    fixed = {} if s.precesses else {"tilt_1": 0.0, "tilt_2": 0.0}
    slow_spins = {} if s.tidal else dict.fromkeys(("a_1", "a_2"), bilby.core.prior.Uniform(0, 0.85))
    found = []
    for form in ["plain"] if "time_marginalization" in s.input.marginalised else NAMES:
        options = dict.fromkeys(s.input.marginalised, True)
        if form == "ROQ":
            options["weights"] = _random_roq_weights(ifos, injection["geocent_time"])
        arguments = {"waveform_approximant": s.model}
        stock, ours, priors = both(
            NAMES[form], injection | fixed, ifos, slow_spins, arguments, **options
        )
        job, nodes = f"likelihood, {form}", _nodes(s, form, stock, injection)
        if s.gpu:
            count = min(2**25 // nodes, 4096)
            points = priors.sample(count) | {k: np.full(count, v) for k, v in fixed.items()}
            call = partial(ours.log_likelihood_ratio_batch, points, "auto", max_batch=count)
            found.append(Cell("bilby", job, call, count, (job,), nodes_work(s, nodes, count)))
            continue
        points = [{"parameters": priors.sample() | fixed} for _ in range(2 if nodes > 1e5 else 16)]
        timed = in_turn(ours.log_likelihood_ratio, points)
        found.append(Cell("bilby", job, *timed, (job,), nodes_work(s, nodes, 1)))
        found.append(Peer("bilby", job, *in_turn(stock.log_likelihood_ratio, points)))
    return found


def cases(s):
    return _likelihood_cases(s) if s.input in ANALYSES else _source_model_cases(s)
