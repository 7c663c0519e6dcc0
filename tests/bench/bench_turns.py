"""Turns through the whole stack, with the fact check and durable commits on."""

import contextlib
import statistics
import tempfile
import time
import uuid
from pathlib import Path

from harness import Shop
from harness.load import PACED, PACED_IDEAL_MS, drive, mock_model
from harness.system import pss_mib

QUESTION = "What is your return policy?"
# The answer's first word is the ninth token of the second call; the first call has twenty.
IDEAL_FIRST_WORD_MS = (300 + 19 * 20) + (300 + 8 * 20)

OLD_TURNS = """
    insert into data.conversation (turn_count) select 1 from generate_series(1, 1000000);
    insert into data.turn (conversation_id, question_id, finished_at, model, latency_ms)
    select id, 0, now(), 'filler', 1 from data.conversation where last_turn_id is null;
    insert into data.message (conversation_id, turn_id, role, content)
    select conversation_id, id, role, repeat('words ', 20)
      from data.turn, unnest('{assistant,system}'::text[]) role where model = 'filler';
    insert into data.tool_call (turn_id, position, tool, input, result, output, latency_ms,
                                started_at)
    select id, 1, 'search_faq', '{}', '{"confident": true}', '', 0, now()
      from data.turn where model = 'filler';
    analyze;
"""


def row(what, figure, aim=""):
    print(f"{what:<62}{figure:>12}{aim:>12}", flush=True)


def clean_run(shop, **options):
    run = drive(shop, **options)
    assert not run["errors"], run
    return run


def median_ms(shop, session_id=None, turns=200):
    def timed():
        began = time.perf_counter()
        shop.chat(QUESTION, session_id)
        return (time.perf_counter() - began) * 1000

    return statistics.median(timed() for _ in range(turns))


def throughput(shop):
    clean_run(shop, conc=16, secs=2)
    run = clean_run(shop, conc=16, secs=10)
    row("turns a second, instant model, 16 clients", run["per_s"], "450")
    row("CPU ms a turn: shopdesk, nginx and PostgreSQL", run["cpu_ms"]["all"], "3")


def first_word(shop):
    run = clean_run(shop, conc=8, ramp=2000, secs=12, message=PACED)
    added = run["first_token_p50"] - IDEAL_FIRST_WORD_MS
    row("ms added before the first answer word, median", f"{added:.1f}", "10")


def long_conversation(shop):
    session_id = str(uuid.uuid4())
    row("ms a turn, first of a conversation", f"{median_ms(shop):.2f}")
    median_ms(shop, session_id, turns=100)
    row("ms a turn, after 200 messages", f"{median_ms(shop, session_id):.2f}")


def soak(shop):
    def footprint():
        pids = shop.worker_pids()
        descriptors = max(len(list(Path(f"/proc/{pid}/fd").iterdir())) for pid in pids)
        return f"{pss_mib(pids) / len(pids):.2f} / {descriptors}"

    for turns, total in (10_000, "10,000"), (90_000, "100,000"):
        clean_run(shop, conc=8, secs=900, max_turns=turns)
        row(f"MiB / descriptors a worker after {total} more turns", footprint())


def large_database(shop):
    """The two are taken close together, since a shared machine's speed drifts."""

    def cpu_ms():
        clean_run(shop, conc=16, secs=2)
        return clean_run(shop, conc=16, secs=10)["cpu_ms"]["all"]

    row("CPU ms a turn, after those", cpu_ms(), "3")
    shop.sql(OLD_TURNS)
    shop.sql("checkpoint")
    row("CPU ms a turn, with a million more turns stored", cpu_ms(), "3")


def conversations(shop):
    for count in 500, 700:
        shop.restart(CHAT_WORKERS=count)
        run = drive(shop, conc=count, ramp=2200, secs=20, message=PACED, ideal=PACED_IDEAL_MS)
        workers = shop.worker_pids()
        figure = f"{run['p99_over_ideal']} / {sum(run['errors'].values())}"
        row(f"{count} paced conversations: p99 over ideal / failed", figure, "1.25 / 0")
        row("  MiB a busy worker", f"{pss_mib(workers) / len(workers):.2f}", "0.6")


def builtin(shop):
    run = clean_run(shop, conc=1, secs=3, expect="30 days")
    row("ms a turn with the built-in planner, median", run["p50"], "10")


def main():
    with tempfile.TemporaryDirectory() as folder, mock_model() as url:
        shop = Shop(folder)
        with contextlib.closing(shop.start()):
            row("", "measured", "aim")
            builtin(shop)
            shop.restart(LLM_BASE_URL=url)
            for part in throughput, first_word, long_conversation, conversations:
                part(shop)
            shop.restart(CHAT_WORKERS=32)
            soak(shop)
            large_database(shop)


if __name__ == "__main__":
    main()
