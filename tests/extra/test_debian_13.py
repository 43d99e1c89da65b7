"""`make test` in Debian 13, whose gcc, SQLite, gnuplot, PoCL and Mesa are all newer. Needs root and a mirror."""

import os
import re
import shutil

import pytest
from roots import CHECKOUT, run, run_in

pytestmark = [pytest.mark.campaign, pytest.mark.skipif(os.geteuid() != 0, reason="debootstrap needs root")]
TERMINALS = "mkdir -p /dev/pts; mount -t devpts -o newinstance,ptmxmode=666 none /dev/pts; ln -s pts/ptmx /dev"


def test_it_builds_without_a_warning_and_passes(tmp_path):
    root = tmp_path / "root"
    run("debootstrap", "--variant=minbase", "--include=make,mount", "trixie", root)
    shutil.copy("/etc/hosts", root / "etc/hosts")
    shutil.copytree(CHECKOUT, root / "home/clsweep", ignore=shutil.ignore_patterns(".git", "build"))
    done = run_in(root, "sh", "-ec", f"{TERMINALS}; cd /home/clsweep; make test; make strict")
    assert re.search(r"^[1-9]\d* passed, 0 failed$", done.stdout, re.MULTILINE)
    shutil.rmtree(root)
