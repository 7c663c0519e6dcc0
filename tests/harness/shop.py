"""A running `shopdesk up`."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import httpx
import psycopg

from . import jobs
from .chat import Turn
from .openapi import check_reply
from .system import BINARY, clean_environment, descendants, eventually, free_port, is_alive, kill

SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: |-CRITICAL \*\*")


def assert_no_report(log):
    if found := SANITIZER_REPORT.search(log):
        raise AssertionError(log[max(0, found.start() - 300) :][:6000])


class Shop:
    """Keyword arguments are settings; None unsets one."""

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.settings = {
            "PORT": free_port(),
            "STATE_DIR": self.folder / "state",
            "RATE_LIMIT_PER_MINUTE": 0,
            # A scripted model makes its own look-ups, and says what its test needs.
            "LLM_LOOK_UP_FIRST": 0,
            "LLM_GROUNDING": "figures",
            **settings,
        }
        self.state_dir = Path(self.settings["STATE_DIR"])
        self.url = f"http://127.0.0.1:{self.settings['PORT']}"
        self.process = None
        self._log_path = self.folder / "up.log"
        self._log_checked = 0
        self._clients = []
        self._staff = {}
        self._connection = None
        self.http = self.client()

    # Running

    def start(self, command=(BINARY, "up"), stdin=subprocess.DEVNULL):
        seen = len(self.log())
        with self._log_path.open("ab") as log:
            self.process = subprocess.Popen(
                command,
                env=clean_environment(**self.settings),
                stdin=stdin,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        eventually(
            lambda: "shopdesk is up" in self.log()[seen:] or self.process.poll() is not None,
            timeout=120,
            interval=0.02,
        )
        assert self.process.poll() is None, self.log()[seen:]
        return self

    def stop(self, number=signal.SIGTERM):
        """Signals the process group, as a terminal would. Returns the exit status."""
        if self._connection:
            self._connection.close()
        if self.process and self.process.poll() is None:
            os.killpg(self.process.pid, number)
        return self.process and self.process.wait(60)

    def restart(self, **settings):
        self.stop()
        self.settings.update(settings)
        return self.start()

    def close(self):
        for client in self._clients:
            client.close()
        self.stop()
        self.check_log()

    def log(self):
        return self._log_path.read_text(errors="replace") if self._log_path.exists() else ""

    def check_log(self):
        """Fails on a sanitizer's report that is new since the last check."""
        log = self.log()
        fresh, self._log_checked = log[self._log_checked :], len(log)
        assert_no_report(fresh)

    def pids(self, *names):
        """Of the processes with these names, or of all."""
        found = descendants(self.process.pid)
        return sorted(pid for pid, name in found.items() if not names or name in names)

    def worker_pids(self, pool="agent"):
        """The pool is agent, desk or jobs."""
        return self.pids(f"shopdesk-{pool}")

    def reload(self):
        self.process.send_signal(signal.SIGHUP)

    # Its jobs process

    def await_jobs(self):
        """Until the index, triage, drafts, the outbox and the platform have nothing due."""
        has_smtp_url = bool(self.settings.get("SMTP_URL"))
        announcing = f"""select from data.shop, data.mailbox
                          where sends_mail <> ({has_smtp_url} or smtp_url is not null)"""
        jobs.await_work(self.sql, jobs.EVERYTHING | {"announcing mail": announcing})

    def await_index(self, encoded=True, **patience):
        """A turn waits only a second for an edit to be indexed, which a busy machine exceeds."""
        jobs.await_work(self.sql, jobs.INDEXING if encoded else jobs.READING, **patience)

    def run_timer(self, name):
        """Runs it now, after any run that the jobs process has begun."""
        turn = f"pg_advisory_xact_lock(hashtext('shopdesk timer'), hashtext('{name}'))"
        self.sql(f"select {turn}; select timer.{name}()")

    # Talking to it

    def client(self, **options):
        """A new HTTP client, with cookies of its own, whose replies are checked."""
        client = httpx.Client(
            **{"base_url": self.url, "timeout": 60, "verify": False, **options},
            limits=httpx.Limits(max_connections=None),
            event_hooks={"response": [check_reply]},
            trust_env=False,
        )
        self._clients.append(client)
        return client

    def chat(self, message, session_id=None, **fields):
        if session_id:
            fields["session_id"] = session_id
        return Turn(self.http.post("/api/chat", json={"message": message, **fields}))

    def messages(self, session_id, **query):
        return self.http.get(f"/api/session/{session_id}", params=query).json()["messages"]

    def staff(self, role="owner", name=None):
        """A client with a bearer token. Each name is another member of staff."""
        name = name or f"Test {role}"
        if name not in self._staff:
            token = self.cli("token", "add", name, "--role", role).stdout.strip()
            self._staff[name] = self.client(headers={"Authorization": f"Bearer {token}"})
        return self._staff[name]

    def cli(self, *args, stdin=None, check=True, **settings):
        """Runs a command against this shop. Returns a CompletedProcess with text output."""
        result = subprocess.run(
            [BINARY, "--config", self.state_dir / "env", *map(str, args)],
            env=clean_environment(**{**self.settings, **settings}),
            input=stdin.encode() if isinstance(stdin, str) else stdin or b"",
            capture_output=True,
            timeout=900,
        )
        result.stdout = result.stdout.decode(errors="replace")
        result.stderr = result.stderr.decode(errors="replace")
        assert_no_report(result.stderr)
        assert not check or result.returncode == 0, result.stderr
        return result

    # Its database

    @property
    def database_url(self):
        env = (self.state_dir / "env").read_text()
        return shlex.split(re.search("^DATABASE_URL=(.*)", env, re.MULTILINE)[1])[0]

    def connect(self, **parameters):
        """A new connection, as the owner unless `user` names another login."""
        return psycopg.connect(
            self.database_url, autocommit=True, row_factory=psycopg.rows.dict_row, **parameters
        )

    def sql(self, query, *args):
        """The rows, as dicts. Parameters are written %s."""
        if not self._connection or self._connection.closed:
            self._connection = self.connect()
        cursor = self._connection.execute(query, args or None)
        return cursor.fetchall() if cursor.description is not None else []

    def stop_postgres(self, number=signal.SIGINT):
        """Keeps it down until start_postgres(), by hiding the file that it needs to start."""
        data = self.state_dir / "postgres/data"
        postmaster = int((data / "postmaster.pid").read_text().split()[0])
        if number == signal.SIGKILL:
            # A backend forked after the list is made would outlive the crash, and block a restart.
            os.kill(postmaster, signal.SIGSTOP)
        pids = self.pids("postgres")
        if self._connection:
            self._connection.close()
        (data / "postgresql.conf").rename(data / "postgresql.conf.hidden")
        kill([postmaster, *(pids if number == signal.SIGKILL else [])], number)
        eventually(lambda: not any(map(is_alive, pids)))

    def crash_postgres(self):
        self.stop_postgres(signal.SIGKILL)

    def start_postgres(self):
        data = self.state_dir / "postgres/data"
        (data / "postgresql.conf.hidden").rename(data / "postgresql.conf")

        def answers():
            with contextlib.suppress(psycopg.OperationalError):
                return self.sql("select 1")

        eventually(answers, timeout=60)
        # The agent's workers connect through pgbouncer, which follows a moment later.
        eventually(lambda: self.http.get("/api/faq/search?q=x").status_code != 503)
