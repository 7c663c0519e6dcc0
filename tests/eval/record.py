"""Stands before a local model server and saves each request and its stream, byte for byte.

Usage: record.py PORT MODEL_PORT FOLDER, with LLM_BASE_URL=http://127.0.0.1:PORT/v1
"""

import contextlib
import itertools
import sys
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

port, model_port, folder = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
numbers = itertools.count(len(list(folder.glob("*.sse"))))


class Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        name = folder / f"{next(numbers):04}"
        request = self.rfile.read(int(self.headers["Content-Length"]))
        name.with_suffix(".json").write_bytes(request)
        with (
            contextlib.closing(HTTPConnection("127.0.0.1", model_port)) as model,
            name.with_suffix(".sse").open("wb") as stream,
            contextlib.suppress(ConnectionError),
        ):
            model.request("POST", self.path, request, {"Content-Type": "application/json"})
            reply = model.getresponse()
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.headers["Content-Type"])
            self.end_headers()
            for piece in iter(reply.read1, b""):
                stream.write(piece)
                self.wfile.write(piece)

    def log_message(self, *_):
        pass


folder.mkdir(parents=True, exist_ok=True)
HTTPServer(("127.0.0.1", port), Relay).serve_forever()
