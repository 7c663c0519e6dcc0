"""The package and the checkout on fresh Debian systems. Slow, and for root: `make test-package`.

BOOTSTRAPPED=FOLDER reuses a root that debootstrap has made, and MIRROR names Debian's mirror.
"""

import contextlib
import itertools
import json
import os
import re
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from harness import ROOT, Turn, bills, eventually, free_port
from harness.debian import ENVIRONMENT, System, output, serving
from harness.servers import is_listening

PACKAGE = max(ROOT.glob("build/shopdesk_*.deb"))
SHOPDESK = "shopdesk --config /etc/shopdesk/shopdesk.conf"
AS_SERVICE = "setpriv --reuid shopdesk --regid shopdesk --clear-groups"
NETWORK_FILES = ["/etc/hosts", "/etc/resolv.conf", "/usr/local/share/ca-certificates"]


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
        dpkg-deb -Znone --build /tmp/next /var/tmp/next.deb""")


def while_chatting(client, system, script):
    """Runs the script while four customers keep chatting, and sees that none lost a turn."""
    done = threading.Event()

    def keep_chatting():
        turns = itertools.takewhile(lambda _: not done.is_set(), range(20_000))
        return [chat(client, "Where is ORD-482910?").answer for _ in turns]

    with ThreadPoolExecutor(4) as pool:
        customers = [pool.submit(keep_chatting) for _ in range(4)]
        try:
            system.run(script)
            eventually(lambda: client.get("api/health").status_code == 200)
        finally:
            done.set()
    answers = [answer for customer in customers for answer in customer.result()]
    assert answers and all("1234567890" in answer for answer in answers)


def install(system, port):
    """Services may start only once they have been moved off the host's usual ports."""
    shutil.copy(PACKAGE, system.path / "tmp/first.deb")
    system.run(f"""
        printf '#!/bin/sh\\nexit 101\\n' >/usr/sbin/policy-rc.d; chmod +x /usr/sbin/policy-rc.d
        apt-get update; apt-get install -y --no-install-recommends systemd systemd-sysv
        apt-get install -y /tmp/first.deb; rm /usr/sbin/policy-rc.d
        systemctl mask pgbouncer exim4 cron apt-daily.timer apt-daily-upgrade.timer
        pg_conftool set port {free_port()}
        printf 'DEMO=1\\nRATE_LIMIT_PER_MINUTE=0\\n' >>/etc/shopdesk/shopdesk.conf

        rm /etc/nginx/sites-enabled/default
        sed -i -e '/listen \\[/d; /ssl_cert/d; s/listen 80/listen 127.0.0.1:{free_port()}/' \
            -e 's/listen 443.*/listen 127.0.0.1:{port};/; s/$shopdesk_client/""/' \
            /etc/nginx/sites-available/shopdesk""")


def read_a_scanned_bill(system, client):
    """tesseract is a child of a worker, so it runs within the unit's restrictions."""
    token = system.run(f"{SHOPDESK} token add test --role owner").strip()
    photo = bills.encode(bills.scan("Demo Supplies\nMechType Pro  4  90.00  360.00\nTotal 360.00"))
    reply = client.post(
        "api/photo", files={"image": photo}, headers={"Authorization": f"Bearer {token}"}
    )
    return reply.json()["proposal"]


def test_install_chat_upgrade_and_remove(system):
    """The steps of docs/deploy.md, under a booted systemd."""
    port = free_port()
    install(system, port)
    assert system.run("command -v cc gcc node npm || true") == ""
    assert system.run("systemd-analyze verify --man=no shopdesk.service shopdesk.socket") == ""
    exposure = system.run("systemd-analyze security --offline=true shopdesk.service")
    assert float(re.search(r"exposure level.*: ([\d.]+)", exposure)[1]) < 2.5
    next_release(system)
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60)
    main = "$(systemctl show --value --property MainPID shopdesk)"

    with system.booted(), contextlib.closing(client):
        system.run("""
            /usr/share/shopdesk/create-database
            systemctl enable --now shopdesk.socket shopdesk.service
            ln -s ../sites-available/shopdesk /etc/nginx/sites-enabled/
            systemctl reload nginx""")
        eventually(lambda: is_listening(port))
        ticket = re.search(r"TKT-\w+", chat(client, "Open a ticket: my mouse is broken").answer)[0]
        assert client.get("static/vendor/preact.js").status_code == 200
        assert read_a_scanned_bill(system, client)["total"] == 360
        findings = system.run(f"PUBLIC_URL={client.base_url} {SHOPDESK} doctor")
        assert "logs in as shopdesk_agent" in findings

        system.run("logrotate --force /etc/logrotate.d/shopdesk")
        while_chatting(client, system, "systemctl restart shopdesk")
        while_chatting(client, system, "dpkg -i /var/tmp/next.deb")
        eventually(lambda: "deleted" not in system.run(f"readlink /proc/{main}/exe"))
        assert (system.path / "var/log/shopdesk/access.log.1").stat().st_size
        assert (system.path / "var/log/shopdesk/access.log").stat().st_size

        system.run("systemctl stop shopdesk.service")
        assert system.run("systemctl show --value -p ExecMainStatus shopdesk").strip() == "0"
        assert chat(client, "Hello").answer

        system.run("systemctl kill --signal KILL shopdesk")
        assert chat(client, "Hello").answer

    with system.booted(), httpx.Client(base_url=client.base_url, timeout=60) as client:
        assert chat(client, "Hello, after a reboot").answer

        private = free_port()
        up = f"STATE_DIR=/tmp/state PORT={private} exec {AS_SERVICE} shopdesk up"
        with serving(system.command(up), private) as other:
            assert chat(other, "Hello").answer

        system.run("apt-get purge -y shopdesk; nginx -t; test ! -e /usr/share/shopdesk")
        system.run("! systemctl is-active shopdesk.socket shopdesk.service")
        query = "select id from report.tickets, data.shop where upgraded"
        assert ticket in system.run(f"cd /; runuser -u postgres -- psql shopdesk -c '{query}'")


def test_make_run_and_make_test_on_a_bare_system(system):
    port = free_port()
    checkout = system.path / "root/shopdesk"
    output("git", "clone", "--quiet", ROOT, checkout)
    shutil.rmtree(checkout / ".git")

    run = system.command(f"cd /root/shopdesk; PORT={port} exec make run")
    with serving(run, port, 1800) as client:
        assert "1234567890" in chat(client, "Where is ORD-482910?").answer
        assert client.get("static/vendor/preact.js").status_code == 200

    assert system.run("pg_lsclusters --no-header") == ""
    enabled = system.run("ls /etc/rc2.d/S* /etc/systemd/system/*.wants || true")
    assert not re.search("nginx|pgbouncer|postgresql", enabled)
    assert not (system.path / "usr/sbin/policy-rc.d").exists()
    print(system.run("cd /root/shopdesk; make test")[-2000:])


def test_the_image_builds_and_chats(system, tmp_path):
    """With Buildah, which needs no daemon. The fresh root stands for Debian's base images."""
    port = free_port()
    buildah = ["buildah", f"--root={tmp_path}/images", f"--runroot={tmp_path}/run"]
    buildah += ["--storage-driver=vfs"]
    base = output(*buildah, "from", "scratch").strip()
    output(*buildah, "add", base, system.path, "/")
    output(*buildah, "config", *(f"--env={n}={v}" for n, v in ENVIRONMENT.items()), base)
    for tag in "bookworm", "bookworm-slim":
        output(*buildah, "commit", base, f"docker.io/library/debian:{tag}")

    recipe = ROOT / "deploy/Dockerfile"
    options = ["--pull-never", "--isolation=chroot", f"--ignorefile={recipe}.dockerignore"]
    output(*buildah, "build", *options, f"--file={recipe}", "--tag=shopdesk", ROOT)

    image = json.loads(output(*buildah, "inspect", "shopdesk"))["OCIv1"]["config"]
    container = output(*buildah, "from", "--pull-never", "shopdesk").strip()
    run = [*buildah, "run", "--isolation=chroot", "--env=HOST=127.0.0.1", f"--env=PORT={port}"]
    with serving([*run, container, *image["Cmd"]], port) as client:
        assert "1234567890" in chat(client, "Where is ORD-482910?").answer
    shutil.rmtree(tmp_path / "images")


def test_an_ordinary_user_installs_packages_through_sudo(system):
    shutil.copy(ROOT / "deploy/install-packages", system.path / "usr/local/bin")
    install = "runuser -u shop -- /usr/local/bin/install-packages deb"
    system.run("useradd shop")
    assert "there is no sudo" in system.run(f"! {install}")

    system.run("apt-get update; apt-get install -y sudo")
    system.run("echo 'shop ALL = NOPASSWD: ALL' >/etc/sudoers.d/shop")
    assert system.run(install).startswith("Installing the missing packages: debhelper\n")
    assert system.run(install) == ""
