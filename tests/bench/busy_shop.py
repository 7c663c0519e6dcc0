"""Fills a shop with the history in busy_shop.sql, for any benchmark that needs one."""

from pathlib import Path


def fill(shop, tickets=200_000):
    """There are ten messages for each ticket."""
    with shop.connect() as connection:
        with connection.transaction():
            connection.execute(f"set local bench.conversations = {tickets * 5 // 4}")
            connection.execute(Path(__file__).with_suffix(".sql").read_text())
        connection.execute("vacuum analyze")
