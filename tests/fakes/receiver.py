"""A stand-in for a system that receives the shop's webhooks."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.status
        self.server.posts.append(
            SimpleNamespace(headers=self.headers, body=body, **json.loads(body))
        )
        self.server.answering.wait(60)
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


class Receiver(ThreadingHTTPServer):
    """Answers with `status`, and only while `answering` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.posts = []
        self.status = 204
        self.answering = threading.Event()
        self.answering.set()

    def of(self, event):
        return [post for post in self.posts if post.event == event]

    def handle_error(self, *_):
        pass  # The sender may be gone before the answer.

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.answering.set()
        self.shutdown()
        self.server_close()
