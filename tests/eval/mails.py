"""Scores the drafts for a shop's mails.jsonl, and prints each for a reader to judge.

usage: mails.py tests/shops/NAME
"""

import collections
import json
import sys
import tempfile
from datetime import date
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from harness import Shop, eventually
from harness.mail import get_ticket, letter, mail_in

# The day on which the shops' orders were written.
WRITTEN = date(2026, 12, 27)


def stock_shop(shop, folder):
    settings = json.loads((folder / "settings.json").read_text())
    shop.staff().post("/api/staff/settings", json=settings).raise_for_status()
    for products in sorted(folder.glob("products*.csv")):
        shop.cli("import", "products", products)
    shop.cli("import", "orders", folder / "orders.csv")
    shop.cli("import", "pages", folder / "pages")
    shop.sql(
        """update data.customer_order
              set eta = eta + days, placed_at = placed_at + days * interval '1 day'
             from (select current_date - %s) since (days)""",
        WRITTEN,
    )
    shop.cli("jobs", "--once")


def judge(mail, draft):
    """`shows` is null for a mail that needs a person, and else what a right draft must hold."""
    if not draft:
        return "missed" if mail["shows"] else "rightly none"
    text = draft["text"].lower()
    has_all = all(
        any(choice in text for choice in wanted.lower().split("|"))
        for wanted in mail["shows"] or []
    )
    return "right" if mail["shows"] and has_all else "wrong"


def main(folder):
    mails = [json.loads(line) for line in (folder / "mails.jsonl").read_text().splitlines()]
    tally = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        shop = Shop(scratch, DEMO=0).start()
        try:
            stock_shop(shop, folder)
            said = [mail_in(shop, letter(m["from"], m["subject"], m["text"])) for m in mails]
            eventually(
                lambda: not shop.sql("select 1 from data.draft where due_at is not null"), 900
            )
            tickets = [get_ticket(shop, outcome.split(": ")[1]) for outcome in said]
        finally:
            shop.close()

    for number, (mail, ticket) in enumerate(zip(mails, tickets, strict=True), 1):
        verdict = judge(mail, ticket["draft"])
        tally.update([verdict] + ["right reason"] * (ticket["reason"] == mail["reason"]))
        print(f"\n#{number} {verdict}; {ticket['reason']} ({mail['reason']}); {ticket['priority']}")
        print(f"> {mail['subject']}: {' '.join(mail['text'].split())}")
        if ticket["draft"]:
            print(ticket["draft"]["text"].replace("\n\n", "\n"))
    print(f"\nOf {len(mails)}:", dict(tally))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
