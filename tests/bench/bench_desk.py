"""The inbox and its search with 200,000 tickets and 2 million messages, through nginx.

First on a quiet site, and then while 2,000 open chat pages each wait on a ticket.
"""

import statistics
import sys
import tempfile
import time
import uuid

from busy_shop import fill
from harness import Shop
from harness.system import cpu_ms
from waiting_pages import live_reply_s, waiting_pages

GOAL_MS = 50
REPLY_GOAL_S = 3
PAGES = 2000
RUNS = 15

LISTS = {
    "inbox, all": "",
    "inbox, open by due time": "status=open&snoozed=0&sort=due",
    "inbox, unassigned": "status=open&assignee=none&sort=due",
    "inbox, snoozed": "snoozed=1",
    "inbox, overdue": "overdue=1&sort=due",
    "inbox, urgent with a tag": "priority=urgent&tag=billing",
    "inbox, a filter that nothing fits": "status=closed&assignee=none&priority=low",
    "inbox, 100,000 tickets deep": "after={middle}",
    "search, a word in every ticket": "q=parcel",
    "search, an unfinished word": "q=refu",
    "search, a word in 1%": "q=wgbb",
    "search, a word only in 50,000 old tickets": "q=recalled",
    "search, that word among the open": "q=recalled&status=open",
    "search, that word among the resolved": "q=recalled&status=resolved",
    "search, that word, urgent and tagged": "q=recalled&priority=urgent&tag=billing",
    "search, two common words that never meet": "q=broken+refund",
    "search, an unknown word": "q=zeppelin",
    "search, a reference": "q={middle}",
    "search, an address": "q=buyer4711@example.com",
}

# These read through chats that have no index, so the inbox's goal is not theirs.
CONVERSATIONS = {
    "conversations, all": "",
    "conversations, a filter that nothing fits": "flag=unsure",
    "conversations, an unknown word": "q=zeppelin",
}


def timings(client, path):
    replies = [client.get(path).raise_for_status() for _ in range(RUNS)]
    return [reply.elapsed.total_seconds() * 1000 for reply in replies], replies[0].json()


def measure(shop, is_quiet=True):
    """Prints the table, and returns the slowest median. CPU time tells only on a quiet site."""
    [middle] = shop.sql("""
        select t.id, c.session_id from data.ticket t
          join data.conversation c on c.id = t.conversation_id
         order by t.created_at offset (select count(*) / 2 from data.ticket) limit 1""")
    paths = {
        **{name: f"/api/staff/tickets?{query}" for name, query in LISTS.items()},
        "one ticket with its transcript": "/api/staff/tickets/{middle}",
        "the console's poll": "/api/staff/pulse",
        "live chats": "/api/staff/escalations",
        "a customer's poll": f"/api/handoff/{middle['session_id']}/mark",
        "a customer's state": f"/api/handoff/{middle['session_id']}",
        **{name: f"/api/staff/conversations?{query}" for name, query in CONVERSATIONS.items()},
    }
    staff = shop.staff()
    staff.event_hooks = {}  # Checking each reply against its schema would be timed too.

    print(f"{'':44}{'rows':>5}{'median ms':>11}{'worst ms':>10}{'CPU ms' * is_quiet:>8}")
    medians = []
    for name, path in paths.items():
        pids = shop.pids()
        before = cpu_ms(pids)
        times, reply = timings(staff, path.format(middle=middle["id"]))
        cpu = f"{(cpu_ms(pids) - before) / RUNS:8.1f}" * is_quiet
        median = statistics.median(times)
        medians += [] if name in CONVERSATIONS else [median]
        rows = len(reply["tickets"]) if name in LISTS else ""
        print(f"{name:44}{rows:>5}{median:11.1f}{max(times):10.1f}{cpu}")
    return max(medians)


def slowest_live_reply_s(shop):
    staff, session = shop.staff(), str(uuid.uuid4())
    staff.post("/api/staff/presence", json={"online": True}).raise_for_status()
    state = shop.http.post("/api/handoff", json={"session_id": session}).json()
    escalation = f"/api/staff/escalations/{state['escalation']['id']}"
    staff.post(f"{escalation}/claim").raise_for_status()
    return max(live_reply_s(shop, staff, session, escalation) for _ in range(5))


def print_cost_of_waiting(shop, polls, seconds=10):
    def totals():
        logs = [shop.folder / "up.log", *shop.state_dir.rglob("*.log")]
        return polls.value, cpu_ms(shop.pids()), sum(log.stat().st_size for log in logs)

    before = totals()
    time.sleep(seconds)
    count, cpu, logged = (now - then for now, then in zip(totals(), before, strict=True))
    print(
        f"\n{PAGES} waiting pages make {count / seconds:.0f} polls a second, each of "
        f"{cpu / count:.2f} ms of CPU, and log {logged} bytes in {seconds} s."
    )


def main():
    with tempfile.TemporaryDirectory(prefix="shopdesk-bench-") as folder:
        shop = Shop(folder).start()
        try:
            fill(shop)
            slowest = measure(shop)
            with waiting_pages(shop, PAGES) as polls:
                print_cost_of_waiting(shop, polls)
                slowest = max(slowest, measure(shop, is_quiet=False))
                reply_s = slowest_live_reply_s(shop)
            print(f"A reply in a live chat shows within {reply_s:.2f} s.")
        finally:
            shop.close()
    if slowest > GOAL_MS:
        sys.exit(f"The slowest median is over the goal of {GOAL_MS} ms.")
    if reply_s > REPLY_GOAL_S:
        sys.exit(f"A reply took longer than the goal of {REPLY_GOAL_S} s.")


if __name__ == "__main__":
    main()
