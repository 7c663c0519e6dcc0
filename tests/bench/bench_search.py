"""What the built-in planner's turns cost in a large shop, through nginx. The shops are made up.

PRODUCTS, PAGES, ENTRIES, VAST (the products of the last part), CONVERSATIONS and TURNS set the
sizes; 0 for PRODUCTS, ENTRIES or VAST skips that part. The vast catalogue is asked as soon as it is
found by words, while the jobs process is still encoding it, unless VAST_ENCODED=1.
"""

import contextlib
import csv
import json
import os
import random
import re
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from harness import ROOT, Shop, eventually
from harness.system import cpu_ms, pss_mib

PRODUCTS = int(os.environ.get("PRODUCTS", 5_000))
PAGES = int(os.environ.get("PAGES", 200))
ENTRIES = int(os.environ.get("ENTRIES", 3_000))
PATIENCE = {"timeout": 4 * 3600, "interval": 0.5}
VAST = int(os.environ.get("VAST", 200_000))
VAST_ENCODED = os.environ.get("VAST_ENCODED") == "1"
CONVERSATIONS = int(os.environ.get("CONVERSATIONS", 30))
TURNS = int(os.environ.get("TURNS", 300))
EDITS = 5

MATERIALS = ["Linen", "Copper", "Birch", "Granite", "Wool", "Bamboo", "Leather", "Ceramic"]
THINGS = ["Apron", "Kettle", "Whisk", "Lamp", "Blanket", "Basket", "Wallet", "Teapot", "Mirror"]
COLOURS = ["red", "blue", "green", "black", "white", "grey", "yellow", "pink"]
SAMPLE_PAGES = sorted((ROOT / "tests/shops/coffee/pages").iterdir())
WORDS = " ".join(re.findall(r"<p>([^<]+)", "".join(p.read_text() for p in SAMPLE_PAGES))).split()

QUESTIONS = [
    "How much is the {name}?",
    "is the {name} in stock",
    "SKU-{number}",
    "can the {name} go in the dishwasher?",
    "do you have a {material} {thing}?",
    "price of the {material} ketle",
    "I need a {colour} {thing} under ${budget}",
    f"a {{thing}} under ${{budget}} in {', '.join(COLOURS[:-1])} or {COLOURS[-1]}",
    "what {thing}s are on sale?",
    "can I send the {thing} back if I have used it?",
    "how long does delivery of a {material} {thing} take?",
    "{prose}?",
]


def prose(rng, length):
    """Two runs of a real shop's words, so that no two sentences are alike."""
    starts = [rng.randrange(len(WORDS) - length) for _ in range(2)]
    words = [word for start in starts for word in WORDS[start : start + length // 2]]
    return re.sub(r"[.?!]", "", " ".join(words)).capitalize()


def product_name(number):
    line = "".join(random.Random(number).choices("bdklmnprstaeiou", k=7)).title()
    return f"{line} {MATERIALS[number % 8]} {THINGS[number % 9]}"


def question(form, rng, products):
    number = rng.randrange(products)
    return form.format(
        name=product_name(number),
        number=number,
        material=rng.choice(MATERIALS).lower(),
        thing=rng.choice(THINGS).lower(),
        colour=rng.choice(COLOURS),
        budget=rng.randrange(20, 400),
        prose=prose(rng, 10),
    )


def import_products(shop, count, rng):
    path = shop.folder / "products.csv"
    with path.open("w", newline="") as out:
        rows = csv.writer(out)
        rows.writerow(
            [
                "Handle",
                "Title",
                "Body (HTML)",
                "Type",
                "Option1 Name",
                "Option1 Value",
                "Variant SKU",
                "Variant Inventory Qty",
                "Variant Price",
                "Variant Compare At Price",
            ]
        )
        for n in range(count):
            price = 5 + n * 7 % 500
            body = f"<p>{prose(rng, 14)}. {prose(rng, 12)}.</p>"
            rows.writerow(
                [
                    f"p{n}",
                    product_name(n),
                    body,
                    THINGS[n % 9],
                    "Colour",
                    rng.choice(COLOURS),
                    f"SKU-{n}",
                    n % 50,
                    price,
                    price + 10 if n % 20 == 0 else "",
                ]
            )
    shop.cli("import", "products", path)


def import_pages(shop, rng):
    folder = shop.folder / "pages"
    folder.mkdir()
    for number in range(PAGES - len(SAMPLE_PAGES)):
        sections = (
            f"## {prose(rng, 4)}\n\n" + " ".join(f"{prose(rng, 16)}." for _ in range(3))
            for _ in range(6)
        )
        (folder / f"{number}.md").write_text(f"# {prose(rng, 4)}\n\n" + "\n\n".join(sections))
    shop.cli("import", "pages", *SAMPLE_PAGES, *folder.iterdir())


@contextlib.contextmanager
def empty_shop():
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Shop(folder, DEMO=0)) as shop:
        yield shop.start()


def time_turn(shop, message):
    """Milliseconds of the whole stack's CPU, and of waiting."""
    pids = shop.pids()
    before, started = cpu_ms(pids), time.perf_counter()
    assert shop.chat(message).answer
    waited = (time.perf_counter() - started) * 1000
    return cpu_ms(pids) - before, waited


def peak_memory(shop, rng):
    """MiB of proportional set size, while every conversation sends its turns without a pause."""

    def converse(messages):
        session = None
        for message in messages:
            session = shop.chat(message, session).session_id

    scripts = [[question(form, rng, PRODUCTS) for form in QUESTIONS] for _ in range(CONVERSATIONS)]
    with ThreadPoolExecutor(CONVERSATIONS) as pool:
        talks, peak = [pool.submit(converse, script) for script in scripts], 0
        while not all(talk.done() for talk in talks):
            peak = max(peak, pss_mib([shop.process.pid, *shop.pids()]))
            time.sleep(0.2)
        for talk in talks:
            talk.result()
    return peak


def measure_turns(shop, rng):
    started = time.monotonic()
    import_products(shop, PRODUCTS, rng)
    import_pages(shop, rng)
    shop.await_index(**PATIENCE)
    print(f"{PRODUCTS:,} products, {PAGES} pages: encoded in {time.monotonic() - started:.0f} s")

    shop.chat("Do you have a kettle?")  # A new worker first connects and maps the index.
    forms = (QUESTIONS[turn % len(QUESTIONS)] for turn in range(TURNS))
    times = [time_turn(shop, question(form, rng, PRODUCTS)) for form in forms]
    for title, figures in zip(["CPU", "Wait"], zip(*times, strict=True), strict=True):
        median, slow = statistics.median(figures), statistics.quantiles(figures, n=20)[-1]
        print(f"  {title} a turn: {median:.0f} ms at the median, {slow:.0f} ms at p95")
    print(f"  Whole stack, {CONVERSATIONS} conversations: {peak_memory(shop, rng):.0f} MiB at most")


def time_edit(shop, number):
    """Seconds from saving an entry's new answer until the chat gives it."""
    staff = shop.staff()
    entries = staff.get("/api/staff/faq").json()["entries"]
    [entry] = (entry for entry in entries if entry["id"] == "edited")
    change = {**entry, "answer": f"Yes, in our studio number {number}."}
    started = time.monotonic()
    staff.post("/api/staff/faq/edit", json=change).raise_for_status()
    eventually(lambda: change["answer"] in shop.chat(entry["question"]).answer, timeout=120)
    return time.monotonic() - started


def measure_edits(shop, rng):
    entries = [{"id": "edited", "question": "Do you run pottery classes?", "answer": "Not yet."}]
    for _ in range(ENTRIES - 1):
        asked, answer, *examples = (prose(rng, 10) for _ in range(12))
        entries.append({"question": f"{asked}?", "answer": f"{answer}.", "examples": examples})
    path = shop.folder / "faq.json"
    path.write_text(json.dumps({"entries": entries}))
    shop.cli("import", "faq", path)
    shop.await_index(**PATIENCE)
    times = [time_edit(shop, number) for number in range(EDITS)]
    print(f"{ENTRIES:,} entries: an edit is answerable in {min(times):.2f} to {max(times):.2f} s")


def measure_vast(shop, rng):
    import_products(shop, VAST, rng)
    shop.await_index(VAST_ENCODED, **PATIENCE)
    shop.chat("Do you have a kettle?")
    print(f"{VAST:,} products: the longest wait in five of each question, ms")
    for form in QUESTIONS:
        slowest = max(time_turn(shop, question(form, rng, VAST))[1] for _ in range(5))
        print(f"  {slowest:6.0f}  {form}")


def main():
    for size, measure in [
        (PRODUCTS, measure_turns),
        (ENTRIES, measure_edits),
        (VAST, measure_vast),
    ]:
        if size:
            with empty_shop() as shop:
                measure(shop, random.Random(1))


if __name__ == "__main__":
    main()
