"""Ports, processes and waiting."""

import contextlib
import os
import signal
import socket
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("SHOPDESK", ROOT / "build/shopdesk-checked")).resolve()
_PORTS = iter(range(20000, 32768))


def clean_environment(**settings):
    """The given settings, and nothing that the developer has set for a shop of their own."""
    inherited = {name: os.environ[name] for name in ("PATH", "HOME") if name in os.environ}
    given = {name: str(value) for name, value in settings.items() if value is not None}
    return {**inherited, "G_SLICE": "always-malloc", **given}


def scratch_folder():
    """For a database. In memory if there is room: a disk takes seconds to delete a cluster."""
    memory = os.statvfs("/dev/shm")
    fits = memory.f_bavail * memory.f_frsize > 2**31 and not memory.f_flag & os.ST_NOEXEC
    return tempfile.TemporaryDirectory(prefix="shopdesk-test-", dir="/dev/shm" if fits else None)


def free_port():
    """A port that stays free until its server starts, and while that restarts.

    It lies below those that the kernel gives to clients, and an abstract socket named after it
    keeps every other test process from choosing it.
    """
    for port in _PORTS:
        with socket.socket(socket.AF_UNIX) as claim, socket.socket() as probe:
            try:
                claim.bind(f"\0shopdesk-test-port-{port}")
                probe.bind(("127.0.0.1", port))
            except OSError:
                continue
            claim.detach()  # held until this process ends
            return port
    raise AssertionError("no port is free")


def eventually(condition, timeout=30, interval=0.05):
    """Calls `condition` until it returns something true, and returns that.

    A failed assertion inside it counts as "not yet".
    """
    deadline = time.monotonic() + timeout
    while True:
        late = time.monotonic() > deadline
        try:
            if result := condition():
                return result
        except AssertionError:
            if late:
                raise
        assert not late, f"still {result!r} after {timeout} s"
        time.sleep(interval)


def keep_clear_of_midnight(seconds=120):
    """Waits for the next day, if this one ends so soon. A test shop's days are those of UTC."""
    if (left := -time.time() % 86400) < seconds:
        time.sleep(left + 1)


def read_proc(pid, name):
    """A file about a process; empty once that has gone."""
    try:
        return Path(f"/proc/{pid}/{name}").read_text()
    except OSError:
        return ""


def is_alive(pid):
    return read_proc(pid, "stat").rpartition(") ")[2][:1] not in ("", "Z")


def kill(pids, number=signal.SIGKILL):
    """An idle worker may retire, and a child follow its parent, after the list was made."""
    for pid in pids:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, number)


def descendants(pid):
    """{pid: name} of every living process below this one."""
    children = {}
    for entry in filter(str.isdigit, os.listdir("/proc")):
        name, _, rest = read_proc(entry, "stat").partition(" (")[2].rpartition(") ")
        if rest and rest[0] != "Z":
            children.setdefault(int(rest.split()[1]), {})[int(entry)] = name

    def below(parent):
        for child, name in children.get(parent, {}).items():
            yield child, name
            yield from below(child)

    return dict(below(pid))


def pss_mib(pids):
    lines = (line for pid in pids for line in read_proc(pid, "smaps_rollup").splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:")) / 1024


def cpu_ms(pids):
    return sum(int(read_proc(pid, "schedstat").partition(" ")[0] or 0) for pid in pids) / 1e6
