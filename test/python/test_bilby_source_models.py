"""The source models, beside bilby's own and inside its likelihoods and samplers."""

import inspect

import bilby
import numpy as np
import pytest
from support import assert_same

import phenomrt.bilby
from phenomrt.bilby import source_models

GRID = bilby.core.utils.create_frequency_series(2048, 4)
NODES = np.geomspace(20, 1000, 60)
BLACK_HOLES = {
    "mass_1": 39.0,
    "mass_2": 32.0,
    "luminosity_distance": 1500.0,
    "a_1": 0.3,
    "tilt_1": 1.5,
    "phi_12": 1.0,
    "a_2": 0.4,
    "tilt_2": 1.9,
    "phi_jl": 2.0,
    "theta_jn": 2.7,
    "phase": 2.87,
}
NEUTRON_STARS = BLACK_HOLES | {"mass_1": 1.5, "mass_2": 1.3, "lambda_1": 300.0, "lambda_2": 600.0}
INJECTION = BLACK_HOLES | {"psi": 1.0, "ra": 2.24, "dec": -1.22, "geocent_time": 1126259462.4}
FORMS = [
    ("", {}),
    ("", {"minimum_frequency": 20.1, "maximum_frequency": 300.1, "reference_frequency": 100}),
    ("", {"maximum_frequency": 4096, "mode_array": None, "pn_spin_order": -1}),
    ("", {"maximum_frequency": 256}),
    ("_frequency_sequence", {"frequencies": NODES}),
    ("_relative_binning", {"fiducial": 1, "frequency_bin_edges": NODES}),
    ("_relative_binning", {"fiducial": 0, "frequency_bin_edges": NODES, "minimum_frequency": 20}),
    ("_roq", {"frequency_nodes_linear": NODES[::-2], "frequency_nodes_quadratic": NODES[::3]}),
    (
        "_roq",
        {"frequency_nodes": NODES, "linear_indices": [5, 1, 9], "quadratic_indices": [0, 9, 59]},
    ),
]


def both(name):
    stock = getattr(bilby.gw.source, name, None) or getattr(bilby.gw.source, "lal_" + name)
    return getattr(phenomrt.bilby, name), stock


def assert_same_result(ours, stock, bound):
    assert ours.keys() == stock.keys()
    if "plus" in stock:
        assert_same([ours["plus"], ours["cross"]], [stock["plus"], stock["cross"]], bound)
    else:
        for key in stock:
            assert_same_result(ours[key], stock[key], bound)


def compare(name, source, arguments):
    ours, stock = (model(GRID, **source, **arguments) for model in both(name))
    assert_same_result(ours, stock, 1e-10 if source["mass_1"] > 5 else 1e-9)


def test_signatures():
    names = [name for name in vars(source_models) if name.startswith("binary_")]
    assert len(names) == 8
    for name in names:
        ours, stock = (list(inspect.signature(model).parameters)[:-1] for model in both(name))
        assert ours == stock


@pytest.mark.parametrize(("suffix", "arguments"), FORMS)
@pytest.mark.parametrize("model", [None, *phenomrt.MODELS])
def test_stock_values_lengths_and_zeros(suffix, arguments, model):
    chosen = {"waveform_approximant": model} if model else {}
    aligned = {"tilt_1": 0.0, "tilt_2": np.pi} if model in ("IMRPhenomD", "TaylorF2") else {}
    if model is None or "Tidal" not in model:
        compare("binary_black_hole" + suffix, BLACK_HOLES | aligned, arguments | chosen)
    if "Tidal" in str(model) or model == "TaylorF2" or (model is None and suffix != "_roq"):
        compare("binary_neutron_star" + suffix, NEUTRON_STARS | aligned, arguments | chosen)


def test_draws_from_the_prior():
    bilby.core.utils.random.seed(1)
    prior = bilby.gw.prior.BBHPriorDict()
    for _ in range(50):
        draw, _ = bilby.gw.conversion.convert_to_lal_binary_black_hole_parameters(prior.sample())
        compare("binary_black_hole", {key: draw[key] for key in BLACK_HOLES}, {})


def test_aligned_spins_with_j_opposing_l():
    source = BLACK_HOLES | {"mass_2": 4.0, "a_1": 0.9, "tilt_1": np.pi, "a_2": 0.0}
    compare("binary_black_hole", source, {})


def test_quadrupoles():
    compare("binary_neutron_star", NEUTRON_STARS, {"dQuadMon1": 2.0, "dQuadMon2": 4.0})


def test_errors():
    model = phenomrt.bilby.binary_black_hole
    heavy = BLACK_HOLES | {"mass_1": 5000.0}
    assert [m(GRID, **heavy, catch_waveform_errors=True) for m in both(model.__name__)] == [
        None
    ] * 2
    with pytest.raises(ValueError, match="cut-off"):
        model(GRID, **heavy)
    with pytest.raises(ValueError, match="from 0 Hz"):
        model(GRID[80:], **BLACK_HOLES)
    for option, value, named in (
        ("pn_phase_order", 4, "pn_phase_order"),
        ("mode_array", [[2, 2]], "mode_array"),
        ("NonGRDChi2", 0.1, "NonGRDChi2"),
        ("waveform_approximant", "IMRPhenomXPHM", "IMRPhenomXPHM"),
    ):
        with pytest.raises(ValueError, match=named):
            model(GRID, **BLACK_HOLES, catch_waveform_errors=True, **{option: value})
    with pytest.raises(ValueError, match="IMRPhenomD_NRTidal"):
        phenomrt.bilby.binary_neutron_star_roq(GRID, **NEUTRON_STARS, **FORMS[-1][1])


def generator(model):
    return bilby.gw.WaveformGenerator(
        duration=4,
        sampling_frequency=2048,
        frequency_domain_source_model=model,
        waveform_arguments={"waveform_approximant": "IMRPhenomPv2", "reference_frequency": 20},
    )


@pytest.fixture(scope="module")
def detectors():
    bilby.core.utils.random.seed(2)
    network = bilby.gw.detector.InterferometerList(["H1", "L1"])
    network.set_strain_data_from_power_spectral_densities(2048, 4, INJECTION["geocent_time"] - 2)
    stock = generator(bilby.gw.source.lal_binary_black_hole)
    network.inject_signal(parameters=INJECTION, waveform_generator=stock)
    return network


def priors():
    free = {"mass_1": bilby.core.prior.Uniform(35, 43, "mass_1")}
    return bilby.core.prior.PriorDict(INJECTION | free)


def likelihood(suffix, model, detectors):
    classes = bilby.gw.likelihood
    if suffix == "_frequency_sequence":
        return classes.MBGravitationalWaveTransient(
            detectors, generator(model), reference_chirp_mass=25
        )
    if suffix == "_relative_binning":
        return classes.RelativeBinningGravitationalWaveTransient(
            detectors, generator(model), fiducial_parameters=dict(INJECTION)
        )
    if suffix == "_roq":
        # Linear interpolation is a poor basis, but the same one for both models.
        band = GRID[GRID >= 20]
        basis = np.transpose([np.interp(band, NODES, row) for row in np.eye(len(NODES))])
        waveforms = generator(model)
        waveforms.waveform_arguments.update(
            frequency_nodes_linear=NODES, frequency_nodes_quadratic=NODES
        )
        near = INJECTION["geocent_time"] + np.array([-0.01, 0.01])
        times = priors() | {"geocent_time": bilby.core.prior.Uniform(*near)}
        return classes.ROQGravitationalWaveTransient(
            detectors,
            waveforms,
            bilby.core.prior.PriorDict(times),
            linear_matrix=basis.astype(complex),
            quadratic_matrix=basis,
        )
    return classes.GravitationalWaveTransient(detectors, generator(model))


@pytest.mark.parametrize("suffix", ["", "_frequency_sequence", "_relative_binning", "_roq"])
def test_in_bilbys_likelihoods(suffix, detectors):
    ours, stock = (likelihood(suffix, m, detectors) for m in both("binary_black_hole" + suffix))
    for mass in 39.0, 38.5, 41.0:
        point = INJECTION | {"mass_1": mass}
        wanted = stock.log_likelihood_ratio(dict(point))
        assert abs(wanted) < 1e6
        assert ours.log_likelihood_ratio(dict(point)) == pytest.approx(wanted, abs=1e-7, rel=0)


def test_a_run_with_two_processes(detectors, tmp_path):
    """Relative binning has called the model in the parent before the pool starts."""
    model = phenomrt.bilby.binary_black_hole_relative_binning
    result = bilby.run_sampler(
        likelihood("_relative_binning", model, detectors),
        priors(),
        sampler="dynesty",
        nlive=40,
        sample="unif",
        dlogz=1,
        npool=2,
        seed=3,
        outdir=str(tmp_path),
        check_point=False,
        check_point_plot=False,
        print_progress=False,
        save=False,
    )
    assert result.posterior["mass_1"].median() == pytest.approx(39, abs=0.5)
    assert result.posterior["mass_1"].std() < 0.5
