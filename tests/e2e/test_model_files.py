"""`shopdesk models`, and a shop that has to do without the encoder's files."""

import subprocess

import pytest
from fakes.loopback import LoopbackServer, QuietHandler
from harness.system import BINARY, clean_environment

VOCABULARY_SIZE = 231508  # the first file that is asked for


@pytest.mark.parametrize(
    "status, sent, cause",
    [(200, VOCABULARY_SIZE, "checksum"), (200, 1000, "Cannot download"), (404, 0, "404")],
    ids=["wrong checksum", "cut short", "missing"],
)
def test_a_bad_download_leaves_no_file(tmp_path, status, sent, cause):
    asked = []

    class Publisher(QuietHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(status)
            self.send_header("Content-Length", VOCABULARY_SIZE if sent else 0)
            self.end_headers()
            self.wfile.write(b"x" * sent)

    with LoopbackServer(Publisher) as publisher:
        settings = clean_environment(HF_ENDPOINT=publisher.url, MODELS_DIR=tmp_path)
        result = subprocess.run([BINARY, "models"], env=settings, capture_output=True, text=True)
    assert result.returncode != 0 and cause in result.stderr
    assert asked == ["/sentence-transformers/all-MiniLM-L6-v2/resolve/main/vocab.txt"]
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []


def test_without_the_files_a_shop_answers_by_words_and_says_so(start_shop, tmp_path):
    shop = start_shop(MODELS_DIR=tmp_path)
    assert "30 days" in shop.chat("What is your return policy?").answer

    status = shop.staff().get("/api/staff/knowledge/status").json()
    for telling in status["no_encoder"], shop.log(), shop.cli("doctor", check=False).stdout:
        assert "by their words alone" in telling and "shopdesk models" in telling
    assert status["unencoded"] == 0 and list(tmp_path.iterdir()) == []

    (tmp_path / "file").touch()
    findings = shop.cli("doctor", check=False, INDEX_DIR=tmp_path / "file/index")
    assert findings.returncode == 1 and "FAULT  index     Cannot write in" in findings.stdout
