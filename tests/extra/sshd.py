"""A real sshd on loopback, with its own keys and configuration, that stands in for a board."""

import os
import shlex
import shutil
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

from sharing import wait_until

SERVER = """ListenAddress 127.0.0.1:{port}
HostKey {folder}/host_key
AuthorizedKeysFile {folder}/user_key.pub
PidFile none
StrictModes no
UsePAM no
AuthenticationMethods publickey
DisableForwarding yes
PermitUserRC no
SetEnv HOME={folder}
ForceCommand {folder}/login
"""
# Every name leads to this server. The key of `stranger` is not among the known ones.
CLIENT = """Host stranger
    HostKeyAlias stranger
Host *
    HostName 127.0.0.1
    Port {port}
    HostKeyAlias board
    IdentityFile {folder}/user_key
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile {folder}/known_hosts
    GlobalKnownHostsFile /dev/null
    StrictHostKeyChecking yes
    BatchMode yes
"""
# The board cannot see the user's folder, so it has only what was sent. Its state folder has an awkward name.
LOGIN = """#!/bin/sh
echo "a greeting from a login script"
export XDG_STATE_HOME={state} OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd CLSWEEP_LOCKS=$HOME/locks
exec unshare -Urm sh -c 'mount -t tmpfs none "$1" && eval "$2" && exec $SSH_ORIGINAL_COMMAND' \\
    - {hidden} {setup}
"""


def write_program(path, text):
    path.parent.mkdir(exist_ok=True)
    temporary = path.with_suffix(".new")  # a shell may still be reading the old one
    temporary.write_text(text)
    temporary.chmod(0o755)
    temporary.rename(path)


def descendants(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            for child in map(int, listing.read_text().split()):
                found += [child, *descendants(child)]
    return found


def signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


class Board:
    def __init__(self, folder, clsweep):
        self.folder, self.hidden, self.state = folder, clsweep.folder, folder / "it's $my state"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        for key in ("host_key", "user_key"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
        (folder / "known_hosts").write_text("board " + (folder / "host_key.pub").read_text())
        (folder / "sshd_config").write_text(SERVER.format(port=self.port, folder=folder))
        (folder / "ssh_config").write_text(CLIENT.format(port=self.port, folder=folder))
        # ssh finds ~/.ssh through the password file, so $HOME cannot give it another configuration.
        write_program(
            folder / "bin/ssh", f'#!/bin/sh\nexec {shutil.which("ssh")} -F {folder}/ssh_config "$@"\n'
        )
        clsweep.env["PATH"] = f"{folder}/bin:{clsweep.env['PATH']}"
        self.on_login("true")
        self.boot()

    def on_login(self, setup):
        """`setup` is shell code that runs in the session's own mount namespace."""
        words = {"state": self.state, "hidden": self.hidden, "setup": setup}
        write_program(
            self.folder / "login",
            LOGIN.format(**{key: shlex.quote(str(word)) for key, word in words.items()}),
        )

    def boot(self):
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(mode=0o755, exist_ok=True)  # as root, sshd insists on it
        log = self.folder / "sshd.log"
        log.write_text("")
        self.server = subprocess.Popen(["/usr/sbin/sshd", "-D", "-f", self.folder / "sshd_config", "-E", log])
        wait_until(lambda: "listening" in log.read_text() or self.server.poll() is not None)
        assert self.server.poll() is None, log.read_text()

    def drop_connections(self):
        """Ends the server's side of each connection, but not the commands that it started."""
        for pid in descendants(self.server.pid):
            with suppress(FileNotFoundError, ProcessLookupError):
                if Path(f"/proc/{pid}/comm").read_text().startswith("sshd"):
                    os.kill(pid, signal.SIGKILL)

    def power_off(self):
        """Every process is stopped first, so that none sees another die or starts one that is missed."""
        if self.server.poll() is not None:
            return
        stopped = set()
        while running := {self.server.pid, *descendants(self.server.pid)} - stopped:
            signal_all(running, signal.SIGSTOP)
            stopped |= running
        signal_all(stopped, signal.SIGKILL)
        self.server.wait()

    def databases(self):
        return list(self.state.glob("clsweep/jobs/*/results.db"))

    def results(self):
        for db in self.databases():
            with (
                suppress(sqlite3.Error),
                closing(sqlite3.connect(db.as_uri() + "?mode=ro", uri=True)) as connection,
            ):
                connection.row_factory = sqlite3.Row
                return [dict(row) for row in connection.execute("SELECT * FROM results")]
        return []

    def files(self):
        return sorted(
            path.name
            for path in self.state.glob("clsweep/jobs/*/files/**/*")
            if path.is_file() and not path.is_symlink()
        )
