"""Imports of Shopify-shaped files, then lookups among the orders. Products: bench_search.py.

ORDERS=100000 stops before the million, which takes some minutes and about 2 GB of disk.
PRODUCTS sets the size of the catalogue.
"""

import contextlib
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from harness import Shop
from harness.system import BINARY, clean_environment

MOST_ORDERS = int(os.environ.get("ORDERS", 1_000_000))
PRODUCTS = int(os.environ.get("PRODUCTS", 50_000))
MATERIALS = ["Linen", "Copper", "Birch", "Granite", "Wool", "Bamboo", "Leather", "Ceramic"]
THINGS = ["Apron", "Kettle", "Whisk", "Lamp", "Blanket", "Basket", "Wallet", "Teapot", "Mirror"]


def product_name(n):
    line = "".join(random.Random(n // 20).choices("bdklmnprstaeiou", k=7)).title()
    return f"{line} {MATERIALS[n % 8]} {THINGS[n % 9]} {n}"


def write_products(out):
    out.write("Handle,Title,Body (HTML),Type,Variant SKU,Variant Inventory Qty,Variant Price\n")
    for n in range(PRODUCTS):
        body = f"<p>A <b>fine</b> thing &amp; number {n}.</p>"
        out.write(f"p{n},{product_name(n)},{body},{THINGS[n % 9]},SKU-{n},{n % 50},{n % 900}.50\n")


def write_orders(out, count):
    """Newest first, two items each, and a parcel for every other order."""
    out.write(
        "Name,Email,Financial Status,Fulfillment Status,Currency,Total,Created at,Billing Name,"
        "Shipping Address1,Shipping City,Tracking Number,Lineitem quantity,Lineitem name,"
        "Lineitem price,Lineitem sku\n"
    )
    for n in range(1000 + count, 1000, -1):
        who = f"#{n},customer{n * 7919 % 300_007}@example.com"
        when = time.strftime("%F %T -0500", time.gmtime(1_600_000_000 + n * 90))
        state, parcel = ("fulfilled", f"1Z{n:016}") if n % 2 else ("unfulfilled", "")
        out.write(
            f"{who},paid,{state},USD,{n % 500}.90,{when},Customer {n},{n % 99} Example Road,"
            f"Sampletown,{parcel},1,Copper Kettle,19.90,SKU-{n % PRODUCTS}\n"
            f"{who},,,,,{when},,,,,2,Birch Whisk,6.50,SKU-7\n"
        )


def usage(pid):
    """Private memory in MiB, and CPU seconds."""
    memory = re.search(r"RssAnon:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return int(memory[1]) / 1024, (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")


def time_import(shop, label, kind, path):
    """Samples the command and its PostgreSQL backend together."""
    command = [BINARY, "--config", shop.state_dir / "env", "import", kind, path]
    backends = "select pid from pg_stat_activity where application_name = 'shopdesk-admin'"
    started, peak, cpu = time.monotonic(), 0, {}
    with subprocess.Popen(command, env=clean_environment(), stdout=subprocess.DEVNULL) as process:
        pids = [process.pid]
        while process.poll() is None:
            if len(pids) == 1:
                pids += [row["pid"] for row in shop.sql(backends)]
            with contextlib.suppress(OSError, TypeError):
                now = {pid: usage(pid) for pid in pids}
                peak = max(peak, sum(memory for memory, _ in now.values()))
                cpu.update({pid: seconds for pid, (_, seconds) in now.items()})
            time.sleep(0.05)
    assert process.returncode == 0
    seconds, size = time.monotonic() - started, path.stat().st_size / 2**20
    print(f"{label:32}{size:9.0f}{seconds:9.1f}{sum(cpu.values()):9.1f}{peak:9.0f}", flush=True)


def time_order_lookups(shop):
    times = []
    for number in random.Random(1).sample(range(1001, 1001 + MOST_ORDERS), 300):
        started = time.perf_counter()
        [row] = shop.sql("select internal.find_order(%s) as found", f"#{number}")
        times.append((time.perf_counter() - started) * 1000)
        assert row["found"], number
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"\nAn order by its number: {median:.2f} ms at the median, {slow:.2f} ms at p95")


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "import.csv")
        with contextlib.closing(Shop(folder, DEMO=0, ENCODER="off").start()) as shop:
            print(f"{'import':32}{'file MiB':>9}{'wall s':>9}{'CPU s':>9}{'peak MiB':>9}")
            with path.open("w") as out:
                write_products(out)
            time_import(shop, f"{PRODUCTS:,} products", "products", path)
            time_import(shop, "  the same again", "products", path)
            for count in sorted({min(100_000, MOST_ORDERS), MOST_ORDERS}):
                shop.sql("truncate data.customer_order cascade")
                with path.open("w") as out:
                    write_orders(out, count)
                time_import(shop, f"{count:,} orders", "orders", path)
                if count == 100_000:
                    time_import(shop, "  the same again", "orders", path)
            time_order_lookups(shop)


if __name__ == "__main__":
    main()
