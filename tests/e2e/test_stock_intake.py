"""Photos, PDFs, recordings and the models that read bills."""

import io
import json
import struct
import subprocess
import zlib

import pytest
from fakes.intake import FakeIntake
from fakes.model import error, text
from harness import bills, eventually
from PIL import Image

BILL = """Northgate Wholesale
Invoice 20417   Date 03/11/2026
MechType Pro     4 x 87.00   348.00
PowerBlock 65W  10 x 21.50   215.00
Total                        563.00"""
ROWS = [("MechType Pro", 4), ("PowerBlock 65W", 10)]
READING = {
    "items": [
        {"product_raw": "MechType Pro", "quantity": 4, "unit_cost": 87, "total": 348},
        {"product_raw": "PowerBlock 65W", "quantity": 10, "unit_cost": 21.5, "total": 215},
    ]
}
WEBM = b"\x1a\x45\xdf\xa3" + bytes(64)
MP4 = b"\0\0\0\x20ftypisom" + bytes(64)


@pytest.fixture(scope="module")
def service():
    with FakeIntake() as server:
        yield server


@pytest.fixture(scope="module")
def shop(start_shop, service, model):
    return start_shop(
        SPEECH_URL=f"{service.url}/inference", RECEIPT_BACKEND="llamacpp", LLAMACPP_URL=model.url
    )


@pytest.fixture(scope="module")
def modal_shop(start_shop, service):
    return start_shop(
        MODAL_RECEIPT_ENDPOINT=f"{service.url}/ocr/extract",
        MODAL_SPEECH_ENDPOINT=f"{service.url}/asr/transcribe",
        MODAL_LLM_ENDPOINT=f"{service.url}/llm/parse",
        RECEIPT_BACKEND="modal_llm",
    )


def send_photo(shop, content):
    return shop.staff().post("/api/photo", files={"image": ("bill.jpg", content, "image/jpeg")})


def send_audio(shop, content, kind="application/octet-stream"):
    return shop.staff().post("/api/speech", files={"audio": ("blob", content, kind)})


def send_bill(shop):
    return shop.staff().post("/api/stock/receipt", json={"text": BILL})


def rows_of(reply):
    assert reply.status_code == 200, reply.text
    return [(row["product"], row["quantity"]) for row in reply.json()["proposal"]["rows"]]


def trace_of(reply):
    return "\n".join(reply.json()["trace"])


@pytest.mark.parametrize("degrees", [4, 87, 180, 263])
def test_a_turned_photo_is_read(shop, degrees):
    photo = bills.encode(bills.photograph(bills.scan(BILL), degrees))
    reply = send_photo(shop, photo)
    proposal = reply.json()["proposal"]

    assert rows_of(reply) == ROWS
    assert (proposal["total"], proposal["detail"]["number"]) == (563, "20417")
    assert shop.staff().get(f"/api/staff/proposals/{proposal['id']}/file").content == photo


def test_a_pdf_is_read_from_its_text_or_its_picture(shop):
    typed = send_photo(shop, bills.text_pdf(BILL))
    scanned = send_photo(shop, bills.encode(bills.scan(BILL), "PDF"))

    assert rows_of(typed) == rows_of(scanned) == ROWS
    assert "own text" in trace_of(typed) and "tesseract" in trace_of(scanned)


def test_a_heic_photo_and_every_page_of_a_tiff_are_read(shop, tmp_path):
    head, _, foot = BILL.replace("20417", "20490").partition("PowerBlock")
    tiff = bills.encode(
        bills.scan(head), "TIFF", save_all=True, append_images=[bills.scan("PowerBlock" + foot)]
    )
    assert rows_of(send_photo(shop, tiff)) == ROWS

    bills.scan(BILL, 20).save(tmp_path / "bill.png")
    subprocess.run(
        ["heif-enc", "-p", "preset=ultrafast", "bill.png"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    reply = send_photo(shop, (tmp_path / "bill.heic").read_bytes())
    assert rows_of(reply) == ROWS and reply.json()["proposal"]["file_type"] == "image/jpeg"
    assert send_photo(shop, (tmp_path / "bill.heic").read_bytes()[:200]).status_code == 422


def test_a_second_photo_is_known_though_its_number_is_misread(shop):
    bill = BILL.replace("03/11", "09/11").replace("Northgate", "Eastgate")
    first, second = (
        send_photo(shop, bills.encode(bills.scan(text))).json()["proposal"]["warnings"]
        for text in (
            bill.replace("20417", "5533"),
            bill.replace("20417", "5583").replace("East", "Fast"),
        )
    )
    assert not any("entered before" in warning for warning in first)
    assert "entered before" in second[0]


def png_claiming(width, height):
    png = bytearray(bills.encode(Image.new("L", (8, 8)), "PNG"))
    png[16:24] = struct.pack(">II", width, height)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    return bytes(png)


def test_a_bad_upload_gets_its_cause_and_changes_nothing(shop):
    before = shop.sql("select count(*) from data.proposal")
    picture = bills.encode(bills.scan(BILL), "PNG")
    pages = io.BytesIO()
    Image.new("L", (9, 9)).save(
        pages, "PDF", save_all=True, append_images=[Image.new("L", (9, 9))] * 5
    )

    for content, status, cause in [
        (b"", 400, "empty"),
        (b"/etc/hostname\n" * 9, 415, "not an image"),
        (picture[: len(picture) // 2], 422, "damaged"),
        (b"%PDF-1.4 and no more", 422, "damaged"),
        (pages.getvalue(), 422, "at most 4 pages"),
        (png_claiming(30_000, 30_000), 413, "too large"),
        (bytes(26 << 20), 413, "too large"),
    ]:
        reply = send_photo(shop, content)
        assert (reply.status_code, cause in reply.json()["error"]) == (status, True), reply.text
    for size in [(900, 1200), (1, 1), (9000, 2)]:
        blank = send_photo(shop, bills.encode(Image.new("RGB", size, "white"), "PNG")).json()
        assert blank["proposal"] is None and "no text" in blank["question"]
    assert shop.sql("select count(*) from data.proposal") == before


def test_a_model_reads_the_bill_or_is_replaced_by_the_parser(shop, model):
    model.play(text(json.dumps(READING)))
    reply = send_bill(shop)
    assert rows_of(reply) == ROWS and "Read by the llamacpp model" in trace_of(reply)

    invented = {"items": [{"product_raw": "MechType Pro", "quantity": 9999}]}
    for failure in (text("As an AI, I love bills."), text(json.dumps(invented)), error(401)):
        model.play(failure)
        reply = send_bill(shop)
        assert rows_of(reply) == ROWS and "Fallback to the deterministic parser" in trace_of(reply)


@pytest.mark.parametrize(
    ("audio", "name"), [(WEBM, "speech.webm"), (MP4, "speech.mp4")], ids=["webm", "mp4"]
)
def test_speech_goes_on_as_typed_text(shop, service, audio, name):
    service.answers({"text": " Received twelve keyboards.\n"})
    reply = send_audio(shop, audio)

    assert rows_of(reply) == [("MechType Pro", 12)]
    assert reply.json()["transcript"] == "Received twelve keyboards."
    assert service.last.parts["file"].get_filename() == name
    assert "MechType Pro" in service.last.parts["prompt"].get_content()
    assert service.last.parts["language"].get_content() == "auto"


def test_silence_and_failures_of_speech_are_explained(shop, service):
    for heard in ("", " [BLANK_AUDIO]\n", "Thank you.", " you"):
        service.answers({"text": heard})
        reply = send_audio(shop, WEBM).json()
        assert reply["proposal"] is None and "no speech" in reply["question"]

    assert send_audio(shop, b"").status_code == 400
    assert send_audio(shop, b"plain words", "text/plain").status_code == 415
    service.answers({"error": "failed to read audio data"})
    assert "--convert" in send_audio(shop, WEBM).json()["error"]
    service.answers({"error": {"message": "The model `whisper-1` does not exist"}}, 400)
    assert "SPEECH_MODEL" in send_audio(shop, WEBM).json()["error"]
    service.answers({}, 500)
    assert "speech server" in send_audio(shop, WEBM).json()["error"]


def test_the_modal_services(modal_shop, service):
    photo = bills.encode(bills.scan(BILL))

    service.answers({"raw_text": "MechType Pro | 7 | 87 | 609"})
    assert rows_of(send_photo(modal_shop, photo)) == [("MechType Pro", 7)]

    service.answers({"parsed": READING})
    assert "Read by the modal_llm model" in trace_of(send_bill(modal_shop))
    assert json.loads(service.last.body) == {"raw_text": BILL}

    service.answers({"text": "sold two mice"})
    assert rows_of(send_audio(modal_shop, MP4)) == [("PrecisionPro X", 2)]
    assert list(service.last.parts) == ["audio"]

    service.answers({"detail": "out of memory"}, 500)
    reply = send_photo(modal_shop, photo)
    assert rows_of(reply) == ROWS
    assert "fell back to tesseract" in trace_of(reply) and "Fallback" in trace_of(reply)


def test_warming_waits_for_neither_the_services_nor_the_database(modal_shop, service):
    modal_shop.stop_postgres()
    assert modal_shop.http.get("/api/warm").json() == {"ok": True, "warmed": 3}
    eventually(lambda: sorted(service.woken) == ["/asr/health", "/llm/health", "/ocr/health"])
    service.awake.set()
    modal_shop.start_postgres()


def test_hugging_face_reads_bills_and_voice_says_how_to_set_it_up(shop, model):
    shop.restart(
        SPEECH_URL=None,
        RECEIPT_BACKEND="hf_inference",
        HF_INFERENCE_URL=model.url,
        LLM_BASE_URL=model.url,
        HF_TOKEN="hf_test",
        HF_RECEIPT_MODEL_REPO="acme/bills",
    )
    model.play(text(json.dumps(READING)))

    assert "Read by the hf_inference model" in trace_of(send_bill(shop))
    assert model.requests[0]["model"] == "acme/bills"
    assert "SPEECH_URL" in send_audio(shop, WEBM).json()["error"]


def test_a_vision_model_copies_the_photo_and_the_arithmetic_checks_it(shop, model):
    shop.restart(RECEIPT_BACKEND=None, LLM_BASE_URL=model.url, RECEIPT_VISION_MODEL="acme/eyes")
    photo = bills.encode(bills.scan(BILL))
    model.play(text("```\n" + BILL.replace("4 x", "9 x") + "\n```"))
    reply = send_photo(shop, photo)

    picture = model.requests[0]["messages"][-1]["content"][1]["image_url"]["url"]
    assert model.requests[0]["model"] == "acme/eyes" and picture.startswith(
        "data:image/jpeg;base64,"
    )
    assert rows_of(reply) == ROWS and reply.json()["proposal"]["rows"][0]["doubt"]

    model.play(text("I cannot see pictures."))
    assert "fell back to tesseract" in trace_of(send_photo(shop, photo))


def test_a_language_model_reads_only_what_the_words_bear_out(shop, model):
    if "LLM_BASE_URL" not in shop.settings:
        shop.restart(LLM_BASE_URL=model.url)

    def command(words, *rows):
        keys = ("op", "quantity", "product")
        model.play(text(json.dumps({"rows": [dict(zip(keys, row, strict=True)) for row in rows]})))
        return shop.staff().post("/api/stock/command", json={"text": words})

    words = "the flood claimed 3 mice and a dozen chargers"
    reply = command(words, ("remove", 3, "mice"), ("remove", 12, "PowerBlock 65W"))
    assert rows_of(reply) == [("PrecisionPro X", 3), ("PowerBlock 65W", 12)]
    assert "language model" in reply.json()["proposal"]["warnings"][0]
    for rows in (
        [("remove", 3, "mice")],
        [("remove", 30, "mice"), ("remove", 12, "chargers")],
        [("add", 3, "laptop")],
    ):
        assert command(words, *rows).json()["choices"]
    assert (
        command("don't let the flood claim 3 mice", ("remove", 3, "mice")).json()["proposal"]
        is None
    )
