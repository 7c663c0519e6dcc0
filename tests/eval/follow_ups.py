"""How often a message after a resolved ticket rightly reopens it, or rightly does not."""

import sys
import tempfile
import uuid
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from harness import ROOT, Shop


def cases(path):
    for line in Path(path).read_text().splitlines():
        if line.startswith("= "):
            issue, reply = line[2:].split(" | ")
        elif line.startswith(("+ ", "- ")):
            yield issue, reply, line[2:], line[0] == "+"


def reopens(shop, issue, reply, message):
    session, ann = str(uuid.uuid4()), shop.staff("staff", "Ann")
    [row] = shop.sql(
        "select internal.open_ticket(internal.open_conversation(%s), %s) id", session, issue
    )
    path = f"/api/staff/tickets/{row['id']}"
    ann.post(f"{path}/replies", json={"message": reply, "status": "resolved"})
    shop.chat(message, session)
    return ann.get(path).json()["status"] == "open"


def main(path=ROOT / "tests/cases/follow-ups.txt"):
    right, total = Counter(), Counter()
    with tempfile.TemporaryDirectory(prefix="shopdesk-eval-") as folder:
        shop = Shop(folder).start()
        try:
            for issue, reply, message, should in cases(path):
                total[should] += 1
                if reopens(shop, issue, reply, message) == should:
                    right[should] += 1
                else:
                    print("Missed:" if should else "Reopened needlessly:", message)
        finally:
            shop.close()
    print(f"Answers that reached staff: {right[True]} of {total[True]}")
    print(f"Thanks and other questions that did not: {right[False]} of {total[False]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
