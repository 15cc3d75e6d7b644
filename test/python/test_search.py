import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import matplotlib.image
import numpy as np
import pytest

import phenomrt
from phenomrt.cli.search import bank, triggers

RATE, START = 1024, 1_000_000_000
BANK = "mass1,mass2,spin1z\n12,10,0\n36,29,0.2\n60,50,0\n"
SIGNAL = {"mass1": 36, "mass2": 29, "spin1z": 0.2}
LONG = "strain.hdf5", "--bank=bank.csv", "--sample-rate=1024", "--f-max=400", "--threshold=8"


def psd_at(f):
    return 1e-46 * (1 + (40 / np.maximum(f, 5)) ** 8)


def spectrum(seconds, times, snr, rng=None, source=SIGNAL):
    f = np.fft.rfftfreq(seconds * RATE, 1 / RATE)
    h = phenomrt.waveform("IMRPhenomD", f, f_ref=20, **source)[0] * (f >= 20)
    h *= snr / np.sqrt(4 / seconds * np.sum(np.abs(h) ** 2 / psd_at(f)))
    data = sum(h * np.exp(-2j * np.pi * f * time) for time in times)
    if rng:
        data += np.sqrt(seconds * psd_at(f) / 4) * (rng.normal(size=(len(f), 2)) @ [1, 1j])
    return f, data


def write_strain(strain):
    with h5py.File("strain.hdf5", "w") as file:
        file["strain/Strain"] = strain
        file["strain/Strain"].attrs.update(Xstart=START, Xspacing=1 / RATE)


def write_hdf5_bank(**datasets):
    with h5py.File("bank.hdf", "w") as file:
        file.update({"mass1": [12, 36, 60], "mass2": [10.0, 29, 50]} | datasets)


def rows_of(text):
    return np.array([line.split() for line in text.splitlines()[1:]], float)


@pytest.fixture
def search(run):
    """In a folder with a bank, and tables of a signal without noise."""
    Path("bank.csv").write_text(BANK)
    f, data = spectrum(8, [5], 20)
    np.savetxt("data.txt", np.column_stack([f, data.real, data.imag])[100:])
    np.savetxt("psd.txt", np.column_stack([f, psd_at(f)]))
    return lambda *arguments, **options: run("search", *map(str, arguments), **options)


TABLES = "data.txt", "psd.txt", "--bank", "bank.csv"


def test_a_signal_in_tables_is_recovered_exactly(search, backend):
    search(*TABLES, "--start-time=100", "--backend", backend, "-o", "out.csv", "--plot", "snr.png")
    found = np.genfromtxt("out.csv", delimiter=",", names=True)
    assert found.dtype.names == ("time", "snr", "phase", "template", *SIGNAL)
    assert found.item() == pytest.approx((105, 20, 0, 1, *SIGNAL.values()), abs=1e-5)
    assert matplotlib.image.imread("snr.png").std() > 0.05


def test_every_template_can_be_listed_or_none_found(search):
    assert list(rows_of(search(*TABLES))[:, 3]) == [1]
    assert list(rows_of(search(*TABLES, "--every-template"))[:, 3]) == [1, 2]
    assert len(rows_of(search(*TABLES, "--threshold=21", "--plot", "snr.png"))) == 0
    assert Path("snr.png").exists()


def test_signals_are_found_once_across_segments_and_beside_gaps(search, rng, backend):
    # With this bank, segments meet 243 s and 486 s into a stretch.
    times = [1.5, 100, 101.25, 243, 486 - 1 / RATE, 498.5, 531.5, 558.5]
    strain = np.fft.irfft(spectrum(560, times, 15, rng)[1]) * RATE
    strain[500 * RATE : 510 * RATE] = np.nan
    strain[515 * RATE : 530 * RATE] = 0
    write_strain(strain)
    found = rows_of(search(*LONG, "--backend", backend))
    np.testing.assert_allclose(np.sort(found[:, 0] - START), times, atol=0.003)
    np.testing.assert_allclose(found[:, 1], 15, atol=3.5)
    assert set(found[:, 3]) == {1}


def test_a_long_template_keeps_its_snr_at_the_start_of_a_segment(search, rng):
    source = {"mass1": 2.5, "mass2": 2.5}
    Path("bank.csv").write_text("mass1,mass2\n2.5,2.5\n")
    times = np.array([120, 178, 185, 192, 199, 290])
    write_strain(np.fft.irfft(spectrum(300, times, 12, rng, source)[1]) * RATE)
    found = rows_of(search(*LONG))
    np.testing.assert_allclose(np.sort(found[:, 0] - START), times, atol=0.003)
    assert found[:, 1].mean() == pytest.approx(12, abs=1.3)


def test_pycbcs_bank_gives_the_tables_triggers(search):
    expected = search(*TABLES)
    extras = {"spin1z": [0, 0.2, 0], "f_lower": [20.0] * 3, "template_hash": [5, 6, 7]}
    write_hdf5_bank(**extras, approximant=["IMRPhenomD"] * 3, eccentricity=[0.0] * 3)
    assert search(*TABLES, "--bank=bank.hdf") == expected
    write_hdf5_bank(**extras, approximant=["SPAtmplt", "SEOBNRv4_ROM", "SEOBNRv4_ROM"])
    assert "SEOBNRv4_ROM, SPAtmplt: choose" in search(*TABLES, "--bank=bank.hdf", status=1)
    assert search(*TABLES, "--bank=bank.hdf", "--model=IMRPhenomD") == expected
    write_hdf5_bank(eccentricity=[0, 0.1, 0])
    assert "'eccentricity' is not a parameter" in search(*TABLES, "--bank=bank.hdf", status=1)
    write_hdf5_bank(spin1z=[0.2])
    assert "differ in length" in search(*TABLES, "--bank=bank.hdf", status=1)


def test_tables_may_be_rounded_reordered_and_on_another_grid(search):
    data, psd = np.loadtxt("data.txt"), np.loadtxt("psd.txt")
    np.savetxt("data.txt", data[::-1, ::-1], ["%.9e", "%.9e", "%.2f"], ";", header="Im;Re;f (Hz)")
    np.savetxt("psd.txt", psd[::2])
    assert rows_of(search(*TABLES))[0, :3] == pytest.approx([5, 20, 0], abs=1e-3)


def test_a_psd_may_end_in_a_zero_as_pycbcs_do(search):
    replace("psd.txt", -1, 1, 0)
    assert rows_of(search(*TABLES))[0, :3] == pytest.approx([5, 20, 0], abs=1e-3)


def replace(name, row, column, value):
    values = np.loadtxt(name)
    values[row, column] = value
    np.savetxt(name, values)


@pytest.mark.parametrize(
    ("spoil", "arguments", "message"),
    [
        (lambda: replace("data.txt", 200, 1, np.nan), TABLES, "data.txt, line 201: the data"),
        (lambda: replace("data.txt", 200, 0, 37.625), TABLES, "line 202: this frequency is rep"),
        (lambda: replace("data.txt", 200, 0, 600), TABLES, "line 202: the frequencies must be"),
        (lambda: replace("psd.txt", 200, 1, 0), TABLES, "psd.txt, line 201: the PSD must"),
        (lambda: replace("psd.txt", slice(None), 1, 1e-23), TABLES, "not an ASD"),
        (lambda: np.savetxt("psd.txt", np.loadtxt("psd.txt")[400:]), TABLES, "runs from 50 to"),
        (None, ("psd.txt", "data.txt"), "3 columns: frequency, real, imaginary"),
        (lambda: Path("data.txt").write_text("f amp phase\n1 1 1\n"), TABLES, "real, imaginary"),
        (lambda: Path("psd.txt").write_text("f ASD\n1 1\n"), TABLES, "'ASD' is another quantity"),
        (None, ("data.txt",), "a PSD file must follow"),
        (None, ("absent.hdf5",), "absent.hdf5: No such file"),
        (None, (*TABLES, "--f-min=600"), "outside 600 to 1024"),
        (None, (*TABLES, "--f-max=10"), "above --f-min"),
        (None, (*TABLES, "--sample-rate=1e7"), "16777216 samples"),
        (None, (*TABLES, "--window=1e-5", "--sample-rate=1e4"), "--window is 1e-05"),
        (None, (*TABLES, "-o", "bank.csv"), "also an input"),
        (None, (*TABLES, "-o", "out.xlsx"), "must end in"),
        (lambda: Path("bank.csv").write_text(BANK + "9,9,2\n"), TABLES, "line 5: for IMRPhenomD"),
        (
            lambda: Path("bank.csv").write_text(BANK + "90,3,0\n"),
            (*TABLES, "--model=IMRPhenomP"),
            "bank.csv, line 5: .*mass ratio below 20",
        ),
        (lambda: Path("bank.csv").write_text("m1,m2\n9e3,9e3\n"), TABLES, "ends below the band"),
        (lambda: Path("bank.csv").write_text("m1,spin1z\n9,0\n"), TABLES, "no values of mass2"),
        (lambda: Path("cut.hdf5").write_bytes(b"<html>"), ("cut.hdf5",), "cut.hdf5 cannot be"),
        (write_hdf5_bank, ("bank.hdf",), "not a GWOSC file"),
        (lambda: write_strain(np.ones(8 * RATE)), ("strain.hdf5",), "no 16 s without a gap"),
        (lambda: write_strain(np.ones(RATE)), ("strain.hdf5", "psd.txt"), "its own PSD"),
    ],
)
def test_bad_input_is_named(search, spoil, arguments, message):
    if spoil:
        spoil()
    assert re.search(message, search(*arguments, status=1))


def test_clustering_drops_a_trigger_only_for_a_louder_one_nearby(rng):
    found = np.zeros(300, triggers.TRIGGER)
    found["time"], found["snr"] = rng.uniform(0, 100, 300), rng.uniform(6, 9, 300)
    kept = triggers.cluster(found, 1)
    near = np.abs(found["time"] - found["time"][:, None]) <= 1
    unbeaten = ~(near & (found["snr"] > found["snr"][:, None])).any(axis=1)
    assert set(found["time"][unbeaten]) <= set(kept["time"])
    assert np.diff(kept["time"]).min() > 1
    parts = np.concatenate([triggers.thin(found[rank::3], 1) for rank in range(3)])
    np.testing.assert_array_equal(triggers.cluster(parts, 1), kept)


def test_the_built_in_bank_covers_its_range(rng):
    f = np.arange(4097) / 8
    templates = bank.black_hole_bank(None).rows()
    with phenomrt.MatchedFilter(8192, 1 / 8, 20, backend="cpu") as matched:
        for masses in [(10.02, 10.02), (10.6, 10), (95, 10.02), *rng.uniform(10, 40, (5, 2))]:
            source = {"mass1": max(masses), "mass2": min(masses)}
            matched.set_data(spectrum(8, [1], 1, source=source)[1], psd_at(f))
            assert matched.filter("IMRPhenomD", sources=templates).peaks["snr"].max() > 0.97


@pytest.mark.parametrize(("detector", "time", "snr"), [("H", 0.428, 19.6), ("L", 0.421, 13.6)])
def test_gw150914_is_the_only_trigger_in_the_strain(search, gw150914, backend, detector, time, snr):
    (strain,) = gw150914.glob(f"{detector}-*.hdf5")
    masses = np.arange(20, 52, 2)
    pairs = [(m1, m2) for m1 in masses for m2 in masses if m2 <= m1]
    np.savetxt("bank.csv", pairs, header="mass1 mass2")
    (found,) = rows_of(search(strain, "--bank=bank.csv", "--backend", backend))
    assert found[0] == pytest.approx(1126259462 + time, abs=0.002)
    assert found[1] == pytest.approx(snr, abs=0.2)
    assert 28 < (found[4] * found[5]) ** 0.6 / (found[4] + found[5]) ** 0.2 < 33


def test_gw150914s_tables_give_pycbcs_peak(search, gw150914):
    Path("bank.csv").write_text("mass1,mass2\n39,32\n")
    files = gw150914 / "H1-freqData.dat", gw150914 / "H1-PSD.dat"
    found = rows_of(search(*files, "--bank=bank.csv"))[0]
    assert found[:3] == pytest.approx([9946 / 4096, 19.362348457, -1.000821761], rel=1e-6)


def on_ranks(count, *arguments):
    pytest.importorskip("mpi4py")
    if not shutil.which("mpirun"):
        pytest.skip("there is no mpirun")
    allowed = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_rmaps_base_oversubscribe": "1",
        "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    }
    command = ["mpirun", "-n", str(count), sys.executable, "-m", "phenomrt", "search", *arguments]
    return subprocess.run(
        command, env=os.environ | allowed, capture_output=True, text=True, timeout=120, check=False
    )


@pytest.mark.parametrize(("count", "listing"), [(2, ()), (4, ("--every-template",))])
def test_ranks_give_the_triggers_of_one(search, rng, backend, count, listing):
    write_strain(np.fft.irfft(spectrum(32, [9, 20], 15, rng)[1]) * RATE)
    arguments = "strain.hdf5", "--bank=bank.csv", "--threshold=3", "--backend", backend, *listing
    expected = search(*arguments)
    assert len(rows_of(expected)) > 5
    assert on_ranks(count, *arguments).stdout == expected


def test_a_failure_on_one_rank_ends_all_with_one_message(search):
    Path("bank.csv").write_text(BANK + "90,3,0\n")
    done = on_ranks(2, *TABLES, "--model=IMRPhenomP", "-o", "out.csv")
    assert done.returncode != 0
    assert done.stderr.count("bank.csv, line 5") == 1
    assert not Path("out.csv").exists()
