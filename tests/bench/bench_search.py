"""Times FAQ search and a turn of the built-in planner, as a client of nginx sees them."""

import contextlib
import http.client
import json
import random
import re
import statistics
import tempfile
import time
import urllib.parse

from harness import ROOT, Shop

QUERIES = 500
MESSAGES = [
    "What is your return policy?",
    "Do you have laptops in stock?",
    "Where is my order ORD-482910?",
    "How much is the monitor and do you ship to Canada?",
    "hello",
]


def made_up_faq(size, rng):
    """Entries of ten examples: runs of the planner's phrases, each with two words of a topic."""
    text = "".join(path.read_text() for path in sorted((ROOT / "data/intents").glob("*.txt")))
    words = re.findall(r"[a-z]+", text)
    distinct = sorted(set(words))

    def phrase(topic):
        start = rng.randrange(len(words))
        return " ".join(words[start : start + 7] + rng.sample(topic, 2))

    for number in range(size):
        topic = rng.sample(distinct, 4)
        question, answer, query, *examples = (phrase(topic) for _ in range(13))
        yield (
            {"id": str(number), "question": question, "answer": answer, "examples": examples},
            query,
        )


def timed(connection, path, body=None):
    started = time.perf_counter()
    connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
    response = connection.getresponse()
    response.read()
    assert response.status == 200, response.status
    return (time.perf_counter() - started) * 1000


def report(name, times, note=""):
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{name:24}{median:10.2f}{slow:10.2f}  {note}")


def main():
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Shop(folder)) as shop:
        connection = http.client.HTTPConnection(shop.start().url.removeprefix("http://"))
        print(f"{'milliseconds':24}{'median':>10}{'95%':>10}")
        bodies = [json.dumps({"message": message}) for message in MESSAGES] * 60
        report("built-in turn", [timed(connection, "/api/chat", body) for body in bodies])

        for size in (300, 3000):
            entries, queries = zip(*made_up_faq(size, rng), strict=True)
            shop.sql("select internal.import_faq(%s, true, false)", json.dumps(entries))
            paths = [
                "/api/faq/search?" + urllib.parse.urlencode({"q": query})
                for query in rng.choices(queries, k=QUERIES)
            ]
            times = [timed(connection, path) for path in paths]
            report(f"search, {size} entries", times, f"first after a change: {times[0]:.0f}")


if __name__ == "__main__":
    main()
