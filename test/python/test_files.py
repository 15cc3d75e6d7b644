import os

import pytest

from phenomrt.cli.inputs import read_frequencies, read_sources
from phenomrt.files import atomic_path, check_outputs


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        path = tmp_path / "table.txt"
        path.write_bytes(text.encode(encoding))
        return path

    return save


@pytest.mark.parametrize(
    "text",
    [
        "mass1,mass2\n36.5,29\n12,8.125\n",
        "\ufeffMASS1;Mass_2\r\n36.5;29\r\n\r\n;\r\n12;8.125",
        "sep=;\rmass1;mass2\r36,5;29\r12;8,125\r",
        "Bank 7\n2026-01-01\n\nMass 1 (Msun)\tm2\t\t\n36.5\t29\t\t\n12\t8.125\n",
        "# mass1 is the heavier\n# mass1 mass2\n  36.5   29  # first\n% note\n1.2D+1 \t8.125\n",
        ',name,mass2,mass1\n0,"a, b",29,36.5\n1,"two\nlines",8.125,12\n',
        "| mass1 | mass2 |\n| 36.5 | 29 |\n| mass1 | mass2 |\n| 12 | 8.125 |\n",
        "Bank 7\nmass1,mass2\n36.5,29\n12,8.125\n",
        "Bank 7\nname,label,mass1,mass2\na,b c,36.5,29\nrun 2,d,12,8.125\n",
        "mass1, mass2, approximant\n36.5, 29, imrphenomd\n12, 8.125, IMRPhenomD\n",
    ],
)
def test_tables_as_people_save_them(saved, text):
    columns = read_sources(saved(text)).columns
    assert {k: list(v) for k, v in columns.items()} == {"mass1": [36.5, 12], "mass2": [29, 8.125]}


@pytest.mark.parametrize(
    "text",
    [
        "20.5\n30\n",
        "Frequency (Hz)\n20.5\n30\n",
        "A PSD from run 3\n20.5 1e-44\n30 2e-45\n",
        "Run 3\n20.5\n30\n",
        "psd,f\n1e-44,20.5\n2e-45,30\n",
        ",20.5,1\n,30,2\n",
        "20,5\t1,5e-44\n30\t2e-45\n",
    ],
)
def test_frequency_lists(saved, text):
    assert list(read_frequencies(saved(text))[1]) == [20.5, 30]


@pytest.mark.parametrize(
    ("reader", "text", "message"),
    [
        (read_sources, "mass1,mass2\n36,abc\n12,8\n13,9\n", "line 2: mass2 is 'abc'"),
        (read_sources, "mass1,mass2\n#DIV/0!,29\n12,8\n", "line 2: mass1 is '#DIV/0!'"),
        (read_sources, "mass1,mass2\n36,29\n12\n", "line 3: mass2 is missing"),
        (read_sources, "mass1,mass2\n36,5,29\n", "line 2: 3 values"),
        (read_sources, "mass1;distance\n36;1,400\n", "line 2: distance is '1,400'"),
        (read_sources, "mass1;distance\n36,5;1.400\n", "line 2: distance is '1.400'"),
        (read_sources, "mass1,distance (Gpc)\n36,1\n", r"line 1: 'distance \(Gpc\)'"),
        (read_sources, "mass1,inclination (\xb0)\n36,30\n", "line 1: 'inclination"),
        (read_sources, "mass1,spin1z [%]\n36,0.5\n", "line 1: 'spin1z"),
        (read_sources, "mass1,m1\n36,1\n", "line 1: there are 2 columns"),
        (read_sources, "name,mass1\na,36\nb,1\nTotal,37\n", "line 4: this row sums"),
        (read_sources, 'mass1,name\n36,"a\n12,b\n', "line 2: a quote"),
        (read_sources, "m1,model\n36,TaylorF2\n9,IMRPhenomD\n", "line 3: IMRPhenomD follows"),
        (read_sources, "36,29.5\n", "line 1: no header"),
        (read_sources, "mass1,mass2\n", "line 1: there are no rows"),
        (read_frequencies, "2O.5\n30\n", "line 1: column 1 is '2O.5'"),
        (read_frequencies, "#N/A\n30\n", "line 1: column 1 is '#N/A'"),
        (read_frequencies, "20,5\n30,25\n", "line 1: this could be one number or two"),
        (read_frequencies, "20\n20,25\n20,5\n20,75\n21\n", "line 1: .* with a point"),
        (read_frequencies, "20.5 21 22 23\n", "line 1: .* one on each line"),
        (read_frequencies, "f (kHz)\n0.02\n", "line 1: give the frequencies in Hz"),
    ],
)
def test_refusals_name_the_file_and_line(saved, reader, text, message):
    with pytest.raises(ValueError, match="table.txt, " + message):
        reader(saved(text))


def test_encodings(saved):
    text = "Fr\xe9quences\n20.5\n"
    assert list(read_frequencies(saved(text, "cp1252"))[1]) == [20.5]
    with pytest.raises(ValueError, match="UTF-8"):
        read_frequencies(saved(text, "utf-16"))
    with pytest.raises(ValueError, match="not a parameter"):
        read_sources(saved("mass1,inclination (\xb0)\n36,30\n", "cp1252"))


def test_ignored_columns(saved):
    path = saved("mass1,snr,phase\n36,9,1\n")
    assert list(read_sources(path, ["SNR", "phase"]).columns) == ["mass1"]


def test_a_failed_write_leaves_the_old_file(saved):
    path = saved("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old" and list(path.parent.iterdir()) == [path]


def test_a_write_keeps_links_and_permissions(saved):
    path = saved("old")
    path.chmod(0o640)
    link = path.with_name("link")
    link.symlink_to(path)
    with atomic_path(link) as draft:
        draft.write_text("new")
    assert link.is_symlink() and path.read_text() == "new" and path.stat().st_mode & 0o777 == 0o640
    with pytest.raises(ValueError, match="also an input"):
        check_outputs([link], [path])


def test_a_pipe_is_written_in_place(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with atomic_path(pipe) as draft:
        assert draft == pipe
