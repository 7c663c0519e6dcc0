"""Scores FAQ search and the built-in planner on public data, through nginx and PostgreSQL.

Usage: public_sets.py DATA_DIR [--only faq|routing] [--misses]

DATA_DIR holds routing.jsonl and faq/NAME/{faq-NAME.json,queries-dev.jsonl}. With EMBEDDINGS_URL in
the environment, search is scored with embeddings as well.
"""

import argparse
import contextlib
import json
import os
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS))
os.environ.setdefault("SHOPDESK", str(TESTS.parent / "build/shopdesk"))

from harness import Shop  # noqa: E402

WRITES = {"create_ticket", "escalate_to_human"}


@contextlib.contextmanager
def running_shop(**settings):
    with tempfile.TemporaryDirectory() as path, contextlib.closing(Shop(path, **settings)) as shop:
        shop.http.event_hooks = {}  # Checking each reply's schema would take most of the time.
        yield shop.start()


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def progress(label, rows):
    for done, row in enumerate(rows):
        if sys.stderr.isatty():
            print(f"\r{label}: {done} of {len(rows)}\033[K\r", end="", file=sys.stderr)
        yield row


def share(truths):
    truths = list(truths)
    return f"{100 * sum(truths) / len(truths):.1f}%" if truths else "-"


def print_row(name, *cells):
    print(f"{name:28}", *(f"{cell:>12}" for cell in cells), flush=True)


def score_search(shop, label, queries):
    answerable, unanswerable = [], []
    for query in progress(label, queries):
        reply = shop.http.get("/api/faq/search", params={"q": query["text"], "limit": 3}).json()
        ids = [result["id"] for result in reply["results"]]
        if query["id"] is None:
            unanswerable.append(reply["confident"])
        else:
            answerable.append((ids[:1] == [query["id"]], query["id"] in ids, reply["confident"]))
    print_row(
        label,
        *(share(column) for column in zip(*answerable, strict=True)),
        share(is_first for is_first, _, confident in answerable if confident),
        share(not confident for confident in unanswerable),
    )


def score_faqs(data, **settings):
    with running_shop(**settings) as shop:
        for folder in sorted((data / "faq").iterdir()):
            shop.cli("import", "faq", folder / f"faq-{folder.name}.json", "--replace")
            label = f"{folder.name}, embeddings" if settings else folder.name
            score_search(shop, label, read_lines(folder / "queries-dev.jsonl"))
        if "without embeddings" in shop.log():
            print("The embeddings server failed at times, so those figures are too low.")


def route_of(turn):
    if turn.tools:
        return turn.tools[0]
    return "check_order_status" if "order number" in turn.answer else "none"


def score_routing(data, shows_misses):
    """Odd lines are held out: their misses are never shown, so nobody tunes the planner on them."""
    rows = read_lines(data / "routing.jsonl")
    halves = defaultdict(lambda: ([], []))
    needless_writes = []
    with running_shop() as shop:
        for number, row in enumerate(progress("routing", rows)):
            turn = shop.chat(row["text"])
            is_right = route_of(turn) in row["expect"]
            halves[row["source"]][number % 2].append(is_right)
            if row["expect"] == ["none"]:
                needless_writes.append(bool(WRITES & set(turn.tools)))
            if shows_misses and not is_right and number % 2 == 0:
                print(f"{row['label']} went to {route_of(turn)}: {row['text']}")

    print_row("Built-in planner", "messages", "all", "tuning half", "held out")
    for source, (tuning, held_out) in sorted(halves.items()):
        both = tuning + held_out
        print_row(source, len(both), share(both), share(tuning), share(held_out))
    print_row("off topic, yet sent to staff", len(needless_writes), share(needless_writes))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["faq", "routing"])
    parser.add_argument("--misses", action="store_true", help="list the tuning half's wrong routes")
    options = parser.parse_args()
    embeddings = {name: os.environ[name] for name in os.environ if name.startswith("EMBEDDINGS_")}

    if options.only != "routing":
        print_row("FAQ search", "top 1", "top 3", "confident", "then right", "none: said")
        score_faqs(options.data)
        if embeddings.get("EMBEDDINGS_URL"):
            score_faqs(options.data, **embeddings)
        print()
    if options.only != "faq":
        score_routing(options.data, options.misses)


if __name__ == "__main__":
    main()
