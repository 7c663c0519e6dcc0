"""A Debian root to run commands in, as it lies or booted."""

import contextlib
import os
import shutil
import signal
import subprocess

import httpx

from harness import eventually
from harness.servers import is_listening

ENVIRONMENT = {
    "PATH": "/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root",
    "DEBIAN_FRONTEND": "noninteractive",
    "NODE_EXTRA_CA_CERTS": "/etc/ssl/certs/ca-certificates.crt",
    "PIP_CERT": "/etc/ssl/certs/ca-certificates.crt",
}


def output(*command):
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode == 0, result.stdout[-8000:]
    return result.stdout


@contextlib.contextmanager
def serving(command, port, timeout=60):
    process = subprocess.Popen(command, start_new_session=True)
    try:
        eventually(lambda: is_listening(port) or process.poll() is not None, timeout)
        assert process.poll() is None
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:
            yield client
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()
        eventually(lambda: not is_listening(port))


class System:
    """A root with namespaces of its own, so that its mounts and processes end with it."""

    def __init__(self, path):
        self.path = path
        script = """mount --bind "$0" "$0"; mount -t proc proc "$0/proc"
            mount -t tmpfs tmpfs "$0/dev/shm"; mount -t devpts devpts "$0/dev/pts"
            echo ready; cat"""
        self.init = None
        self.keeper = subprocess.Popen(
            ["unshare", "--mount", "--pid", "--fork", "sh", "-ec", script, path],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.keeper.stdout.readline() == b"ready\n"

    def close(self):
        self.keeper.communicate()
        shutil.rmtree(self.path)

    def command(self, script):
        spaces = f"/proc/{self.keeper.pid}/ns"
        enter = ["nsenter", f"--mount={spaces}/mnt", f"--pid={spaces}/pid_for_children"]
        enter += ["chroot", self.path]
        if self.init:
            enter = ["nsenter", "--all", f"--target={self.init}"]
        env = ["env", "-i", *(f"{name}={value}" for name, value in ENVIRONMENT.items())]
        return [*enter, *env, "sh", "-ec", script]

    def run(self, script):
        return output(*self.command(script))

    @contextlib.contextmanager
    def booted(self):
        """Runs the root's own systemd, on the host's network. Commands go to that meanwhile."""
        boot = ["systemd-nspawn", "--boot", "--quiet", "--register=no", "--keep-unit"]
        options = ["--console=passive", "--link-journal=no", "--resolv-conf=off"]
        machine = subprocess.Popen(
            [*boot, *options, "--directory", self.path], stdout=subprocess.DEVNULL
        )
        try:
            self.init = eventually(lambda: _init_under(machine.pid), 60)
            ready = self.command("systemctl is-system-running --wait | grep -E 'running|degraded'")
            eventually(lambda: subprocess.run(ready, capture_output=True).returncode == 0, 60)
            yield
        finally:
            subprocess.run(self.command("journalctl --no-pager --lines 20 --unit shopdesk"))
            self.init = None
            machine.terminate()
            machine.wait()


def _init_under(parent):
    children = subprocess.run(["pgrep", "-x", "systemd", "-P", str(parent)], capture_output=True)
    return children.stdout.decode().strip()
