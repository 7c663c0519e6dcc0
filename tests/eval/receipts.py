"""Totals read from receipts: `receipts.py DATA`, where DATA/receipts/truth.jsonl lists them.

Each is sent as its transcript, as its scan, and as a phone might photograph it: 12 megapixels,
on a dark table, unevenly lit and turned.
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

sys.path.insert(0, str(Path(__file__).parents[1]))
from harness import ROOT, Shop, bills

TURNS = [93, 176, 270, 5]


def as_phone_photo(path, index):
    photo = bills.photograph(Image.open(path), TURNS[index % len(TURNS)])
    scale = (12e6 / photo.width / photo.height) ** 0.5
    return bills.encode(photo.resize((int(photo.width * scale), int(photo.height * scale))))


def measure(owner, title, path, requests, truths):
    right, silent, seconds = 0, 0, []
    for request, truth in zip(requests, truths, strict=True):
        started = time.monotonic()
        proposal = owner.post(path, **request).json().get("proposal") or {}
        seconds.append(time.monotonic() - started)
        if proposal.get("total") == float(truth["total"]):
            right += 1
        else:
            warnings = [w for w in proposal.get("warnings", ["none"]) if "matches no" not in w]
            silent += not warnings
            print(f"  {truth['image']}: {proposal.get('total')}, not {truth['total']}")
    print(
        f"{title}: {right} of {len(truths)} totals right, {silent} wrong without a warning;"
        f" median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    )


def main(data):
    folder = Path(data) / "receipts"
    truths = [json.loads(line) for line in (folder / "truth.jsonl").read_text().splitlines()]
    texts = ({"json": {"text": (folder / t["transcript"]).read_text()}} for t in truths)
    scans = ({"files": {"image": (folder / t["image"]).read_bytes()}} for t in truths)
    photos = (
        {"files": {"image": as_phone_photo(folder / t["image"], i)}} for i, t in enumerate(truths)
    )

    with tempfile.TemporaryDirectory() as scratch:
        shop = Shop(scratch).start((ROOT / "build/shopdesk", "up"))
        try:
            owner = shop.staff()
            measure(owner, "transcripts", "/api/stock/receipt", texts, truths)
            measure(owner, "scans", "/api/photo", scans, truths)
            measure(owner, "turned photos", "/api/photo", photos, truths)
        finally:
            shop.close()


if __name__ == "__main__":
    main(sys.argv[1])
