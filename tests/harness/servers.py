"""The programs of a production host, run from a test's own folder on loopback."""

import contextlib
import os
import pwd
import shutil
import signal
import socket
import subprocess
from pathlib import Path

from .shop import assert_no_report
from .system import ROOT, clean_environment, eventually, free_port, scratch_folder

POSTGRES_BIN = max(Path("/usr/lib/postgresql").glob("*/bin"), default=Path("/usr/bin"))


def ordinary_user():
    """Arguments for Popen that shed root, if there is root to shed."""
    nobody = pwd.getpwnam("nobody")
    shed = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return shed if os.geteuid() == 0 else {}


def sbin(name):
    return shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Host(contextlib.ExitStack):
    """An ordinary user's home, and the servers that run in it until the `with` ends."""

    def __init__(self):
        super().__init__()
        self.home = Path(self.enter_context(scratch_folder()))
        self.home.chmod(0o755)
        os.chown(self.home, ordinary_user().get("user", -1), -1)
        self._log_path = self.home / "servers.log"
        self._log_path.touch()
        self._log_path.chmod(0o666)
        self.callback(lambda: assert_no_report(self.log()))

    def log(self):
        return self._log_path.read_text(errors="replace")

    def write(self, name, text):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def install(self):
        """`make install` into the home. Returns the binary."""
        command = ["make", "-C", ROOT, "install", f"PREFIX={self.home}/.local"]
        subprocess.run(command, env=clean_environment(), check=True, stdout=subprocess.DEVNULL)
        (self.home / ".local/etc/shopdesk/shopdesk.conf").chmod(0o644)
        return self.home / ".local/bin/shopdesk"

    def _options(self, settings):
        env = clean_environment(HOME=self.home, **settings)
        return {"env": env, "cwd": self.home, "stdin": subprocess.DEVNULL, **ordinary_user()}

    def run(self, *command, check=True, **settings):
        result = subprocess.run(command, capture_output=True, text=True, **self._options(settings))
        assert not check or result.returncode == 0, result.stderr
        return result

    def start(self, *command, port, stop=signal.SIGTERM, **settings):
        """Returns the process once it listens on the port."""
        with self._log_path.open("ab") as log:
            process = subprocess.Popen(
                command, stdout=log, stderr=log, start_new_session=True, **self._options(settings)
            )
        self.callback(process.wait, 60)
        self.callback(process.send_signal, stop)
        eventually(lambda: is_listening(port) or process.poll() is not None)
        assert process.poll() is None, self.log()
        return process

    def nginx(self, http, port):
        """`http` is the inside of the http block. It may include the installed snippets."""
        kinds = ["client_body", "fastcgi", "proxy", "scgi", "uwsgi"]
        conf = self.write(
            f".local/etc/nginx/{port}.conf",
            f"daemon off; pid {self.home}/nginx-{port}.pid; error_log stderr; events {{}}\n"
            + "http { access_log off;\n"
            + "".join(f"{kind}_temp_path {self.home}/{kind};\n" for kind in kinds)
            + http
            + "}",
        )
        return self.start(sbin("nginx"), "-e", "stderr", "-c", conf, port=port)

    def nginx_before(self, fastcgi_port, port):
        """The plainest of sites, with nginx's stock parameters."""
        location = f"include /etc/nginx/fastcgi_params; fastcgi_pass 127.0.0.1:{fastcgi_port};"
        return self.nginx(
            f"server {{ listen 127.0.0.1:{port}; location / {{ {location} }} }}", port
        )

    def postgres(self, follow=None):
        """A new cluster with the superuser `postgres`, or a standby of the one at that port."""
        port = free_port()
        data = self.home / f"postgres-{port}"
        if follow:
            source = f"host=127.0.0.1 port={follow} user=postgres"
            self.run(POSTGRES_BIN / "pg_basebackup", "-RN", "-cfast", "-D", data, "-d", source)
        else:
            self.run(POSTGRES_BIN / "initdb", "-N", "-Upostgres", "-EUTF8", "-Atrust", data)
        options = ["-D", data, "-p", str(port), "-h", "127.0.0.1", "-k", ""]
        process = self.start(POSTGRES_BIN / "postgres", *options, port=port, stop=signal.SIGQUIT)
        ready = [POSTGRES_BIN / "pg_isready", "-h127.0.0.1", f"-p{port}", "-Upostgres"]
        eventually(lambda: self.run(*ready, check=False).returncode == 0)
        process.port = port
        return process
