"""The dashboard and an export with 200,000 tickets and 2 million messages, through nginx."""

import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor

from busy_shop import fill
from harness import Shop
from harness.system import cpu_ms

GOAL_MS = 1000
RUNS = 5
PERIODS = {"today": 1, "7 days": 7, "30 days": 30, "90 days": 90, "a year": 365, "all": 99999}


def milliseconds(client, path):
    return client.get(path).raise_for_status().elapsed.total_seconds() * 1000


def measure_dashboard(shop, owner):
    """Prints the table, and returns the slowest median."""
    print("CPU leaves out the workers of parallel queries.")
    print(f"{'':20}{'median ms':>11}{'worst ms':>10}{'CPU ms':>8}")
    medians = []
    for part in ("tickets", "agent"):
        for period, days in PERIODS.items():
            pids = shop.pids()
            before = cpu_ms(pids)
            path = f"/api/staff/dashboard/{part}?days={days}"
            times = [milliseconds(owner, path) for _ in range(RUNS)]
            cpu = (cpu_ms(pids) - before) / RUNS
            medians.append(statistics.median(times))
            print(f"{f'{part}, {period}':20}{medians[-1]:11.0f}{max(times):10.0f}{cpu:8.0f}")
    return max(medians)


def measure_export(owner):
    with ThreadPoolExecutor() as pool:
        export = pool.submit(owner.get, "/api/staff/reports/tickets")
        inbox = []
        while not export.done():
            inbox.append(milliseconds(owner, "/api/staff/tickets"))
            time.sleep(0.05)
    reply = export.result().raise_for_status()
    print(
        f"Exporting all tickets: {len(reply.content) / 1e6:.0f} MB in "
        f"{reply.elapsed.total_seconds():.1f} s. The inbox meanwhile: "
        f"median {statistics.median(inbox):.0f} ms, worst {max(inbox):.0f} ms."
    )


def main():
    with tempfile.TemporaryDirectory(prefix="shopdesk-bench-") as folder:
        shop = Shop(folder).start()
        try:
            fill(shop)
            owner = shop.staff()
            owner.event_hooks = {}  # Checking each reply against its schema would be timed too.
            slowest = measure_dashboard(shop, owner)
            measure_export(owner)
        finally:
            shop.close()
    if slowest > GOAL_MS:
        sys.exit(f"The slowest median is over the goal of {GOAL_MS} ms.")


if __name__ == "__main__":
    main()
