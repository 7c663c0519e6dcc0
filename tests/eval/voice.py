"""Spoken commands against a real speech server: `SPEECH_URL=... voice.py`.

espeak-ng speaks each command, and ffmpeg packs it as each kind of browser records.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from harness import Shop

FORMATS = {
    "webm": ["-c:a", "libopus"],
    "mp4": ["-c:a", "aac", "-movflags", "frag_keyframe+empty_moov"],
    "wav": ["-ar", "16000"],
}
COMMANDS = {
    "We received twelve keyboards.": [("add", 12, "MechType Pro")],
    "": [],
}


def record(words, kind, folder):
    spoken, packed = folder / "spoken.wav", folder / f"packed.{kind}"
    subprocess.run(
        ["espeak-ng", "-v", "en-us", "-s", "140", "-w", spoken, words or "."], check=True
    )
    encode = ["ffmpeg", "-loglevel", "error", "-y", "-i", spoken, "-af", "apad=pad_dur=1.5"]
    subprocess.run([*encode, *FORMATS[kind], packed], check=True)
    return packed.read_bytes()


def main(folder):
    shop = Shop(folder, SPEECH_URL=os.environ["SPEECH_URL"], TURN_TIMEOUT_S=300).start()
    try:
        shop.staff().timeout = None
        for kind in FORMATS:
            for words, expected in COMMANDS.items():
                reply = (
                    shop.staff()
                    .post("/api/speech", files={"audio": record(words, kind, folder)})
                    .json()
                )
                rows = (reply.get("proposal") or {"rows": []})["rows"]
                found = [(row["op"], row["quantity"], row["product"]) for row in rows]
                verdict = "right" if found == expected and "error" not in reply else "WRONG"
                print(
                    f"{kind:5}{verdict:6}{reply.get('error') or repr(reply['transcript'])}",
                    flush=True,
                )
    finally:
        shop.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
