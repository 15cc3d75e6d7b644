import io
import subprocess
import sys
from pathlib import Path

import h5py
import matplotlib.image
import numpy as np
import pytest
from support import BBH, MASSES, MODEL, F, assert_same, expected, expected_batch

import phenomrt
from phenomrt import _core, cli
from phenomrt.cli import reference, strain_plot

OTHER_OPTIONS = [f"--{k.replace('_', '-')}={v}" for k, v in BBH.items() if k != "mass1"]


def from_text(file, **options):
    columns = np.loadtxt(file, **options).T[-5:]
    return columns[0], columns[1::2] + 1j * columns[2::2]


def is_a_picture(path):
    return matplotlib.image.imread(path).std() > 0.05


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_help(run, command):
    assert f"usage: phenomrt {command}" in run(command, "--help")
    assert command in run()


def test_info(run):
    size = phenomrt.arena_size(max_frequencies=10**6, n_streams=8).host
    assert f"{size} bytes" in run("info", "--max-frequencies", "1e6", "--n-streams", "8")


def test_default_waveform(run):
    f, strain = from_text(io.StringIO(run("waveform")))
    assert (f[0], f[-1], len(f)) == (20, 1024, 4017)
    assert_same(strain, phenomrt.waveform(MODEL, f, mass1=36, mass2=29))


def test_a_short_job_starts_no_gpu(run, monkeypatch):
    backends, set_up = [], phenomrt.Context.__init__

    def spy(self, *arguments, **options):
        backends.append(options["backend"])
        set_up(self, *arguments, **options)

    monkeypatch.setattr(phenomrt.Context, "__init__", spy)
    run("waveform")
    monkeypatch.setattr("phenomrt.cli.waveform._BINS_WORTH_A_GPU", 4017)
    run("waveform")
    assert backends == ["cpu", "auto"]


def test_range_and_negative_values(run):
    text = run(
        "waveform", "--spin1z", "-1e-1", "--f-max", "20.3", "--delta-f", "0.1", *OTHER_OPTIONS
    )
    f, strain = from_text(io.StringIO(text))
    assert len(f) == 4
    assert_same(strain, expected(f, spin1z=-0.1))


def test_text_keeps_every_digit(run):
    f, strain = from_text(io.StringIO(run("waveform", "--delta-f", "0.03", "--backend", "cpu")))
    np.testing.assert_array_equal(strain, phenomrt.waveform(MODEL, f, mass1=36, mass2=29))


def test_a_long_npy_file_keeps_its_rows(run):
    Path("two.csv").write_text("mass1,mass2\n36,29\n20,29\n")
    run("waveform", "--sources=two.csv", "--delta-f=0.03", "--backend=cpu", "--output=long.npy")
    found = np.load("long.npy")
    strain = phenomrt.waveform(MODEL, found["frequency"][1], mass1=[36, 20], mass2=29)
    assert found.shape[1] > 2**14
    np.testing.assert_array_equal([found["h_plus"], found["h_cross"]], strain)


def test_numbers_are_printed_as_printf_does(rng):
    decades = 10.0 ** np.arange(-110, 20)
    values = np.hstack(
        [
            rng.choice([-1, 1], 100_000) * 10 ** rng.uniform(-110, 20, 100_000),
            *(np.nextafter(decades, towards) for towards in (0, decades, np.inf)),
            np.outer([1.5, 2, 9], decades).ravel(),
            0.5 ** np.arange(1075),
            [0, -0.0, np.inf, np.nan],
        ]
    )
    assert _core.format_rows(values, 1, " ").split() == [f"{value:.17g}" for value in values]


def test_a_table_whose_columns_are_all_ignored(run):
    np.savetxt("bank.dat", MASSES, header="mass1")
    table = "--sources", "bank.dat", "--ignore-columns", "mass1"
    f, strain = from_text(io.StringIO(run("waveform", *table, "--mass1=36", *OTHER_OPTIONS)))
    assert_same(strain, np.tile(expected(np.unique(f)), len(MASSES)))


def test_negative_seed_is_named(run):
    assert "--seed" in run("check", "--seed", "-1", status=2)


@pytest.mark.parametrize("name", ["h.txt", "h.csv", "h.npy", "h.NPZ", "h.h5"])
def test_a_table_in_every_format(run, backend, name):
    np.savetxt("f.dat", F[::-1])
    np.savetxt("bank.dat", MASSES, header="mass1")
    files = "--sources", "bank.dat", "--frequencies", "f.dat", "-o", name
    run("waveform", *files, "--backend", backend, *OTHER_OPTIONS)
    if name in ("h.txt", "h.csv"):
        _, strain = from_text(name, **({"delimiter": ",", "skiprows": 1} if "csv" in name else {}))
    else:
        file = h5py.File(name) if name == "h.h5" else np.load(name)
        strain = np.array([file["h_plus"], file["h_cross"]])
    assert_same(strain.reshape(2, len(MASSES), -1), expected_batch()[..., ::-1])


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("--mass1 -3", 1, "mass1"),
        ("--model SEOBNRv4", 2, "IMRPhenomPv2"),
        ("--f-lower 20", 2, "see phenomrt waveform --help"),
        ("--mass1 x", 2, "--mass1"),
        ("--f-min 2000", 1, "--f-max 1024"),
        ("--delta-f 1e-12", 1, "GB of memory"),
        ("--sources bank.csv", 1, "bank.csv, line 4: mass2"),
        ("--sources bank.csv --mass1 3", 1, "--mass1"),
        ("--frequencies bank.csv --f-min 3", 1, "not both"),
        ("--frequencies f.txt", 1, "f.txt, line 2: the frequency is -30"),
        ("--frequencies old.txt", 1, "also an input"),
        ("--sources absent.csv", 1, "absent.csv: No such file"),
        ("--plot h.bmp", 1, ".png"),
        ("--plot h.png --f-max 20", 1, "two different frequencies"),
        ("-o h.xlsx", 1, ".npz"),
        ("-o absent/h.txt", 1, "no folder"),
    ],
)
def test_errors_are_one_line_and_lose_nothing(run, arguments, status, cause):
    files = {"old.txt": "20\n", "f.txt": "20\n-30\n", "bank.csv": "mass1,mass2\n36,29\n\n36,-1\n"}
    for name, text in files.items():
        Path(name).write_text(text)
    message = run("waveform", "-o", "old.txt", *arguments.split(), status=status)
    assert cause in message and message.count("\n") == 1
    assert {path.name: path.read_text() for path in Path().iterdir()} == files


def test_plot(run):
    assert run("waveform", "--plot", *OTHER_OPTIONS) == ""
    assert is_a_picture("waveform.png")


def test_the_plots_time_series_is_a_chirp_that_peaks_at_zero():
    t, h = strain_plot._time_series(*strain_plot._resolved(MODEL, BBH, 20, 1024))
    peak = np.abs(h).argmax()
    assert abs(t[peak]) < 0.02 and 1e-21 < abs(h[peak]) < 2e-21


def test_check(run, backend):
    report = run("check", "--count", "5", "--backend", backend)
    assert all(model in report for model in phenomrt.MODELS) and "All within bounds" in report
    assert ("not installed" in report) != reference.has_lalsimulation()


def test_check_notices_a_wrong_result(run, monkeypatch):
    case = next(reference.shipped_cases())
    wrong = case._replace(strain=case.strain * (1 + 1e-9))
    monkeypatch.setattr(reference, "shipped_cases", lambda: [wrong])
    assert "differ from the reference" in run("check", "--count", "1", status=1)


def test_bench(run, backend):
    table = run("bench", "--sizes", "100", "1e3", "--seconds", "0.001", "--backend", backend)
    assert [line.split()[0] for line in table.splitlines()[2:4]] == ["100", "1000"]
    assert ("8 streams" in table) == (backend == "cuda")
    assert is_a_picture("bench-time.png") and is_a_picture("bench-speedup.png")


def test_a_closed_pipe_is_quiet():
    command = [sys.executable, "-m", "phenomrt", "waveform", "--backend", "cpu"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().startswith(b"# IMRPhenomPv2")
        process.stdout.close()
        assert process.stderr.read() == b""
