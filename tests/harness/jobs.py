"""Waiting for the jobs process, whose work would otherwise land between two of a test's reads."""

from .system import eventually

# Each query gives a row while such work is due or under way. A later retry is neither.
READING = {"reading": "select from common.search_progress() p where not (p -> 'is_read')::boolean"}
INDEXING = READING | {
    "encoding": "select from common.search_progress() p where (p -> 'unencoded')::int > 0"
}
EVERYTHING = INDEXING | {
    "drafts": "select from data.draft where due_at is not null or claim is not null",
    "outbox": """
        select from data.outbox o, data.shop, data.mailbox m
         where o.status = 'pending'
           and (o.claimed_until > now()
                or o.due_at <= now() and (o.kind = 'webhook' or shop.sends_mail
                                          and coalesce(m.paused_until <= now(), true)))""",
    "platform": "select from intake.platform_work() w where w @? '$.* ? (@ == true)'",
}


def await_work(sql, work, timeout=120, interval=0.05):
    """Until none of `work` is left. One query asks of it all, as one kind can bring on another."""
    query = " union all ".join(
        f"select '{name}' as work where exists ({rows})" for name, rows in work.items()
    )

    def is_done():
        left = sql(query)
        assert not left, f"the jobs process has not finished {left}"
        return True

    eventually(is_done, timeout, interval)
