"""The package installer and `make bench`, against stand-ins for apt, sudo and the executable."""

import os
import pty
import shutil
import subprocess

import pytest
from conftest import ROOT

STAND_INS = {
    "dpkg-query": "echo 'installed have, '; echo 'installed other, virtual (= 1.0), more'; "
    "echo 'config-files removed, '",
    "apt-cache": """case $2 in
        retired) echo "Candidate: (none)" ;;
        gcc) echo "Candidate: $GCC_VERSION" ;;
        clang-) printf '%s\\n' clang-19 clang-tidy-23 clang-22 clang-9 ;;
        *) echo "Candidate: 1.0" ;;
    esac""",
    "cc": '[ -z "${GCC_VERSION:-}" ]',
    "apt-get": 'echo "apt-get $*" >> "$LOG"',
    "sudo": 'echo sudo >> "$LOG"; exec "$@"',
    "id": 'echo "$USER_ID"',
}


def write_script(path, body):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def install(tmp_path):
    """Runs a copy of the installer with lists of its own. Returns the process and what reached apt."""
    for script in ("install-packages.sh", "compiler.sh"):
        shutil.copy(ROOT / "scripts" / script, tmp_path)
    (tmp_path / "packages").mkdir()
    (tmp_path / "packages/build.txt").write_text("# note\nhave\r\n\nfirst | virtual\nremoved\n")
    (tmp_path / "packages/build-more.txt").write_text("absent | neither # why\nretired")
    (tmp_path / "packages/run.txt").write_text("have\n")
    for name, body in STAND_INS.items():
        write_script(tmp_path / "bin" / name, body)
    for name in ["awk", "dirname", "env", "grep", "sed", "sort", "tail", "tr"]:
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    log = tmp_path / "log"
    log.touch()

    def run(*groups, user=0, stdin=subprocess.DEVNULL, **env):
        env |= {"PATH": str(tmp_path / "bin"), "LOG": str(log), "USER_ID": str(user)}
        command = [tmp_path / "install-packages.sh", *groups]
        done = subprocess.run(command, env=env, stdin=stdin, capture_output=True, text=True, check=False)
        return done, log.read_text()

    return run


def test_root_says_what_is_missing_and_installs_it(install):
    done, log = install("build", "run")
    assert done.returncode == 0
    assert done.stderr.startswith("clsweep: installing: absent removed retired ")
    assert "apt offers no retired" in done.stderr
    assert log.endswith("--no-remove absent removed\n")
    assert "sudo" not in log


@pytest.mark.parametrize(("version", "package"), [("4:12.2.0-3", "clang-22"), ("4:14.2.0-1", "gcc")])
def test_a_compiler_that_knows_c23_is_installed_where_there_is_none(install, version, package):
    _, log = install("build", GCC_VERSION=version)
    assert set(log.split("--no-remove")[1].split()) == {"absent", "removed", package}


def test_make_refuses_an_old_compiler_in_one_line(tmp_path):
    words = ["make", "-s", "-j2", "CC=false", f"BUILD={tmp_path}"]
    env = {"PATH": os.environ["PATH"]}
    done = subprocess.run(words, cwd=ROOT, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "GCC 13 or later" in done.stderr.splitlines()[0] and not list(tmp_path.rglob("*.o"))


def test_a_user_at_a_terminal_installs_through_sudo(install):
    ends = pty.openpty()
    done, log = install("build", user=1000, stdin=ends[1])
    for end in ends:
        os.close(end)
    assert done.returncode == 0
    assert log.startswith("sudo\n")
    assert log.endswith("absent removed\n")


@pytest.mark.parametrize(("groups", "code"), [(["build"], 3), (["run", "--optional", "build"], 0)])
def test_anyone_else_is_shown_the_command(install, groups, code):
    done, log = install(*groups, user=1000)
    assert (done.returncode, log) == (code, "")
    assert "apt-get install --no-install-recommends absent removed retired'" in done.stderr


@pytest.mark.parametrize(("group", "env"), [("run", {}), ("build", {"NO_INSTALL": "1"})])
def test_silent_with_nothing_missing_or_switched_off(install, group, env):
    done, log = install(group, **env)
    assert (done.returncode, done.stdout + done.stderr, log) == (0, "", "")


def test_harmless_without_apt(install, tmp_path):
    (tmp_path / "bin/apt-get").unlink()
    done, log = install("build")
    assert (done.returncode, log) == (0, "")
    assert "docs/install.md" in done.stderr


def test_make_bench_passes_values_on_as_text(tmp_path):
    write_script(tmp_path / "clsweep", 'printf "%s\\n" "$@"')
    odd = f"a b';$(shell touch {tmp_path}/ran)`touch {tmp_path}/ran`\"*"
    values = [f"DB={odd}", "DEVICE=Mali G52", "SUITE=stream/triad,* -x", "EFFORT=quick", "ON=one two"]
    done = subprocess.run(
        ["make", "bench", "PARALLEL_MAKE=true", f"BUILD={tmp_path}", "NO_INSTALL=1", *values],
        cwd=ROOT,
        env={"PATH": os.environ["PATH"]},
        capture_output=True,
        text=True,
        check=True,
    )
    options = ["--device=Mali G52", f"--db={odd}", "--effort=quick", "--on=one", "--on=two"]
    assert done.stdout.splitlines() == ["run", *options, "--", "stream/triad", "*", "-x"]
    assert not (tmp_path / "ran").exists()


def test_the_tally_counts_tests_and_steps_that_die():
    steps = r"""
        source scripts/tally.sh
        tally printf '[       OK ] a\n[       OK ] b\n[  PASSED  ] 2 test(s).\n'
        tally sh -c 'printf "[       OK ] a\n[  FAILED  ] b\n 1 FAILED TEST(S)\n"; exit 1'
        tally sh -c 'echo "2 failed, 10 passed, 1 skipped, 1 error in 3s"; exit 1'
        tally false
        tally_finish"""
    done = subprocess.run(["bash", "-c", steps], cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "13 passed, 5 failed")
