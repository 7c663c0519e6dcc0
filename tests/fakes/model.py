"""A stand-in for an OpenAI-compatible model server, which plays a script and records requests.

    with FakeModel() as model:
        ...  # start the stack with LLM_BASE_URL=model.url
        model.play(call("search_faq", query="returns"), say("Within 30 days."))
        ...
        assert model.requests[-1]["messages"][-1]["role"] == "tool"

`call` and `say` answer natively if the request offers tools, and in text ReAct if not. Once the
script is spent, `model.default` answers. A script item is a Reply, or a function from the
request's body to one.
"""

import json
import re
import socket
import threading
from collections import deque
from dataclasses import dataclass, field

from fakes.loopback import LoopbackServer, QuietHandler

DONE = b"data: [DONE]\n\n"
CUT = object()  # drops the connection
HANG = object()  # says nothing until the client leaves
LONGEST_WAIT_S = 60


@dataclass
class Reply:
    """Each part is bytes, a dict to send as an event, seconds or an Event to wait, CUT or HANG."""

    parts: list
    status: int = 200
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/event-stream"})


def delta(finish=None, **fields):
    return {
        "object": "chat.completion.chunk",
        "choices": [{"index": 0, "delta": fields, "finish_reason": finish}],
    }


def usage(prompt_tokens, completion_tokens):
    counts = {"prompt_tokens": prompt_tokens, "completion_tokens": completion_tokens}
    return {"choices": [], "usage": counts}


def words(content):
    """The chunks that carry `content`, a word in each."""
    return [delta(content=word) for word in re.findall(r"\s*\S+|\s+", content)]


def stream(*parts, finish="stop"):
    """A whole reply around these parts. It reports 100 prompt and 10 completion tokens."""
    opening = delta(role="assistant", content=None)
    return Reply([opening, *parts, delta(finish), usage(100, 10), DONE])


def text(content, finish="stop"):
    """Exactly this content, whatever the mode."""
    return stream(*words(content), finish=finish)


def say(answer):
    labelled = f"Thought: I can answer now.\nFinal Answer: {answer}"
    return lambda body: text(answer if "tools" in body else labelled)


def native_call(tool, arguments):
    """A native call whose `arguments` text comes a few characters at a time."""
    head = {"index": 0, "id": "call_1", "type": "function", "function": {"name": tool}}
    rest = [
        {"index": 0, "function": {"arguments": arguments[at : at + 8]}}
        for at in range(0, len(arguments), 8)
    ]
    return stream(*(delta(tool_calls=[part]) for part in [head, *rest]), finish="tool_calls")


def call(tool, /, **arguments):
    encoded = json.dumps(arguments)
    labelled = f"Thought: I need {tool}.\nAction: {tool}\nAction Input: {encoded}"
    return lambda body: native_call(tool, encoded) if "tools" in body else text(labelled)


def document(body, status=200, headers=None):
    """A reply that is not a stream: JSON, or a string sent as it is."""
    content = body if isinstance(body, str) else json.dumps(body)
    kind = "text/html" if isinstance(body, str) else "application/json"
    return Reply([content.encode()], status, {"Content-Type": kind, **(headers or {})})


def error(status, message="The stand-in was told to fail.", headers=None, **fields):
    return document({"error": {"message": message, **fields}}, status, headers)


def hang():
    return Reply([HANG])


def repeat_result(body):
    """Answers with the latest tool result word for word, or with a greeting if there is none."""
    last = body["messages"][-1]
    if last["role"] == "tool" or last["content"].startswith("Observation:"):
        result = last["content"].removeprefix("Observation:").split("\n\nIf this is enough")[0]
        return say(result.strip())
    return say("Hello! How can I help?")


class Handler(QuietHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.read_body())
        if self.path == "/v1/chat/completions":
            self.send(self.server.answer(body, self.headers, self.client_address))
        else:
            self.send(error(404, "No such route."))

    def do_GET(self):
        self.send(document({"object": "list", "data": self.server.listed}))

    def send(self, reply):
        self.send_response(reply.status)
        for name, value in {**reply.headers, "Transfer-Encoding": "chunked"}.items():
            self.send_header(name, value)
        self.end_headers()
        for part in reply.parts:
            if part is CUT or part is HANG:
                self.close_connection = True
                if part is HANG:
                    self.connection.settimeout(LONGEST_WAIT_S)
                    self.connection.recv(1)
                return
            self.send_part(part)
        self.wfile.write(b"0\r\n\r\n")

    def send_part(self, part):
        if isinstance(part, threading.Event):
            part.wait(LONGEST_WAIT_S)
        elif isinstance(part, int | float):
            threading.Event().wait(part)
        elif part:
            data = part if isinstance(part, bytes) else f"data: {json.dumps(part)}\n\n".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))


class FakeModel(LoopbackServer):
    request_queue_size = socket.SOMAXCONN

    def __init__(self, port=0):
        super().__init__(Handler, "/v1", port)
        self.listed = []  # by /v1/models
        self._lock = threading.Lock()
        self.play()

    def play(self, *script, default=repeat_result):
        """Replaces the script and forgets the requests so far."""
        self.script = deque(script)
        self.default = default
        self.requests = []
        self.request_headers = []
        self.connections = set()

    def answer(self, body, headers, connection):
        with self._lock:
            self.connections.add(connection)
            self.requests.append(body)
            self.request_headers.append(headers)
            reply = self.script.popleft() if self.script else self.default
        while callable(reply):
            reply = reply(body)
        return reply
