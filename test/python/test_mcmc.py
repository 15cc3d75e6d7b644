"""The mcmc command."""

from pathlib import Path

import matplotlib.image
import numpy as np
import pytest

SHORT = "mcmc", "--backend=cpu", "--walkers=16", "--steps=200"


def posterior(prefix="mcmc"):
    chain = np.genfromtxt(f"{prefix}-chain.csv", delimiter=",", names=True)
    return chain[chain["burn_in"] == 0]


def test_a_simulated_signal_is_recovered_the_same_way_each_time(run):
    assert "3.00 s into the data" in run(*SHORT)
    samples = posterior()["chirp_mass"]
    assert len(samples) == 16 * 100
    assert abs(samples.mean() - 30) < 3 * samples.std() < 2
    for plot in "trace", "corner":
        assert matplotlib.image.imread(f"mcmc-{plot}.png").std() > 0.05
    run(*SHORT, "--threads=2")
    assert Path("mcmc2-chain.csv").read_text() == Path("mcmc-chain.csv").read_text()


def test_the_posterior_has_no_ripples_from_the_samples_in_time(run):
    run(*SHORT, "--steps=60")
    chain = posterior()
    chain = chain[np.abs(chain["chirp_mass"] - 30) < 0.4]
    offset, values = chain["chirp_mass"] - 30, chain["log_likelihood_ratio"]
    assert np.abs(np.polyval(np.polyfit(offset, values, 5), offset) - values).max() < 0.005


def test_chosen_parameters_are_sampled(run):
    chosen = "--sample", "chirp_mass=20:40", "distance", "--fix", "mass_ratio=0.6"
    run(*SHORT, *chosen, "--time=3", "--f-max=400", "--seed=3", "-o", "two")
    for name, truth in ("chirp_mass", 30), ("distance", 1500):
        samples = posterior("two")[name]
        assert abs(samples.mean() - truth) < 3 * samples.std() < 0.3 * truth


@pytest.mark.parametrize(("detector", "time"), [("H1", 2.43), ("L1", 2.42)])
def test_gw150914_has_a_chirp_mass_near_31(run, gw150914, detector, time):
    files = (str(gw150914 / f"{detector}-{k}.dat") for k in ("freqData", "PSD"))
    assert f"{time} s into the data" in run(*SHORT, *files)
    assert np.median(posterior()["chirp_mass"]) == pytest.approx(31, abs=1.5)


@pytest.mark.parametrize(
    ("arguments", "status", "named"),
    [
        (["data.dat"], 1, "PSD file must follow"),
        (["absent.dat", "psd.dat"], 1, "absent.dat"),
        (["--sample", "mass"], 2, "not one of chirp_mass"),
        (["--sample", "chirp_mass=40:20"], 2, "must ascend"),
        (["--sample", "spin1z"], 1, "chirp_mass must be"),
        (["--fix", "chirp_mass=30"], 1, "given twice"),
        (["--fix", "lambda1=100"], 1, "no tides"),
        (["--walkers=3"], 1, "at least 6"),
        (["--time=9"], 1, "span 0 to 4 s"),
        (["--f-min=2000"], 1, "--f-max"),
        (["-o", "absent/run"], 1, "no folder"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(run, arguments, status, named):
    assert named in run(*SHORT, *arguments, status=status)
    assert not list(Path().iterdir())
