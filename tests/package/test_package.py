"""The package and the checkout on fresh Debian systems. Slow, and for root: `make test-package`.

BOOTSTRAPPED=FOLDER reuses a root that debootstrap has made, and MIRROR names Debian's mirror.
"""

import contextlib
import itertools
import json
import os
import re
import shutil
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from harness import ROOT, Turn, eventually, free_port
from harness.servers import is_listening

PACKAGE = max(ROOT.glob("build/shopdesk_*.deb"))
SHOPDESK = "shopdesk --config /etc/shopdesk/shopdesk.conf"
AS_SERVICE = "setpriv --reuid shopdesk --regid shopdesk --clear-groups"
NETWORK_FILES = ["/etc/hosts", "/etc/resolv.conf", "/usr/local/share/ca-certificates"]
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


class System:
    """A root with namespaces of its own, so that its mounts and processes end with it."""

    def __init__(self, path):
        self.path = path
        script = """mount --bind "$0" "$0"; mount -t proc proc "$0/proc"
            mount -t tmpfs tmpfs "$0/dev/shm"; mount -t devpts devpts "$0/dev/pts"
            echo ready; cat"""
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
        env = ["env", "-i", *(f"{name}={value}" for name, value in ENVIRONMENT.items())]
        return [*enter, "chroot", self.path, *env, "sh", "-ec", script]

    def run(self, script):
        return output(*self.command(script))

    @contextlib.contextmanager
    def running(self, script, port, timeout=60):
        process = subprocess.Popen(self.command(script), start_new_session=True)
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


@pytest.fixture(scope="module")
def bootstrapped(tmp_path_factory):
    if "BOOTSTRAPPED" in os.environ:
        return os.environ["BOOTSTRAPPED"]
    path = tmp_path_factory.mktemp("bookworm")
    mirror = os.environ.get("MIRROR", "http://deb.debian.org/debian")
    output("debootstrap", "--variant=minbase", "--include=make", "bookworm", path, mirror)
    return path


@pytest.fixture
def system(bootstrapped, tmp_path):
    path = tmp_path / "root"
    output("cp", "-a", bootstrapped, path)
    output("cp", "-rL", "--parents", *filter(os.path.exists, NETWORK_FILES), path)
    (path / "etc/dpkg/dpkg.cfg.d/quick").write_text("force-unsafe-io\n")
    path.chmod(0o755)
    with contextlib.closing(System(path)) as system:
        yield system


def chat(client, message, **fields):
    return Turn(client.post("api/chat", json={"message": message, **fields}))


def test_lintian_has_no_complaint():
    output("lintian", "--fail-on", "error,warning", PACKAGE)


def test_the_binary_is_hardened():
    elf = output(
        "readelf", "--wide", "--dynamic", "--segments", "--dyn-syms", ROOT / "build/shopdesk"
    )

    for mark in ["PIE", "GNU_RELRO", "BIND_NOW", "__stack_chk_fail", "printf_chk"]:
        assert mark in elf


def next_release(system):
    """The same package with a higher version and one more migration."""
    system.run("""
        dpkg-deb --raw-extract /tmp/first.deb /tmp/next
        sed -i '/^Version:/s/$/.1/' /tmp/next/DEBIAN/control
        echo 'alter table data.shop add upgraded boolean default true;' \
            >/tmp/next/usr/share/shopdesk/sql/migrations/900_next.sql
        dpkg-deb -Znone --build /tmp/next /tmp/next.deb""")


def upgrade_under_load(system, client):
    """Does what postinst has systemd do, while four customers keep chatting."""
    done = threading.Event()

    def keep_chatting():
        turns = itertools.takewhile(lambda _: not done.is_set(), range(20_000))
        return [chat(client, "Where is ORD-482910?").answer for _ in turns]

    with ThreadPoolExecutor(4) as pool:
        customers = [pool.submit(keep_chatting) for _ in range(4)]
        try:
            system.run(f"dpkg -i /tmp/next.deb; {AS_SERVICE} {SHOPDESK} migrate")
            system.run('kill -HUP "$(cat /run/serve.pid)"')
            eventually(lambda: client.get("api/health").status_code == 200)
        finally:
            done.set()
    answers = [answer for customer in customers for answer in customer.result()]
    assert answers and all("1234567890" in answer for answer in answers)
    assert "deleted" not in system.run('readlink "/proc/$(cat /run/serve.pid)/exe"')


def test_install_chat_upgrade_and_remove(system):
    """The steps of docs/deploy.md. With no systemd to boot, its part is played by hand."""
    database, port = free_port(), free_port()
    shutil.copy(PACKAGE, system.path / "tmp/first.deb")
    system.run(f"""
        printf '#!/bin/sh\\nexit 101\\n' >/usr/sbin/policy-rc.d; chmod +x /usr/sbin/policy-rc.d
        apt-get update; apt-get install -y /tmp/first.deb
        apt-get install -y --no-install-recommends systemd
        pg_conftool set port {database}; pg_ctlcluster 15 main start
        /usr/share/shopdesk/create-database
        printf 'DEMO=1\\nRATE_LIMIT_PER_MINUTE=0\\n' >>/etc/shopdesk/shopdesk.conf
        {AS_SERVICE} {SHOPDESK} migrate

        rm /etc/nginx/sites-enabled/default
        sed -i -e '/listen \\[/d; /ssl_cert/d; s/listen 80/listen 127.0.0.1:{free_port()}/' \
            -e 's/listen 443.*/listen 127.0.0.1:{port};/; s/$shopdesk_client/""/' \
            /etc/nginx/sites-available/shopdesk
        ln -s ../sites-available/shopdesk /etc/nginx/sites-enabled/""")
    assert system.run("command -v cc gcc node npm || true") == ""
    assert system.run("systemd-analyze verify --man=no shopdesk.service shopdesk.socket") == ""
    exposure = system.run("systemd-analyze security --offline=true shopdesk.service")
    assert float(re.search(r"exposure level.*: ([\d.]+)", exposure)[1]) < 2.5
    next_release(system)

    serve = f"""
        mkdir -p /run/shopdesk; nginx
        echo $$ >/run/serve.pid
        exec systemd-socket-activate -l /run/shopdesk/desk.sock -l /run/shopdesk/agent.sock \
            {AS_SERVICE} {SHOPDESK} serve"""
    process = subprocess.Popen(system.command(serve))
    eventually((system.path / "run/shopdesk/agent.sock").exists)
    system.run("chgrp www-data /run/shopdesk/*; chmod 660 /run/shopdesk/*")
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:
        ticket = re.search(r"TKT-\w+", chat(client, "Open a ticket: my mouse is broken").answer)[0]
        assert client.get("static/vendor/preact.js").status_code == 200
        findings = system.run(f"PUBLIC_URL={client.base_url} {SHOPDESK} doctor")
        assert "logs in as shopdesk_agent" in findings
        system.run("logrotate --force /etc/logrotate.d/shopdesk")
        upgrade_under_load(system, client)
    assert (system.path / "var/log/shopdesk/access.log.1").stat().st_size
    assert (system.path / "var/log/shopdesk/access.log").stat().st_size
    system.run('kill "$(cat /run/serve.pid)"; nginx -s stop')
    assert process.wait(60) == 0

    up = f"STATE_DIR=/tmp/state PORT={port} exec {AS_SERVICE} shopdesk up"
    with system.running(up, port) as client:
        assert chat(client, "Hello").answer

    system.run("apt-get purge -y shopdesk; nginx -t; test ! -e /usr/share/shopdesk")
    query = "select id from report.tickets, data.shop where upgraded"
    assert ticket in system.run(f"cd /; runuser -u postgres -- psql shopdesk -c '{query}'")


def test_make_run_and_make_test_on_a_bare_system(system):
    port = free_port()
    checkout = system.path / "root/shopdesk"
    output("git", "clone", "--quiet", ROOT, checkout)
    shutil.rmtree(checkout / ".git")

    with system.running(f"cd /root/shopdesk; PORT={port} exec make run", port, 1800) as client:
        assert "1234567890" in chat(client, "Where is ORD-482910?").answer
        assert client.get("static/vendor/preact.js").status_code == 200

    assert system.run("pg_lsclusters --no-header") == ""
    enabled = system.run("ls /etc/rc2.d/S* /etc/systemd/system/*.wants || true")
    assert not re.search("nginx|pgbouncer|postgresql", enabled)
    assert not (system.path / "usr/sbin/policy-rc.d").exists()
    print(system.run("cd /root/shopdesk; make test")[-2000:])


def test_the_last_stage_of_the_image(system):
    """Its own RUN and ENV lines, played in a chroot for want of a Docker engine."""
    port = free_port()
    stage = (ROOT / "deploy/Dockerfile").read_text().replace("\\\n", "").rpartition("FROM")[2]
    steps = dict(re.findall(r"^([A-Z]+) (.*)", stage, re.MULTILINE))
    shutil.copy(PACKAGE, system.path / "tmp")
    shutil.copy(ROOT / "deploy/install-packages", system.path / "tmp")
    system.run(steps["RUN"])

    as_user = f"setpriv --reuid {steps['USER']} --regid {steps['USER']} --clear-groups"
    command = " ".join(json.loads(steps["CMD"]))
    script = f"{steps['ENV']} HOST=127.0.0.1 PORT={port} exec {as_user} {command}"
    with system.running(script, port) as client:
        assert "1234567890" in chat(client, "Where is ORD-482910?").answer


def test_an_ordinary_user_installs_packages_through_sudo(system):
    shutil.copy(ROOT / "deploy/install-packages", system.path / "usr/local/bin")
    install = "runuser -u shop -- /usr/local/bin/install-packages deb"
    system.run("useradd shop")
    assert "there is no sudo" in system.run(f"! {install}")

    system.run("apt-get update; apt-get install -y sudo")
    system.run("echo 'shop ALL = NOPASSWD: ALL' >/etc/sudoers.d/shop")
    assert system.run(install).startswith("Installing the missing packages: debhelper\n")
    assert system.run(install) == ""
