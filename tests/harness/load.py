"""The stand-in model and the closed-loop driver of tests/load/, for the benchmarks."""

import contextlib
import json
import subprocess

from .servers import is_listening
from .system import ROOT, eventually, free_port

# 300 ms to each call's first token, then 20 ms a token.
PACED = "What is your return policy? [mock:paced]"
PACED_IDEAL_MS = 2 * 300 + 78 * 20


@contextlib.contextmanager
def mock_model():
    """Yields its base URL."""
    port = free_port()
    command = ["node", ROOT / "tests/load/mock-model.mjs", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.terminate()


def drive(shop, **options):
    """The driver's report. Its `cpu_ms` and `pss_mib` have the whole stack as "all"."""
    options = {"port": shop.settings["PORT"], "watch": f"all={shop.process.pid}", **options}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    return json.loads(subprocess.check_output(["node", ROOT / "tests/load/drive.mjs", *flags]))
