"""`make install`, the man page and the completion."""

import os
import re
import subprocess

import pytest
from conftest import EXECUTABLE, ROOT


def commands_of(clsweep):
    return re.findall(r"^  (\w+) ", clsweep("--help").stdout, re.M)


def options_of(clsweep, command):
    return set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", clsweep(command, "--help").stdout, re.M))


def output_of(*command, **more):
    done = subprocess.run(command, capture_output=True, text=True, check=True, **more)
    assert done.stderr == ""
    return done.stdout


@pytest.fixture
def complete(clsweep):
    script = clsweep.write("completion", clsweep("manual", "--format", "bash").stdout)
    press_tab = 'source "$0"; COMP_WORDS=(clsweep "$@"); COMP_CWORD=$#; _clsweep; echo "${COMPREPLY[@]}"'
    return lambda *words: set(output_of("bash", "-c", press_tab, script, *words, cwd=script.parent).split())


def test_the_man_page_has_every_command_with_its_options(clsweep):
    page = output_of(
        "groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=300n", input=clsweep("manual").stdout
    )
    sections = dict(re.findall(r"^   clsweep (\w+) (.*?)(?=^   clsweep |^ENVIRONMENT)", page, re.M | re.S))
    assert list(sections) == commands_of(clsweep)
    for command, text in sections.items():
        assert options_of(clsweep, command) - {"--help"} <= set(text.split())


def test_completion_offers_every_command_and_option(clsweep, complete):
    assert complete("") == {*commands_of(clsweep), "--help", "--version"}
    for command in commands_of(clsweep):
        assert complete(command, "--") == options_of(clsweep, command)


def test_completion_offers_choices_suites_and_files(clsweep, complete):
    clsweep.write("strange.cl", "")
    assert complete("run", "--effort", "") == {"quick", "normal", "full"}
    assert complete("run", "--effort", "=", "q") == {"quick"}
    assert complete("run", "--resume", "str") == {"stream", "strange.cl"}
    assert complete("run", "--db", "str") == set()  # bash then completes a file's name


def test_install_and_uninstall_in_a_staging_folder(tmp_path):
    stage = tmp_path / "it's $staged"
    build = os.path.relpath(EXECUTABLE.parent, ROOT)
    make = [
        "make",
        "-s",
        f"BUILD={build}",
        f"--old-file={build}/clsweep",
        f"DESTDIR={stage}",
        "PREFIX=/opt/a b",
    ]
    output_of(*make, "install", cwd=ROOT, env={"PATH": os.environ["PATH"]})
    prefix = stage / "opt/a b"
    assert output_of(prefix / "bin/clsweep", "--version") == output_of(EXECUTABLE, "--version")
    assert (prefix / "share/man/man1/clsweep.1").read_text().startswith(".TH CLSWEEP 1")
    assert "complete -o" in (prefix / "share/bash-completion/completions/clsweep").read_text()
    assert (prefix / "share/doc/clsweep/LICENSE").exists()
    output_of(*make, "uninstall", cwd=ROOT, env={"PATH": os.environ["PATH"]})
    assert [path for path in stage.rglob("*") if path.is_file()] == []
