"""A stand-in for an OpenAI-compatible embeddings server, which knows that a few words are alike."""

import json
import re
import zlib

from fakes.loopback import LoopbackServer, QuietHandler

DIMENSIONS = 256


class FakeEmbeddings(LoopbackServer):
    """A text's vector counts its words, after `alike` has replaced some. `status` can be set."""

    def __init__(self, alike):
        super().__init__(Handler, "/v1")
        self.alike = alike
        self.status = 200
        self.texts = []

    def embed(self, text):
        vector = [0.001] * DIMENSIONS
        for word in re.findall(r"\w+", text.lower()):
            vector[zlib.crc32(self.alike.get(word, word).encode()) % DIMENSIONS] += 1
        return vector


class Handler(QuietHandler):
    def do_POST(self):
        texts = json.loads(self.read_body())["input"]
        self.server.texts += texts
        data = [{"index": i, "embedding": self.server.embed(text)} for i, text in enumerate(texts)]
        body = json.dumps({"data": data[::-1]}).encode()
        self.send_response(self.server.status if self.path == "/v1/embeddings" else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
