"""Runs each .sql file here under pgTAP, on the demo shop, in a transaction that is rolled back."""

import re
import subprocess
from pathlib import Path

import pytest

SCRIPTS = sorted(Path(__file__).parent.glob("*.sql"))


@pytest.fixture(scope="module")
def database_url(shop):
    shop.sql("create extension pgtap")
    return shop.database_url


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_script(database_url, script):
    options = ["--no-psqlrc", "--quiet", "--no-align", "--tuples-only", "--set=ON_ERROR_STOP=1"]
    result = subprocess.run(
        ["psql", *options, "-c", "begin", "-f", script, "-c", "rollback", database_url],
        capture_output=True,
        text=True,
    )
    lines = result.stdout.splitlines()
    trouble = "\n".join(line for line in lines if line.startswith(("not ok", "#")))

    assert result.returncode == 0, f"{trouble}\n{result.stderr}"
    assert not trouble, trouble
    plan = re.search(r"^1\.\.([1-9]\d*)$", result.stdout, re.MULTILINE)
    assert plan, "the script must begin with plan() or no_plan(), and end with finish()"
    assert sum(line.startswith("ok ") for line in lines) == int(plan[1])
