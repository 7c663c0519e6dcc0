"""A stand-in for a system that receives the shop's webhooks."""

import json
import threading
from types import SimpleNamespace

from fakes.loopback import LoopbackServer, QuietHandler


class Handler(QuietHandler):
    def do_POST(self):
        body = self.read_body()
        status = self.server.status
        event = json.loads(body) if "X-Shopdesk-Event" in self.headers else {"event": None}
        self.server.posts.append(
            SimpleNamespace(path=self.path, headers=self.headers, body=body, **event)
        )
        self.server.answering.wait(60)
        self.send_response(status)
        self.end_headers()


class Receiver(LoopbackServer):
    """Answers with `status`, and only while `answering` is set."""

    def __init__(self):
        super().__init__(Handler, "/hook")
        self.posts = []
        self.status = 204
        self.answering = threading.Event()
        self.answering.set()

    def of(self, event):
        return [post for post in self.posts if post.event == event]

    def __exit__(self, *_):
        self.answering.set()
        super().__exit__()
