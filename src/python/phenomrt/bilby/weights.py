"""The data, weights and options that one of bilby's likelihoods has set up, in phenomrt's terms."""

import math
from typing import Any

import bilby
import numpy as np

from ..lal_options import not_implemented
from ..likelihood import (
    BinnedData,
    Detector,
    DistanceTable,
    GridData,
    Marginalisation,
    MultibandData,
    Network,
    RoqBasis,
    RoqData,
)
from .forms import DEFAULT_F_MIN


def detector_of(ifo: Any) -> Detector:
    """The geometry of an interferometer."""
    return Detector(ifo.geometry.vertex.tolist(), ifo.geometry.detector_tensor.tolist())


def network_of(ifos: Any) -> tuple[Network, list[str | None]]:
    """Also the parameter for each calibration value, or None where a detector has no spline."""
    models = [ifo.calibration_model for ifo in ifos]
    for ifo, model in zip(ifos, models, strict=True):
        if type(model) not in (bilby.gw.calibration.Recalibrate, bilby.gw.calibration.CubicSpline):
            raise not_implemented("calibration_model", type(model).__name__)
        if ifo.reference_time is not None:
            raise not_implemented("reference_time", ifo.reference_time)
    counts = {model.n_points for model in models if hasattr(model, "n_points")}
    if len(counts) > 1:
        raise not_implemented("n_points (different for each detector)", sorted(counts))
    nodes = max(counts, default=0)
    bands = [
        (getattr(model, "minimum_frequency", 1), getattr(model, "maximum_frequency", 2))
        for model in models
    ]
    keys = [
        f"{model.prefix}{kind}_{i}" if hasattr(model, "n_points") else None
        for model in models
        for kind in ("amplitude", "phase")
        for i in range(nodes)
    ]
    return Network([detector_of(ifo) for ifo in ifos], ifos.start_time, None, nodes, bands), keys


def grid_data(likelihood: Any) -> GridData:
    """The full grid."""
    ifos, arguments = likelihood.interferometers, likelihood.waveform_generator.waveform_arguments
    return GridData(
        [ifo.frequency_domain_strain for ifo in ifos],
        [np.where(ifo.frequency_mask, ifo.power_spectral_density_array, np.inf) for ifo in ifos],
        ifos.frequency_array[1],
        arguments.get("minimum_frequency", DEFAULT_F_MIN),
        arguments.get("maximum_frequency", ifos.frequency_array[-1]),
    )


def multiband_data(likelihood: Any) -> MultibandData:
    """Neighbouring bands overlap, so the weights at each frequency are added up."""
    f, places = np.unique(likelihood.banded_frequency_points, return_inverse=True)
    names = [ifo.name for ifo in likelihood.interferometers]
    linear, quadratic = np.zeros((len(names), len(f)), complex), np.zeros((len(names), len(f)))
    for row, name in enumerate(names):
        np.add.at(linear[row], places, np.conj(likelihood.linear_coeffs[name]))
        np.add.at(quadratic[row], places, likelihood.quadratic_coeffs[name])
    return MultibandData(f, linear, quadratic)


def binned_data(likelihood: Any) -> BinnedData:
    """Relative binning."""
    names = [ifo.name for ifo in likelihood.interferometers]
    a0, a1, b0, b1 = np.stack([likelihood.summary_data[name] for name in names], axis=1)
    fiducial = [likelihood.per_detector_fiducial_waveform_points[name] for name in names]
    return BinnedData(likelihood.bin_freqs, fiducial, a0, a1, b0.real, b1.real)


def _bases(likelihood: Any, kind: str) -> list[RoqBasis]:
    weights = likelihood.weights
    all_nodes = weights[f"frequency_nodes_{kind}"]
    ranges = weights[f"prior_range_{kind}"] if len(all_nodes) > 1 else {"chirp_mass": [(0, np.inf)]}
    if set(ranges) != {"chirp_mass"}:
        raise not_implemented(f"prior_range_{kind} (other than of chirp_mass)", sorted(ranges))
    bases = []
    for i, nodes in enumerate(all_nodes):
        order = np.argsort(nodes)
        rows = [weights[f"{ifo.name}_{kind}"][i] for ifo in likelihood.interferometers]
        rows = [np.take(row if kind == "linear" else row.real, order, axis=-1) for row in rows]
        lightest, heaviest = ranges["chirp_mass"][i]
        bases.append(RoqBasis(np.take(nodes, order), rows, (lightest, heaviest)))
    return bases


def roq_data(likelihood: Any) -> RoqData:
    """Reduced-order quadrature."""
    first, second = likelihood.weights["time_samples"][:2]
    linear, quadratic = _bases(likelihood, "linear"), _bases(likelihood, "quadratic")
    return RoqData(linear, quadratic, first, second - first)


def _time_range(likelihood: Any) -> tuple[tuple[float, float], float]:
    """The times that bilby sums over, and the log of the share of its prior that they span.

    It gives each sample the prior of the next one, and has no sample before the data's start.
    """
    prior, ifos = likelihood.priors["geocent_time"], likelihood.interferometers
    if type(prior) is not bilby.core.prior.Uniform:
        raise not_implemented("time_marginalization (with a prior that is not Uniform)", prior)
    step = 2 / ifos.sampling_frequency
    earliest = max(prior.minimum - ifos.start_time - step, -step / 2)
    latest = min(prior.maximum - ifos.start_time - step, ifos.duration - step / 2)
    if not earliest < latest:
        raise ValueError(f"the prior on geocent_time lies outside the data: {prior}")
    return (earliest, latest), math.log((latest - earliest) / (prior.maximum - prior.minimum))


def marginalisation_of(likelihood: Any) -> tuple[Marginalisation, float]:
    """Also a constant to add to the log likelihood ratio."""
    table = None
    if likelihood.distance_marginalization:
        spline = likelihood._interp_dist_margd_loglikelihood
        table = DistanceTable(likelihood._ref_dist, *spline.tck)
    times, offset = _time_range(likelihood) if likelihood.time_marginalization else (None, 0.0)
    return Marginalisation(likelihood.phase_marginalization, table, times), offset
