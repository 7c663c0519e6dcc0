"""Runs schemathesis, as the owner, against every route of a throwaway shop."""

import contextlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from fakes.intake import FakeIntake
from harness import Shop
from harness.openapi import specification

CHECKS = "not_a_server_error,content_type_conformance,response_schema_conformance"
# These would sign the fuzzer out, or have the shop call addresses that it made up.
LEFT_OUT = "^/api/staff/(webhooks$|sign-out|team/.+)"


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        FakeIntake() as speech,
        contextlib.closing(Shop(folder, SPEECH_URL=f"{speech.url}/inference").start()) as shop,
    ):
        speech.answers({"text": "add two mice"})
        Path(folder, "openapi.json").write_text(json.dumps(specification()))
        token = shop.cli("token", "add", "Fuzzer", "--role", "owner").stdout.strip()
        command = [
            *(Path(sys.executable).with_name("schemathesis").absolute(), "run", "openapi.json"),
            *("--url", shop.url, "--header", f"Authorization: Bearer {token}"),
            *("--checks", CHECKS, "--exclude-path-regex", LEFT_OUT),
            *("--phases", "coverage,fuzzing", "--max-examples", "30", "--seed", "1"),
        ]
        status = subprocess.run(command, cwd=folder).returncode
        print(*(line for line in shop.log().splitlines() if " error " in line), sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
