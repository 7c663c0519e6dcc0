"""Turns that stay open for as long as a test likes."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from fakes.model import stream, words

from .chat import Turn
from .system import eventually

ANSWER = "Hello there, and welcome. How can I help?"


@contextmanager
def held_turns(model, client, count):
    """Yields once that many turns wait on the model, and afterwards sees each one finish."""
    gate = threading.Event()
    model.play(*[stream(gate, *words(ANSWER))] * count)

    with ThreadPoolExecutor(count) as pool:
        posts = [pool.submit(client.post, "api/chat", json={"message": "Hi"}) for _ in range(count)]
        try:
            eventually(lambda: len(model.requests) == count)
            yield
        finally:
            gate.set()
    assert [Turn(post.result()).answer for post in posts] == [ANSWER] * count
