"""The encoder's time beside ONNX Runtime's 8-bit model, on one thread and the same texts."""

import json
import statistics
import subprocess
import time
from pathlib import Path

import numpy
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

ROOT = Path(__file__).parents[2]
MODEL = "Xenova/all-MiniLM-L6-v2"
BANDS = [(1, 10), (11, 20), (21, 50), (51, 128)]  # of tokens


def texts():
    """One shop's customer messages, and then the same joined in sixes, as long as passages."""
    lines = (ROOT / "tests/shops/coffee/conversations.jsonl").read_text().splitlines()
    said = sorted({" ".join(t["say"].split()) for line in lines for t in json.loads(line)["turns"]})
    return said + [" ".join(said[at : at + 6]) for at in range(0, len(said), 6)]


def main():
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    theirs = onnxruntime.InferenceSession(
        hf_hub_download(MODEL, "onnx/model_quantized.onnx"), options
    )
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.padding = None
    cutter = tokenizer.compile()
    times = []

    pipe = subprocess.PIPE
    with subprocess.Popen(ROOT / "build/encode", stdin=pipe, stdout=pipe, text=True) as ours:
        for text in texts() * 3:
            print(text, file=ours.stdin, flush=True)
            our_ms = float(ours.stdout.readline())
            ids = numpy.array([cutter.encode(text).ids], dtype=numpy.int64)
            inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            start = time.process_time()
            theirs.run(None, inputs)
            times.append((ids.size, our_ms, 1000 * (time.process_time() - start)))

    print(f"{'tokens':<10}{'runs':>6}{'ours, ms':>10}{'ONNX Runtime, ms':>18}")
    for least, most in BANDS:
        _, our_ms, their_ms = zip(*(row for row in times if least <= row[0] <= most), strict=True)
        print(
            f"{f'{least} to {most}':<10}{len(our_ms):>6}"
            f"{statistics.median(our_ms):>10.2f}{statistics.median(their_ms):>18.2f}"
        )


if __name__ == "__main__":
    main()
