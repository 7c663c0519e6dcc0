"""Debian's Dovecot on loopback, with one user, plain and over TLS."""

import getpass
import grp
import imaplib
import os
import pwd
import shutil
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from harness import eventually, free_port

USER, PASSWORD = "help@shop.test", "p:w/d"
CONFIG = """
base_dir = {home}/run
state_dir = {home}/run
log_path = {home}/log
listen = 127.0.0.1
protocols = imap
ssl_cert = <{pem}
ssl_key = <{pem}
auth_failure_delay = 0
auth_mechanisms = plain xoauth2
default_login_user = {account}
default_internal_user = {account}
default_internal_group = {group}
first_valid_uid = 1
mail_location = maildir:{home}/mail
passdb {{
  driver = passwd-file
  args = {home}/passwords
  mechanisms = plain
}}
passdb {{
  driver = static
  args = password={token}
  mechanisms = xoauth2
}}
userdb {{
  driver = static
  args = uid={account} gid={group} home={home}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""


class Dovecot:
    """`token` is the one access token that XOAUTH2 accepts."""

    def __init__(self, token):
        self.home = Path(tempfile.mkdtemp(prefix="shopdesk-dovecot-"))
        self.port, self.tls_port, self.pem = free_port(), free_port(), self.home / "server.pem"
        request = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes"]
        subprocess.run(
            [*request, "-subj", "/CN=localhost", "-keyout", self.pem, "-out", self.pem],
            check=True,
            capture_output=True,
        )
        self.pem.chmod(0o644)
        # Root cannot own a mailbox.
        account = "nobody" if os.getuid() == 0 else getpass.getuser()
        group = grp.getgrgid(pwd.getpwnam(account).pw_gid).gr_name
        (self.home / "passwords").write_text(f"{USER}:{{PLAIN.HEX}}{PASSWORD.encode().hex()}\n")
        config = CONFIG.format(**vars(self), account=account, group=group, token=token)
        (self.home / "conf").write_text(config)
        self.home.chmod(0o755)
        shutil.chown(self.home, account)

    def __enter__(self):
        program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
        self.process = subprocess.Popen([program, "-F", "-c", self.home / "conf"])

        def answers():
            with suppress(ConnectionError):
                return self.session().logout()

        eventually(answers)
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(30)
        print((self.home / "log").read_text()[-2000:])
        shutil.rmtree(self.home, ignore_errors=True)

    def session(self):
        session = imaplib.IMAP4("127.0.0.1", self.port)
        session.login(USER, PASSWORD)
        return session

    def put(self, mail, folder="INBOX", age=0, flags=None):
        """Delivers a message or its bytes, as if `age` seconds ago."""
        raw = mail if isinstance(mail, bytes) else mail.as_bytes()
        with self.session() as session:
            session.create(folder)
            assert session.append(folder, flags, time.time() - age, raw)[0] == "OK"

    def numbers(self, criterion, folder="INBOX"):
        with self.session() as session:
            session.select(folder, readonly=True)
            return session.search(None, criterion)[1][0].split()
