"""Installing the daemons that the tests need starts none of them."""

from roots import CHECKOUT, run
from sshd import write_program


def test_the_installer_forbids_starts_and_then_disables_the_services(tmp_path):
    log, sbin = tmp_path / "log", tmp_path / "sbin"
    write_program(sbin / "policy-rc.d", "#!/bin/sh\nexit 0\n")
    stand_ins = {
        "dpkg-query": "true",
        "apt-cache": "echo Candidate: 1",
        "apt-get": f'/usr/sbin/policy-rc.d; echo "$? apt-get $*" >>{log}',
        "systemctl": f'echo "$*" >>{log}',
        "update-rc.d": "true",
    }
    for name, body in stand_ins.items():
        write_program(tmp_path / "bin" / name, f"#!/bin/sh\n{body}\n")
    script = 'mount --bind "$1/sbin" /usr/sbin && NO_INSTALL=0 PATH=$1/bin:$PATH "$2" extra'
    run("unshare", "-Urm", "sh", "-c", script, "-", tmp_path, CHECKOUT / "scripts/install-packages.sh")

    lines = log.read_text().splitlines()
    (install,) = [line for line in lines if "openssh-server" in line]
    assert install.startswith("101 apt-get")
    units = ("ssh.service", "ssh.socket", "munge.service", "slurmctld.service", "slurmd.service")
    assert {f"disable {unit}" for unit in units} <= set(lines)
    assert [path.read_text() for path in sbin.iterdir()] == ["#!/bin/sh\nexit 0\n"]
