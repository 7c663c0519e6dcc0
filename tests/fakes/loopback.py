"""What the HTTP stand-ins share: a quiet server on loopback that runs inside a `with`."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from harness import free_port


class QuietHandler(BaseHTTPRequestHandler):
    def read_body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def handle(self):
        try:
            super().handle()
        except (ConnectionError, TimeoutError):
            self.close_connection = True  # a client may leave whenever it likes

    def log_message(self, *_):
        pass


class LoopbackServer(ThreadingHTTPServer):
    """Its port is never used again, so a shop that still calls it reaches no other test."""

    def __init__(self, handler, path="", port=0):
        super().__init__(("127.0.0.1", port or free_port()), handler)
        self.url = f"http://127.0.0.1:{self.server_port}{path}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
