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
from harness.system import cpu_ms

COLUMNS = ["CPU of first", "CPU of each", "median", "95%"]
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


def measure(shop, name, requests):
    """The first request, which may have to build the index, is reported apart."""
    connection = http.client.HTTPConnection(shop.url.removeprefix("http://"))
    figures = []
    for batch in (requests[:1], requests[1:]):
        before = cpu_ms(shop.pids())
        times = [timed(connection, *request) for request in batch]
        figures.append((cpu_ms(shop.pids()) - before) / len(batch))
    figures += [statistics.median(times), statistics.quantiles(times, n=20)[-1]]
    print(f"{name:24}", *(f"{figure:12.2f}" for figure in figures))


def main():
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Shop(folder)) as shop:
        shop.start()
        print(f"{'milliseconds':24}", *(f"{title:>12}" for title in COLUMNS))
        turns = [("/api/chat", json.dumps({"message": message})) for message in MESSAGES]
        measure(shop, "built-in turn", turns * 60)

        for size in (300, 3000):
            entries, queries = zip(*made_up_faq(size, rng), strict=True)
            shop.sql("select internal.import_faq(%s, true, false)", json.dumps(entries))
            searches = [
                ("/api/faq/search?" + urllib.parse.urlencode({"q": query}),)
                for query in rng.choices(queries, k=QUERIES)
            ]
            measure(shop, f"search, {size} entries", searches)


if __name__ == "__main__":
    main()
