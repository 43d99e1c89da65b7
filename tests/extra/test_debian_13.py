"""Debian 13, whose gcc, SQLite, gnuplot, PoCL and Mesa are all newer. Needs root and a Debian mirror."""

import os
import re
import shutil

import pytest
from roots import CHECKOUT, run, run_in

pytestmark = [pytest.mark.long, pytest.mark.skipif(os.geteuid() != 0, reason="debootstrap needs root")]
TERMINALS = "mount -t devpts -o newinstance,ptmxmode=666 none /dev/pts; ln -sf pts/ptmx /dev"
# Mesa 25.0's compiler crashes on the image suite's one-component reads; life/image covers images.
RUSTICL = """RUSTICL_ENABLE=llvmpipe SUITES_DRIVERS=/etc/OpenCL/vendors/rusticl.icd python3 -m pytest -q
    tests/extra/test_suites_oclgrind.py -k 'test_driver and integrated and not image'"""


def test_it_builds_without_a_warning_and_passes_and_rusticl_gives_right_answers(tmp_path):
    root = tmp_path / "root"
    run("debootstrap", "--variant=minbase", "--include=make,mount", "trixie", root)
    shutil.copy("/etc/hosts", root / "etc/hosts")
    shutil.copytree(CHECKOUT, root / "home/clsweep", ignore=shutil.ignore_patterns(".git", "build"))

    def shell(line):
        return run_in(root, "sh", "-ec", f"{TERMINALS}; cd /home/clsweep; {' '.join(line.split())}").stdout

    assert re.search(r"^[1-9]\d* passed, 0 failed$", shell("make test"), re.MULTILINE)
    shell("make strict")
    assert re.search(r"^[1-9]\d* passed", shell(RUSTICL), re.MULTILINE)
    shutil.rmtree(root)
