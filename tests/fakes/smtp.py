"""A real SMTP server on loopback that keeps what it receives.

with MailServer() as smtp:
    shop = start_shop(**smtp.settings)
    mail = smtp.wait_for("a@example.com", "some words")   # an email.message.EmailMessage
"""

import email
import email.policy

from aiosmtpd.controller import Controller
from harness import eventually, free_port


class MailServer:
    """`options` are those of aiosmtpd's Controller."""

    def __init__(self, **options):
        self.options = {"hostname": "127.0.0.1", **options}
        self.port = free_port()
        self.settings = {"SMTP_URL": f"smtp://127.0.0.1:{self.port}", "MAIL_FROM": "help@shop.test"}
        self.mails = []
        self.refusals = {}  # a recipient's address, to the SMTP reply that it gets
        self._controller = None

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, _server, _session, envelope):
        content = envelope.content.replace(b"\r\n", b"\n")
        mail = email.message_from_bytes(content, policy=email.policy.default)
        mail.recipients = envelope.rcpt_tos
        self.mails.append(mail)
        return "250 OK"

    def to(self, address, containing=""):
        return [
            mail
            for mail in self.mails
            if address in mail.recipients and containing in mail.get_body().get_content()
        ]

    def wait_for(self, address, containing=""):
        """The latest such mail, once there is one."""
        return eventually(lambda: self.to(address, containing))[-1]

    def start(self):
        self._controller = Controller(
            self,
            port=self.port,
            ready_timeout=30,
            server_hostname="localhost",
            **self.options,
        )
        self._controller.start()
        return self

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None

    __enter__ = start

    def __exit__(self, *_):
        self.stop()
