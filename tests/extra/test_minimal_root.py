"""A new user's first commands, in a minimal Debian 12 made by debootstrap. Needs root and a Debian mirror."""

import os
import shutil
import tarfile

import pytest
from roots import CHECKOUT, results_in, run, run_in

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="debootstrap needs root")
BENCH = "make -C /home/clsweep bench DEVICE=all SUITE=stream/triad EFFORT=quick"


def shell(root, line, code=0):
    return run_in(root, "sh", "-ec", line, code=code)


def assert_measured_and_charted(folder, printed):
    winners = [row for row in results_in(folder / "clsweep.db") if row["is_best"]]
    assert {(row["benchmark"], row["status"], row["run_state"]) for row in winners} == {
        ("triad", "ok", "complete")
    }
    assert all(row["gb_per_s"] > 0 for row in winners)
    assert "triad" in printed and "GB/s" in printed
    assert any("triad" in chart.read_text() for chart in folder.rglob("*.svg"))
    assert any(chart.read_bytes().startswith(b"\x89PNG") for chart in folder.rglob("*.png"))


@pytest.fixture(scope="module")
def copy_of_minimal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roots")
    run("debootstrap", "--variant=minbase", "bookworm", folder / "minimal")
    shutil.copy("/etc/hosts", folder / "minimal/etc/hosts")

    def copy(name):
        run("cp", "-a", folder / "minimal", folder / name)
        return folder / name

    yield copy
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def cloned(copy_of_minimal):
    """A root with only git and make added, and a clone of this working tree in /home/clsweep."""
    root = copy_of_minimal("cloned")
    shutil.copytree(
        CHECKOUT, root / "srv/origin", ignore=shutil.ignore_patterns(".git", "build"), symlinks=True
    )
    shell(root, "apt-get -qq install --no-install-recommends git make")
    shell(
        root, "cd /srv/origin; git init; git add .; git -c user.name=test -c user.email= commit -m Snapshot"
    )
    shell(root, "git clone file:///srv/origin /home/clsweep")
    return root


@pytest.fixture(scope="module")
def first_commands(cloned):
    as_nobody = shell(cloned, f"setpriv --reuid=65534 --regid=65534 --clear-groups {BENCH}", code=2)
    return as_nobody, shell(cloned, BENCH)


def test_a_user_without_a_terminal_is_shown_one_command(first_commands):
    (command,) = [line for line in first_commands[0].stderr.splitlines() if "apt-get install" in line]
    assert {"clang-19", "pocl-opencl-icd", "gnuplot-nox"} <= set(command.rstrip("'").split())


def test_make_bench_installs_builds_measures_and_draws(cloned, first_commands):
    assert first_commands[1].stderr.startswith("clsweep: installing: ")
    assert_measured_and_charted(cloned / "home/clsweep/results", first_commands[1].stdout)
    assert shell(cloned, "git -C /home/clsweep status --porcelain").stdout == ""


def test_the_archive_installs_a_program_that_needs_no_sources(cloned, first_commands):
    shell(cloned, "make -C /home/clsweep dist")
    (archive,) = cloned.glob("home/clsweep/build/clsweep-*.tar.gz")
    with tarfile.open(archive) as members:
        assert {name.split("/")[0] for name in members.getnames()} == {archive.name.removesuffix(".tar.gz")}
    shell(
        cloned, "cd /opt; tar xf /home/clsweep/build/*.tar.gz; make -j2 -C clsweep-* install; rm -r clsweep-*"
    )
    done = shell(cloned, "cd /opt; clsweep run stream/triad --effort quick --set n=65536")
    assert_measured_and_charted(cloned / "opt/results", done.stdout)


def test_the_package_brings_all_that_it_needs(copy_of_minimal, cloned, first_commands):
    shell(cloned, "make -C /home/clsweep deb")
    root = copy_of_minimal("packaged")
    (package,) = cloned.glob("home/clsweep/build/clsweep_*.deb")
    shutil.copy(package, root / "tmp")
    shell(root, "apt-get -qq install --no-install-recommends /tmp/clsweep_*.deb")
    done = shell(root, "cd /opt; clsweep run stream/triad --effort quick --set n=65536")
    assert_measured_and_charted(root / "opt/results", done.stdout)
    assert (root / "usr/share/man/man1/clsweep.1.gz").exists()
    shell(root, "dpkg --purge clsweep")
    assert list(root.glob("usr/**/clsweep*")) == []
