"""A stand-in for the remote OCR, speech and bill services."""

import email
import email.policy
import json
import threading
from types import SimpleNamespace

from fakes.loopback import LoopbackServer, QuietHandler


class Handler(QuietHandler):
    def do_GET(self):
        self.server.woken.append(self.path)
        self.server.awake.wait(60)
        self.answer(200, {"ok": True})

    def do_POST(self):
        body = self.read_body()
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        form = email.message_from_bytes(head + body, policy=email.policy.HTTP)
        parts = {p.get_param("name", header="content-disposition"): p for p in form.iter_parts()}
        self.server.last = SimpleNamespace(path=self.path, body=body, parts=parts)
        self.answer(self.server.status, self.server.reply)

    def answer(self, status, reply):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


class FakeIntake(LoopbackServer):
    """Gives every POST the reply last set by answers(), and a GET one only while `awake` is set."""

    def __init__(self):
        super().__init__(Handler)
        self.woken = []
        self.awake = threading.Event()
        self.answers({})

    def answers(self, reply, status=200):
        self.reply, self.status = reply, status

    def __exit__(self, *_):
        self.awake.set()
        super().__exit__()
