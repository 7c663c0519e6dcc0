"""Stock commands, a bill, a scan and a reorder draft among 50,000 products, through nginx."""

import os
import random
import statistics
import tempfile
import time
from pathlib import Path

from bench_import import PRODUCTS, product_name, write_products
from harness import Shop, bills

ROUNDS = 60


def mistyped(name):
    line, material, thing, number = name.split()
    return f"{line} {material[:2]}{material[1:]} {thing}s {number}"


def bill(names):
    return "\n".join(f"{name.upper()}  2 x 5.00  10.00" for name in names)


def cpu_seconds(shop):
    """Of the agent workers and the programs that they have run, such as tesseract."""
    stats = (Path(f"/proc/{pid}/stat").read_text() for pid in shop.worker_pids())
    ticks = sum(int(field) for stat in stats for field in stat.rpartition(")")[2].split()[11:15])
    return ticks / os.sysconf("SC_CLK_TCK")


def time_scans(shop, owner, text):
    """Without a total nothing can confirm a page, so it is read as often as patience allows."""
    print(f"\n{'photo':32}{'ms':>10}{'CPU ms':>8}")
    for title, page in [
        ("scan of 20 rows", f"{text}\nTotal  200.00"),
        ("the same, no total", text),
    ]:
        photo = bills.encode(bills.photograph(bills.scan(page), 183))
        started, cpu = time.perf_counter(), cpu_seconds(shop)
        owner.post("/api/photo", files={"image": photo}).raise_for_status()
        took, cpu = time.perf_counter() - started, cpu_seconds(shop) - cpu
        print(f"{title:32}{took * 1000:10.1f}{cpu * 1000:8.0f}")


def main(folder):
    shop = Shop(folder, DEMO=0).start()
    try:
        with open(f"{folder}/products.csv", "w") as out:
            write_products(out)
        shop.cli("import", "products", out.name)
        shop.sql("vacuum analyze")
        owner = shop.staff()
        owner.event_hooks = {}
        rng = random.Random(1)

        def name():
            return product_name(rng.randrange(PRODUCTS))

        print(f"{'request':32}{'median ms':>10}{'95% ms':>8}{'proposed':>10}")
        for title, path, make, rounds in [
            ("command, whole name", "command", lambda: f"received 12 {name()}", ROUNDS),
            ("command, mistyped", "command", lambda: f"sold two {mistyped(name())}", ROUNDS),
            (
                "command, three products",
                "command",
                lambda: f"add 1 {name()}, 2 {name()} and 3 {name()}",
                ROUNDS,
            ),
            ("command, 5,000 products fit", "command", lambda: "add 5 kettles", ROUNDS),
            ("bill of 20 rows", "receipt", lambda: bill(name() for _ in range(20)), 10),
            ("reorder draft", "reorder", lambda: "", 3),
        ]:
            times, proposed = [], 0
            for _ in range(rounds):
                body, started = {"text": make()}, time.perf_counter()
                proposed += bool(owner.post(f"/api/stock/{path}", json=body).json()["proposal"])
                times.append((time.perf_counter() - started) * 1000)
            slow = sorted(times)[int(rounds * 0.95)]
            print(
                f"{title:32}{statistics.median(times):10.1f}{slow:8.1f}{f'{proposed}/{rounds}':>10}"
            )
        time_scans(shop, owner, bill(name() for _ in range(20)))
    finally:
        shop.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
