"""A first load from the WooCommerce stand-in, with chats beside it, then a pull that finds nothing.

The stand-in has a process of its own, so that it does not slow the chats' client. SCALE=0.1 loads
a tenth.
"""

import contextlib
import multiprocessing
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

from bench_import import product_name, usage
from fakes.store import KEY, LONG_AGO, SECRET
from fakes.woocommerce import WooCommerce
from harness import Shop, eventually

SCALE = float(os.environ.get("SCALE", "1"))
PRODUCTS, ORDERS = int(5_000 * SCALE), int(50_000 * SCALE)


def serve(pipe):
    """Sends its address, then answers each message with the number of requests so far."""
    os.nice(10)
    with WooCommerce() as store:
        variants = [
            store.add_product(product_name(n), sizes="SML" if n % 10 == 0 else [None], at=LONG_AGO)
            for n in range(PRODUCTS)
        ]
        for n in range(ORDERS):
            order = store.sell(variants[n % PRODUCTS], email=f"c{n}@example.com", at=LONG_AGO + n)
            order.lines.append((variants[0], 2))
            if n % 2:
                order.state = "shipped"
                order.tracking = {"carrier": "UPS", "number": f"1Z{n:016}", "url": None}
        pipe.send(store.url)
        while pipe.recv():
            pipe.send(len(store.requests))


def chat(shop):
    started = time.perf_counter()
    shop.chat("Where is my order ORD-482910?")
    time.sleep(0.05)
    return (time.perf_counter() - started - 0.05) * 1000


def spread(times):
    p95 = statistics.quantiles(times, n=20)[-1]
    return f"median {statistics.median(times):.1f} ms, p95 {p95:.1f} ms"


def first_load(shop, url):
    [jobs] = shop.worker_pids("jobs")
    keys = {"name": "woocommerce", "url": url, "key": KEY, "secret": SECRET}
    shop.staff().post("/api/staff/platform", json=keys).raise_for_status()
    backend = """select pid from pg_stat_activity
                  where application_name = 'shopdesk-desk' and query ~ 'intake.link_records'"""
    started, times, peak, pids, cpu = time.monotonic(), [], 0, {jobs}, 0
    while not shop.sql("select from data.platform where pulled_at is not null"):
        pids |= {row["pid"] for row in shop.sql(backend)}
        now = [usage(pid) for pid in pids]
        peak, cpu = max(peak, sum(each[0] for each in now)), sum(each[1] for each in now)
        times.append(chat(shop))
    own = int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{jobs}/status").read_text())[1]) / 1024
    print(f"{PRODUCTS:,} products and {ORDERS:,} orders: {time.monotonic() - started:.0f} s")
    print(f"jobs process and its backend: {cpu:.0f} s of CPU, peak private memory {peak:.0f} MiB")
    print(f"jobs process, peak resident memory with what it shares: {own:.0f} MiB")
    print(f"chats meanwhile: {spread(times)}")


def main():
    pipe, far_end = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(far_end,), daemon=True).start()
    url = pipe.recv()

    def requests():
        pipe.send(True)
        return pipe.recv()

    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Shop(folder).start()) as shop:
        print(f"chats before: {spread([chat(shop) for _ in range(200)])}")
        first_load(shop, url)
        # The jobs process's own next pull would be counted too.
        shop.sql("update data.platform set pull_due_at = now() + interval '1 hour'")
        eventually(lambda: not shop.sql("select from data.platform where is_pulling"))
        loaded = requests()
        print(shop.cli("sync").stdout.replace("\n", "; "))
        print(
            f"requests: {loaded} for the load, {requests() - loaded} for a pull that finds nothing"
        )


if __name__ == "__main__":
    main()
