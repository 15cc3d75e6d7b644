"""Injections, priors and bases from which bilby's likelihoods and phenomrt's are both built."""

import bilby
import h5py
import numpy as np
from bilby.core.prior import Gaussian, Uniform
from scipy.special import logsumexp

import phenomrt
import phenomrt.bilby

bilby.core.utils.logger.setLevel("ERROR")

TIME = 1126259462.4
BLACK_HOLES = {
    "chirp_mass": 28.0,
    "mass_ratio": 0.8,
    "a_1": 0.3,
    "a_2": 0.4,
    "tilt_1": 1.5,
    "tilt_2": 1.9,
    "phi_12": 1.0,
    "phi_jl": 2.0,
    "theta_jn": 2.7,
    "phase": 2.87,
    "luminosity_distance": 2000.0,
    "psi": 1.0,
    "ra": 2.24,
    "dec": -1.22,
    "geocent_time": TIME,
}
NEUTRON_STARS = BLACK_HOLES | {
    "chirp_mass": 1.2,
    "a_1": 0.03,
    "a_2": 0.04,
    "luminosity_distance": 200.0,
    "lambda_1": 300.0,
    "lambda_2": 600.0,
}
# The class, and how the names of its source models end.
FORMS = {
    "plain": ("GravitationalWaveTransient", ""),
    "multiband": ("MBGravitationalWaveTransient", "_frequency_sequence"),
    "binned": ("RelativeBinningGravitationalWaveTransient", "_relative_binning"),
    "roq": ("ROQGravitationalWaveTransient", "_roq"),
}


def generator_for(injection, ending="", **arguments):
    """With bilby's own source model, so that its likelihood calls LALSimulation."""
    tidal = "lambda_1" in injection
    body = "binary_neutron_star" if tidal else "binary_black_hole"
    source = bilby.gw.source
    return bilby.gw.WaveformGenerator(
        frequency_domain_source_model=getattr(source, body + ending, None)
        or getattr(source, f"lal_{body}{ending}"),
        parameter_conversion=getattr(bilby.gw.conversion, f"convert_to_lal_{body}_parameters"),
        waveform_arguments={
            "waveform_approximant": "IMRPhenomPv2_NRTidalv2" if tidal else "IMRPhenomPv2",
            "reference_frequency": 20.0,
        }
        | arguments,
    )


def interferometers_for(injection, duration=4, rate=1024, spline_nodes=0):
    bilby.core.utils.random.seed(150914)
    ifos = bilby.gw.detector.InterferometerList(["H1", "L1", "V1"])
    start = np.floor(injection["geocent_time"]) + 2 - duration
    ifos.set_strain_data_from_power_spectral_densities(rate, duration, start)
    generator = generator_for(injection)
    generator.duration, generator.sampling_frequency = duration, rate
    ifos.inject_signal(injection, waveform_generator=generator, raise_error=False)
    for ifo in ifos if spline_nodes else ():
        ifo.calibration_model = bilby.gw.calibration.CubicSpline(
            f"recalib_{ifo.name}_", ifo.minimum_frequency, ifo.maximum_frequency, spline_nodes
        )
    return ifos


def calibration_names(ifos):
    return [
        f"recalib_{ifo.name}_{kind}_{i}"
        for ifo in ifos
        for kind in ("amplitude", "phase")
        for i in range(getattr(ifo.calibration_model, "n_points", 0))
    ]


def priors_for(injection, ifos):
    """Wide in everything but the chirp mass."""
    priors = bilby.gw.prior.BBHPriorDict()
    del priors["mass_1"], priors["mass_2"]
    chirp_mass, distance, time = (
        injection[key] for key in ("chirp_mass", "luminosity_distance", "geocent_time")
    )
    spread = 0.001 if "lambda_1" in injection else 0.1
    priors["chirp_mass"] = Uniform(chirp_mass * (1 - spread), chirp_mass * (1 + spread))
    priors["mass_ratio"] = Uniform(0.5, 1)
    priors["luminosity_distance"] = bilby.core.prior.PowerLaw(2, distance / 4, distance * 2)
    priors["geocent_time"] = Uniform(time - 0.1, time + 0.1)
    if "lambda_1" in injection:
        priors.update({key: Uniform(0, 0.05) for key in ("a_1", "a_2")})
        priors.update({key: Uniform(0, 2000) for key in ("lambda_1", "lambda_2")})
    priors.update({name: Gaussian(0, 0.05) for name in calibration_names(ifos)})
    return priors


def distance_table(priors, phase):
    """A coarser table than bilby's own, which takes minutes to make. Both sides interpolate it."""
    prior = priors["luminosity_distance"]
    distances = np.linspace(prior.minimum, prior.maximum, 40)
    louder, weights = prior.rescale(0.5) / distances, prior.prob(distances)
    h_d = np.hstack((-np.logspace(3, -3, 60), np.logspace(-3, 10, 60)))
    h_d = np.outer(np.logspace(-5, 10, 120) if phase else h_d, louder)
    h_h = np.outer(np.logspace(-5, 10, 80), louder**2)[:, None]
    exponents = (bilby.gw.utils.ln_i0(h_d) if phase else h_d) - h_h / 2
    return {"lookup_table": logsumexp(exponents, b=weights / weights.sum(), axis=-1)}


def _interpolant(training, size):
    """The empirical interpolant of the training set's leading singular vectors, and its nodes."""
    basis = np.linalg.svd(training, full_matrices=False)[2][:size]
    nodes = [np.argmax(np.abs(basis[0]))]
    for i in range(1, size):
        residual = basis[i] - np.linalg.solve(basis[:i, nodes].T, basis[i, nodes]) @ basis[:i]
        nodes.append(np.argmax(np.abs(residual)))
    return np.linalg.solve(basis[:, nodes], basis), nodes


def write_roq_bases(path, rng):
    """Two linear bases and three quadratic ones, for BLACK_HOLES' prior, 4 s and 20 to 512 Hz."""
    f = np.arange(80, 2049) / 4
    with h5py.File(path, "w") as file:
        file.update(minimum_frequency_hz=20, maximum_frequency_hz=512, duration_s=4)
        for kind, size, edges in ("linear", 40, [25, 28, 31]), ("quadratic", 20, [25, 27, 29, 31]):
            ranges = file[f"prior_range_{kind}/chirp_mass"] = np.c_[edges[:-1], edges[1:]]
            for i, bounds in enumerate(ranges):
                q, spins = rng.uniform(0.5, 1, 120), rng.uniform(-0.5, 0.5, (3, 120))
                mass1 = rng.uniform(*bounds, 120) * (1 + q) ** 0.2 / q**0.6
                source = dict(zip(("spin1x", "spin1z", "spin2z"), spins, strict=True))
                source |= {
                    "mass1": mass1,
                    "mass2": q * mass1,
                    "inclination": rng.uniform(0, 3, 120),
                }
                h = phenomrt.waveform("IMRPhenomPv2", f, distance=1e-20, **source)[0]
                basis, nodes = _interpolant(h if kind == "linear" else np.abs(h) ** 2, size + i)
                file[f"basis_{kind}/{i}/basis"] = basis
                file[f"basis_{kind}/{i}/frequency_nodes"] = f[nodes]


def both(form, injection, ifos, change_priors=None, arguments=None, **options):
    """bilby's likelihood, phenomrt's, and the priors as they leave them."""
    name, ending = FORMS[form]
    if form == "binned":
        options["fiducial_parameters"] = injection | dict.fromkeys(calibration_names(ifos), 0.01)
    likelihoods = []
    for package in bilby.gw.likelihood, phenomrt.bilby:
        priors = priors_for(injection, ifos)
        priors.update(change_priors or {})
        if options.get("distance_marginalization"):
            table = distance_table(priors, options.get("phase_marginalization"))
            options["distance_marginalization_lookup_table"] = table
        generator = generator_for(injection, ending, **arguments or {})
        likelihoods.append(getattr(package, name)(ifos, generator, priors=priors, **options))
    return *likelihoods, priors
