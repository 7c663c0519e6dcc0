"""What the whole stack costs: time to start, and memory and CPU by conversations at once."""

import contextlib
import tempfile
import time

from harness import Shop
from harness.load import PACED, PACED_IDEAL_MS, drive, mock_model
from harness.system import pss_mib

ROW = "{:>13} {:>8} {:>8} {:>6} {:>11} {:>10} {:>8} {:>9} {:>7}"


def memory(shop):
    """MiB of shopdesk's own processes, of nginx, and of PostgreSQL with any pgbouncer."""
    nginx, database = shop.pids("nginx"), shop.pids("postgres", "pgbouncer")
    own = {shop.process.pid, *shop.pids()} - {*nginx, *database}
    return [pss_mib(pids) for pids in (own, nginx, database)]


def print_row(shop, conversations, *load):
    parts = memory(shop)
    print(ROW.format(conversations, *(f"{mib:.0f}" for mib in (sum(parts), *parts)), *load))


def main():
    with tempfile.TemporaryDirectory() as folder, mock_model() as url:
        shop = Shop(folder, LLM_BASE_URL=url)
        with contextlib.closing(shop):
            for state in ("a new", "the same"):
                shop.stop()
                began = time.monotonic()
                shop.start()
                print(f"Start on {state} STATE_DIR: {time.monotonic() - began:.2f} s")

            parts = ["all MiB", "shopdesk", "nginx", "PostgreSQL"]
            print(ROW.format("conversations", *parts, "CPU ms", "turns/s", "p99/ideal", "failed"))
            print_row(shop, "idle", "", "", "", "")
            for conversations, limit in [(30, 32), (100, 100), (500, 500)]:
                shop.restart(CHAT_WORKERS=limit)
                run = drive(
                    shop,
                    conc=conversations,
                    ramp=2000,
                    secs=15,
                    message=PACED,
                    ideal=PACED_IDEAL_MS,
                )
                figures = run["cpu_ms"]["all"], run["per_s"], run["p99_over_ideal"]
                print_row(shop, conversations, *figures, sum(run["errors"].values()))


if __name__ == "__main__":
    main()
