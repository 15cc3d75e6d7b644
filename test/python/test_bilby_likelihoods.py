"""The likelihood classes beside bilby's own, which call LALSimulation."""

import copy
import inspect
import multiprocessing
import pickle

import bilby
import numpy as np
import pandas as pd
import pytest
from bilby.core.prior import Uniform
from bilby_scenes import (
    BLACK_HOLES,
    FORMS,
    NEUTRON_STARS,
    TIME,
    both,
    calibration_names,
    generator_for,
    interferometers_for,
    priors_for,
    write_roq_bases,
)

import phenomrt
import phenomrt.bilby

BOUND = 1e-5
PHASE, DISTANCE, TIMES = ({f"{k}_marginalization": True} for k in ("phase", "distance", "time"))


@pytest.fixture(scope="module")
def ifos():
    return interferometers_for(BLACK_HOLES)


@pytest.fixture(scope="module")
def calibrated():
    return interferometers_for(BLACK_HOLES, spline_nodes=10)


@pytest.fixture(scope="module")
def needs(ifos, tmp_path_factory):
    """The further arguments of each form."""
    path = str(tmp_path_factory.mktemp("roq") / "bases.hdf5")
    write_roq_bases(path, np.random.default_rng(1))
    roq = phenomrt.bilby.ROQGravitationalWaveTransient(
        ifos,
        generator_for(BLACK_HOLES, "_roq"),
        priors_for(BLACK_HOLES, ifos),
        linear_matrix=path,
        quadratic_matrix=path,
    )
    return {form: {} for form in FORMS} | {"roq": {"weights": roq.weights}}


def points_from(priors, injection, count=12):
    """Half from all over the prior, and half on the way from those to the injection."""
    bilby.core.utils.random.seed(1)
    points = [priors.sample() for _ in range(count)]
    for point in points[::2]:
        for key in injection.keys() & priors.non_fixed_keys:
            point[key] = injection[key] + 0.003 * (point[key] - injection[key])
    return points


def assert_agree(stock, ours, points):
    expected = [stock.log_likelihood_ratio(dict(point)) for point in points]
    assert np.isfinite(expected).all()
    found = [ours.log_likelihood_ratio(point) for point in points]
    np.testing.assert_allclose(found, expected, rtol=0, atol=BOUND)
    np.testing.assert_allclose(
        ours.log_likelihood_ratio_batch(pd.DataFrame(points)), expected, rtol=0, atol=BOUND
    )
    return expected


@pytest.mark.parametrize("splines", ["ifos", "calibrated"])
@pytest.mark.parametrize("options", [{}, PHASE, DISTANCE, PHASE | DISTANCE], ids=str)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_agrees_with_bilby(form, options, splines, needs, request):
    stock, ours, priors = both(
        form, BLACK_HOLES, request.getfixturevalue(splines), **options, **needs[form]
    )
    assert_agree(stock, ours, points_from(priors, BLACK_HOLES))


def test_the_roq_bases_are_real_and_all_used(ifos, needs):
    stock, ours, _ = both("roq", BLACK_HOLES, ifos, **needs["roq"])
    plain = both("plain", BLACK_HOLES, ifos)[1].log_likelihood_ratio(BLACK_HOLES)
    assert plain > 50
    assert ours.log_likelihood_ratio(BLACK_HOLES) == pytest.approx(plain, abs=0.5)
    used = set()
    for chirp_mass in 25.5, 27.0, 27.5, 28.0, 28.5, 30.0:
        assert_agree(stock, ours, [BLACK_HOLES | {"chirp_mass": chirp_mass}])
        used.add((stock.basis_number_linear, stock.basis_number_quadratic))
    assert used == {(0, 0), (0, 1), (1, 1), (1, 2)}
    late = BLACK_HOLES | {"geocent_time": TIME + 0.5}
    assert ours.log_likelihood_ratio(late) == stock.log_likelihood_ratio(late) == -np.inf


@pytest.mark.parametrize(
    "options", [{}, PHASE, DISTANCE, PHASE | DISTANCE, {"jitter_time": False}], ids=str
)
def test_time_marginalisation_agrees_with_bilby(calibrated, options):
    # bilby takes the antenna patterns at the data's start, and a sample's prior from the next.
    stock, ours, priors = both("plain", BLACK_HOLES, calibrated, **TIMES, **options)
    assert_agree(stock, ours, points_from(priors, BLACK_HOLES))


def test_time_marginalisation_over_all_the_data(ifos):
    whole = {"geocent_time": Uniform(ifos.start_time, ifos.start_time + ifos.duration)}
    stock, ours, priors = both("plain", BLACK_HOLES, ifos, whole, **TIMES)
    far = [point | {"luminosity_distance": 1e5} for point in points_from(priors, BLACK_HOLES)]
    assert_agree(stock, ours, far)
    with pytest.raises(ValueError, match="start of the data"):
        ours.log_likelihood_ratio(far[0] | {"geocent_time": TIME})


@pytest.mark.parametrize("form", ["plain", "multiband", "binned"])
def test_neutron_stars_agree_with_bilby(form):
    ifos = interferometers_for(NEUTRON_STARS, 16, spline_nodes=5)
    for ifo in ifos:
        ifo.minimum_frequency = 60
    stock, ours, priors = both(form, NEUTRON_STARS, ifos, **PHASE)
    points = points_from(priors, NEUTRON_STARS, 6)
    assert_agree(stock, ours, points)
    for tides in {"lambda_tilde": 400, "delta_lambda_tilde": 30}, {"lambda_tilde": 400}:
        assert_agree(stock, ours, [without(points[0], "lambda_1", "lambda_2") | tides])


def without(point, *keys):
    return {key: value for key, value in point.items() if key not in keys}


MASSES, SPINS = ("chirp_mass", "mass_ratio"), ("a_1", "a_2", "tilt_1", "tilt_2")


@pytest.mark.parametrize(
    ("dropped", "added"),
    [
        (MASSES, {"mass_1": 30, "mass_2": 35}),
        (MASSES, {"total_mass": 65, "symmetric_mass_ratio": 0.24}),
        (MASSES, {"mass_1": 36, "chirp_mass": 28}),
        (MASSES, {"chirp_mass_source": 21, "mass_ratio": 0.7}),
        ((*SPINS, "phi_12", "phi_jl"), {"chi_1": -0.3, "chi_2": 0.0}),
        (SPINS, {"chi_1": 0.2, "chi_1_in_plane": 0.5, "chi_2": -0.1, "a_2": 0.3}),
        (("tilt_1", "theta_jn"), {"cos_tilt_1": 0.3, "cos_theta_jn": -0.8}),
        (("phase",), {"delta_phase": 0.4}),
        (("luminosity_distance",), {"redshift": 0.3}),
        ((), {"a_1": 0, "tilt_2": np.pi, "log_prior": -3.0, "lambda_1": 100.0}),
    ],
)
def test_bilbys_parameters_are_converted_as_bilby_does(ifos, dropped, added):
    stock, ours, _ = both("plain", BLACK_HOLES, ifos)
    assert_agree(stock, ours, [without(BLACK_HOLES, *dropped) | added] * 2)


def halved_distance(parameters):
    parameters = parameters | {"luminosity_distance": parameters["luminosity_distance"] / 2}
    return bilby.gw.conversion.convert_to_lal_binary_black_hole_parameters(parameters)


def test_the_users_own_conversion_is_used(ifos):
    stock, ours, priors = both("plain", BLACK_HOLES, ifos)
    for likelihood in stock, ours:
        likelihood.waveform_generator.parameter_conversion = halved_distance
    assert_agree(stock, ours, points_from(priors, BLACK_HOLES, 4))


@pytest.mark.parametrize("form", ["plain", "multiband"])
def test_a_detectors_frame_and_time_agree_with_bilby(ifos, form):
    sky = {
        "zenith": Uniform(0, np.pi),
        "azimuth": Uniform(0, 6),
        "L1_time": Uniform(TIME, TIME + 0.1),
    }
    options = {"reference_frame": "H1L1", "time_reference": "L1"}
    stock, ours, priors = both(form, BLACK_HOLES, ifos, sky, **options)
    points = [without(p, "ra", "dec", "geocent_time") for p in points_from(priors, BLACK_HOLES)]
    assert_agree(stock, ours, points)


@pytest.mark.parametrize("model", phenomrt.MODELS)
def test_every_model_with_a_band_and_notches(model):
    injection = NEUTRON_STARS | {"chirp_mass": 6.0, "geocent_time": 1.0}
    if "Tidal" not in model:
        injection = without(injection, "lambda_1", "lambda_2")
    if model in ("IMRPhenomD", "TaylorF2"):
        injection |= {"tilt_1": 0.0, "tilt_2": np.pi}
    ifos = interferometers_for(injection | {"luminosity_distance": 900.0})
    ifos[0].strain_data.notch_list = [(58, 62)]
    ifos[1].minimum_frequency = 31.3
    arguments = {"waveform_approximant": model, "minimum_frequency": 25.1, "maximum_frequency": 300}
    stock, ours, _ = both("plain", injection, ifos, arguments=arguments)
    assert_agree(stock, ours, [injection | {"luminosity_distance": 900.0}])


def test_changes_to_the_data_and_arguments_are_noticed():
    ifos = interferometers_for(BLACK_HOLES)
    stock, ours, _ = both("plain", BLACK_HOLES, ifos)
    seen = assert_agree(stock, ours, [BLACK_HOLES])

    def check():
        stock.waveform_generator._cache["parameters"] = None
        seen.extend(assert_agree(stock, ours, [BLACK_HOLES]))
        assert seen[-1] != seen[-2]

    ifos.inject_signal(BLACK_HOLES, waveform_generator=stock.waveform_generator)
    check()
    ifos[1].minimum_frequency = 40
    check()
    ifos[2].power_spectral_density = ifos[0].power_spectral_density
    check()
    ifos[0].strain_data._frequency_domain_strain *= 0.5
    check()
    for likelihood in stock, ours:
        likelihood.waveform_generator.waveform_arguments["reference_frequency"] = 50
    check()


def test_a_bad_point_raises_or_is_caught(ifos):
    bad = BLACK_HOLES | {"a_1": 1.5}
    batch = pd.DataFrame([BLACK_HOLES, bad, BLACK_HOLES | {"luminosity_distance": -1}])
    ours = both("plain", BLACK_HOLES, ifos)[1]
    with pytest.raises(ValueError, match=r"a1 is 1\.5"):
        ours.log_likelihood_ratio(bad)
    with pytest.raises(ValueError, match=r"a1 is 1\.5"):
        ours.log_likelihood_ratio_batch(batch)
    for key in "psi", "theta_jn":
        with pytest.raises(KeyError, match=key):
            ours.log_likelihood_ratio(without(BLACK_HOLES, key))
    ours.waveform_generator.waveform_arguments["catch_waveform_errors"] = True
    lowest = np.nan_to_num(-np.inf)
    assert ours.log_likelihood_ratio(bad) == lowest
    expected = ours.log_likelihood_ratio(BLACK_HOLES), lowest, lowest
    np.testing.assert_array_equal(ours.log_likelihood_ratio_batch(batch), expected)


@pytest.mark.parametrize(
    ("form", "options", "named"),
    [
        ("plain", {"calibration_marginalization": True}, "calibration_marginalization"),
        ("multiband", {"linear_interpolation": False}, "linear_interpolation"),
        ("multiband", TIMES, "time_marginalization"),
        ("binned", TIMES, "time_marginalization"),
        ("roq", TIMES, "time_marginalization"),
        ("plain", {"waveform_generator": generator_for(BLACK_HOLES, pn_spin_order=2)}, "pn_spin"),
        ("plain", {"waveform_generator": generator_for(BLACK_HOLES, "_roq")}, "source_model"),
        (
            "plain",
            {"waveform_generator": generator_for(BLACK_HOLES, waveform_approximant="IMRPhenomXP")},
            "IMRPhenomXP",
        ),
    ],
)
def test_what_is_not_implemented_is_refused_by_name(ifos, form, options, named):
    name, ending = FORMS[form]
    given = {"waveform_generator": generator_for(BLACK_HOLES, ending)} | options
    with pytest.raises(ValueError, match=named):
        getattr(phenomrt.bilby, name)(ifos, priors=priors_for(BLACK_HOLES, ifos), **given)


@pytest.mark.parametrize("form", FORMS)
def test_signatures_copies_and_post_processing(form, calibrated, needs):
    stock, ours, priors = both(form, BLACK_HOLES, calibrated, **PHASE, **DISTANCE, **needs[form])
    assert inspect.getfullargspec(type(ours).__init__) == inspect.getfullargspec(
        type(stock).__init__
    )
    point = points_from(priors, BLACK_HOLES)[0]
    value = ours.log_likelihood(point)
    assert value == pytest.approx(stock.log_likelihood(point), abs=BOUND)
    for twin in pickle.loads(pickle.dumps(ours)), copy.deepcopy(ours):
        assert twin.log_likelihood(point) == value
    drawn = []
    for likelihood in stock, ours:
        bilby.core.utils.random.seed(2)
        drawn.append(likelihood.generate_posterior_sample_from_marginalized_likelihood(dict(point)))
    assert drawn[0] == drawn[1]
    with pytest.warns(FutureWarning):
        ours.parameters.update(point)
        assert ours.log_likelihood() == value


def test_relative_binning_can_move_its_fiducial_source(ifos):
    priors = bilby.core.prior.PriorDict(BLACK_HOLES | {"chirp_mass": Uniform(27, 29)})
    ours = phenomrt.bilby.RelativeBinningGravitationalWaveTransient(
        ifos,
        generator_for(BLACK_HOLES, "_relative_binning"),
        fiducial_parameters=BLACK_HOLES | {"chirp_mass": 27.3},
        priors=priors,
        update_fiducial_parameters=True,
        maximization_kwargs={"seed": 1},
    )
    assert ours.fiducial_parameters["chirp_mass"] == pytest.approx(28, abs=0.1)
    expected = bilby.gw.GravitationalWaveTransient.log_likelihood_ratio(ours, BLACK_HOLES)
    assert ours.log_likelihood_ratio(BLACK_HOLES) == pytest.approx(expected, abs=BOUND)


def test_a_forked_pool_gives_the_same_values(ifos):
    _, ours, priors = both("plain", BLACK_HOLES, ifos)
    points = points_from(priors, BLACK_HOLES, 4)
    expected = list(map(ours.log_likelihood_ratio, points))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(ours.log_likelihood_ratio, points) == expected


@pytest.mark.gpu
@pytest.mark.parametrize("form", FORMS)
def test_a_batch_on_the_gpu_agrees(form, calibrated, needs):
    _, ours, priors = both(form, BLACK_HOLES, calibrated, **PHASE, **DISTANCE, **needs[form])
    points = priors.sample(300)
    found = ours.log_likelihood_ratio_batch(points, backend="cuda")
    np.testing.assert_allclose(found, ours.log_likelihood_ratio_batch(points), rtol=0, atol=1e-7)


@pytest.mark.slow
def test_dynesty_with_a_pool_recovers_the_injection(calibrated, tmp_path):
    free = priors_for(BLACK_HOLES, calibrated)
    priors = bilby.gw.prior.BBHPriorDict(
        BLACK_HOLES
        | dict.fromkeys(calibration_names(calibrated), 0.0)
        | {key: free[key] for key in ("chirp_mass", "mass_ratio", "phase", "geocent_time")}
    )
    likelihood = phenomrt.bilby.GravitationalWaveTransient(
        calibrated, generator_for(BLACK_HOLES), priors=priors, **PHASE, **TIMES
    )
    result = bilby.run_sampler(
        likelihood,
        priors,
        sampler="dynesty",
        sample="acceptance-walk",
        naccept=5,
        nlive=60,
        npool=2,
        outdir=str(tmp_path),
        check_point_plot=False,
        conversion_function=bilby.gw.conversion.generate_all_bbh_parameters,
    )
    assert result.posterior["chirp_mass"].median() == pytest.approx(28, abs=1)
    assert result.posterior["geocent_time"].median() == pytest.approx(TIME, abs=0.01)
    assert result.posterior["H1_optimal_snr"].median() > 5
