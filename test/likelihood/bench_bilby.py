"""Time one likelihood through bilby's interface, beside bilby's own. Each call has a new point.

"Online" adds distance and phase marginalisation and 10-node calibration splines. The ROQ rows use
random weights on 500 nodes.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))

from bilby_scenes import BLACK_HOLES, FORMS, NEUTRON_STARS, both, interferometers_for

from phenomrt.cli.bench import seconds_per_call

ONLINE = {"distance_marginalization": True, "phase_marginalization": True}


def random_roq_weights(ifos, time):
    rng, top = np.random.default_rng(1), ifos[0].maximum_frequency
    times = time - ifos.start_time + np.arange(-1200, 1200) / 8192
    weights = {"time_samples": times}
    for kind, shape in ("linear", (len(times), 350)), ("quadratic", (150,)):
        weights[f"frequency_nodes_{kind}"] = [np.geomspace(20, top / 2, shape[-1]) + rng.random()]
        for ifo in ifos:
            values = 1e22 * np.exp(1j * rng.uniform(0, 7, shape))
            weights[f"{ifo.name}_{kind}"] = [values if kind == "linear" else 1e25 * abs(values)]
    return weights


def compare(label, form, injection, ifos, **options):
    if form == "roq":
        options["weights"] = random_roq_weights(ifos, injection["geocent_time"])
    *likelihoods, priors = both(form, injection, ifos, **options)
    points = [priors.sample() for _ in range(64)]
    times = [
        min(
            1e6 * seconds_per_call(lambda i, f=each: f.log_likelihood_ratio(points[i % 64]), 0.2)
            for _ in range(3)
        )
        for each in likelihoods
    ]
    print(
        f"{form:10}{label:28}{times[0]:10.1f}{times[1]:10.1f}{times[0] / times[1]:8.1f}x",
        flush=True,
    )


def main():
    print(f"{'microseconds a call':38}{'bilby':>10}{'phenomrt':>10}")
    for label, injection, duration, rate in (
        ("BBH, 4 s", BLACK_HOLES, 4, 2048),
        ("BNS, 128 s", NEUTRON_STARS, 128, 4096),
    ):
        for suffix, nodes, options in ("", 0, {}), (", online", 10, ONLINE):
            ifos = interferometers_for(injection, duration, rate, nodes)
            for form in FORMS:
                compare(label + suffix, form, injection, ifos, **options)
        compare(
            label + ", online, time", "plain", injection, ifos, time_marginalization=True, **ONLINE
        )


if __name__ == "__main__":
    main()
