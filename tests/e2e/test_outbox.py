"""Mail and webhooks out, and mail back in."""

import hashlib
import hmac
import os
import re
import signal
import ssl
import subprocess

import pytest
from aiosmtpd.smtp import AuthResult
from fakes.receiver import Receiver
from fakes.smtp import MailServer
from harness import eventually
from harness.mail import get_ticket, letter, mail_in, mailed_ticket, outbox, reply


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    return start_shop(**smtp.settings)


@pytest.fixture
def receiver(shop):
    with Receiver() as server:
        endpoint = shop.staff().post("/api/staff/webhooks", json={"url": server.url}).json()
        server.secret = endpoint["secret"]
        yield server
        shop.staff().post(f"/api/staff/webhooks/{endpoint['id']}/remove")


def open_ticket(shop, address=None):
    turn = shop.chat("My screen is broken, please open a ticket")
    if address:
        shop.chat(address, turn.session_id)
    return re.search(r"TKT-\w+", turn.answer)[0], turn.session_id


def replies(shop, ticket):
    rows = shop.sql("select body from data.ticket_reply where ticket_id = %s order by id", ticket)
    return [row["body"] for row in rows]


def test_a_reply_is_mailed_in_a_thread_and_the_answer_comes_back(shop, smtp):
    ticket, session_id = open_ticket(shop, "one@example.com")
    confirmation = smtp.wait_for("one@example.com", ticket)
    reply(shop, ticket, "Grüße!\n.\nBcc: other@example.com\n<b>Restart</b> it.")
    mail = smtp.wait_for("one@example.com", "Grüße!\n.\nBcc: other@example.com\n<b>Restart</b>")

    assert mail.get_content_type() == "text/plain" and mail.recipients == ["one@example.com"]
    assert ticket in mail["Subject"] and mail["References"] == confirmation["References"]
    key = re.search(rf"{shop.url}/#resume=(\S+)", mail.get_content())[1]
    resumed = shop.http.post("/api/resume", json={"key": key}).json()["session_id"]
    assert "Restart" in shop.messages(resumed)[-1]["content"]
    assert shop.http.post("/api/resume", json={"key": session_id}).status_code == 404

    text = "That worked.\n\nOn 25 Dec 2026 at 10:00, TechStore wrote:\n> Restart it.\n"
    answer = letter(
        "alias@example.com", "Thanks", text, In_Reply_To=mail["Message-ID"], Message_ID="<a1@x>"
    )
    assert mail_in(shop, answer) == f"joined: {ticket}"
    assert mail_in(shop, answer) == f"repeated: {ticket}"
    assert replies(shop, ticket)[1:] == ["That worked."]
    shown = get_ticket(shop, ticket)
    assert shown["thread"][-1]["author"] == shown["transcript"][-1]["author"] == "alias@example.com"
    reply(shop, ticket, "Glad to hear it.")
    assert smtp.wait_for("one@example.com", "Glad")["In-Reply-To"] == "<a1@x>"


def test_a_new_mail_opens_a_ticket_that_a_stranger_cannot_join(shop, smtp):
    mail = letter("Two <Two@example.com>", "Lüfter laut", "unused", Message_ID="<b1@x>")
    mail.set_content("<p>Card 4111111111111111 &amp; fan</p>", subtype="html", charset="latin-1")
    mail.add_attachment(b"\x89PNG\r\n\x1a\n", "image", "png", filename="fan.png")
    mail.add_attachment(b"%PDF", "application", "pdf", filename="bill.pdf")
    outcome, ticket = mail_in(shop, mail).split(": ")

    [row] = shop.sql("select * from data.ticket where id = %s", ticket)
    assert (outcome, row["email"], row["channel"]) == ("opened", "two@example.com", "mail")
    assert "Card [card ending 1111] & fan" in row["issue"]
    assert shop.sql("select 1 from data.attachment where file_name = 'fan.png'")
    confirmation = smtp.wait_for("two@example.com", ticket)
    assert confirmation["Subject"] == f"Re: Lüfter laut [{ticket}]"
    assert confirmation["In-Reply-To"] == "<b1@x>"

    assert mail_in(shop, letter("two@example.com", f"re: {ticket}", "More")) == f"joined: {ticket}"
    assert mail_in(shop, letter("other@example.com", ticket, "Mine")).startswith("opened")
    assert replies(shop, ticket) == ["More"]
    assert mail_in(shop, confirmation).startswith("ignored")


@pytest.mark.parametrize("action", ["failed", "delayed"])
def test_a_bounce_shows_on_its_ticket(shop, smtp, action):
    address = f"{action}@example.com"
    ticket, _ = open_ticket(shop, address)
    sent = smtp.wait_for(address, ticket)
    eventually(lambda: outbox(shop, address)[0]["status"] == "sent")
    report = (
        "From: MAILER-DAEMON@relay.test\nMessage-ID: <report@relay.test>\n"
        "Content-Type: multipart/report; boundary=b\n\n"
        "--b\nContent-Type: message/delivery-status\n\n"
        f"Action: {action}\nDiagnostic-Code: smtp; 550 No such\n    user\n\n"
        f"--b\nContent-Type: message/rfc822\n\n{sent}\n--b--\n"
    )
    assert shop.cli("mail-in", stdin=report).stdout.startswith("ignored")
    reply(shop, ticket, "A later mail arrives.")
    smtp.wait_for(address, "A later mail")
    shown = get_ticket(shop, ticket)
    assert shown["mail_error"] == (
        "It came back: “550 No such user”." if action == "failed" else None
    )
    if action == "delayed":
        return

    [failed] = shown["undelivered"]
    listed = shop.staff().get("/api/staff/outbox?status=failed").json()["deliveries"]
    assert failed["id"] in [row["id"] for row in listed]
    for _ in range(2):
        shop.staff("staff").post(
            f"/api/staff/tickets/{ticket}/resend", json={"delivery": failed["id"]}
        )
        eventually(lambda: not get_ticket(shop, ticket)["undelivered"])
    shop.await_jobs()
    first, again = smtp.to(address, "We have your request")
    assert again.get_content() == first.get_content() and again["Message-ID"] != first["Message-ID"]


def test_a_reply_carries_its_files_to_the_customer_and_those_in_copy(shop, smtp):
    mail = letter("ada@example.com", "Chairs", "Hello", Cc="Cy <cy@example.com>, help@shop.test")
    ticket = mailed_ticket(shop, mail)["id"]
    path, pdf = f"/api/staff/tickets/{ticket}", b"%PDF-1.4 \0\xff" * 30000
    shop.staff().post(f"{path}/files", files={"file": ("Rücksendung.pdf", pdf)})
    wrong = shop.staff().post(f"{path}/files", files={"file": ("wrong.txt", b"No")}).json()
    shop.staff().delete(f"{path}/files/{wrong['reply_files'][1]['id']}")
    shop.staff("staff").post(f"{path}/files", files={"file": ("colleague.txt", b"Mine")})
    sent = reply(shop, ticket, "Here is the label.")

    own, copy = (smtp.wait_for(f"{name}@example.com", "the label") for name in ("ada", "cy"))
    for mail in own, copy:
        assert (mail["To"], mail["Cc"]) == ("ada@example.com", "cy@example.com")
        files = [(file.get_filename(), file.get_content()) for file in mail.iter_attachments()]
        assert files == [("Rücksendung.pdf", pdf)]
    assert "#resume" in own.get_body().get_content()
    assert "#resume" not in copy.get_body().get_content()
    assert sent["reply_files"] == [] and sent["thread"][-1]["attachment_id"]

    shop.staff().post(f"{path}/remove-copy", json={"address": "cy@example.com"})
    reply(shop, ticket, "Only for you.")
    assert not list(smtp.wait_for("ada@example.com", "Only for you.").iter_attachments())
    assert len(outbox(shop, "cy@example.com")) == 1


def test_a_purchase_order_is_not_mailed_after_a_refusal(shop, smtp):
    [order] = shop.sql(
        """with s as (insert into data.supplier (name, email) values ('S', 's@example.com')
                      returning id),
                p as (insert into data.proposal (kind, source, proposed_by)
                      values ('reorder', 'typed', 'Test') returning id)
           insert into data.purchase_order (supplier_id, proposal_id)
           select s.id, p.id from s, p returning id"""
    )
    path = f"/api/staff/purchase-orders/{order['id']}"
    smtp.refusals["s@example.com"] = "550 No such user"
    shop.staff().post(f"{path}/mail", json={"again": True}).raise_for_status()
    eventually(lambda: shop.staff().get(path).json()["mailed_at"] is None)
    assert "550" in shop.staff().get(path).json()["mail"]["last_error"]

    smtp.refusals.clear()
    assert shop.staff().post(f"{path}/mail", json={"again": True}).json()["mailed_at"]
    assert smtp.wait_for("s@example.com") and len(outbox(shop, "s@example.com")) == 1


@pytest.mark.parametrize(
    "refusal", ["550 5.4.5 Daily user sending limit exceeded", "530 5.7.0 Authentication required"]
)
def test_a_refusal_of_the_account_pauses_the_queue(shop, smtp, receiver, refusal):
    addresses = [f"paused{number}.{refusal[:3]}@example.com" for number in range(5)]
    smtp.refusals.update(dict.fromkeys(addresses, refusal))
    shop.sql("update data.webhook_endpoint set topics = '{alert}'")
    for address in addresses:
        mail_in(shop, letter(address, "Hello", "A question"))

    assert refusal in eventually(lambda: receiver.of("alert.connection"))[0].data["text"]
    shop.await_jobs()
    assert refusal in shop.staff().get("/api/staff/outbox").json()["paused"]
    assert {outbox(shop, address)[0]["status"] for address in addresses} == {"pending"}
    assert sum(bool(outbox(shop, address)[0]["last_error"]) for address in addresses) <= 3

    smtp.refusals.clear()
    shop.staff().post("/api/staff/outbox/retry")
    assert all(smtp.wait_for(address) for address in addresses)
    assert not shop.staff().get("/api/staff/outbox").json()["paused"]
    assert len(receiver.of("alert.connection")) == 1


@pytest.mark.parametrize(
    ("host", "offers_tls", "logs_in"),
    [("127.0.0.1", True, True), ("127.0.0.2", True, False), ("127.0.0.2", False, False)],
)
def test_a_password_leaves_the_host_only_for_a_proven_server(
    shop, tmp_path, host, offers_tls, logs_in
):
    pem, logins = tmp_path / "self-signed.pem", []
    request = ["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=mail"]
    subprocess.run([*request, "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(pem)

    def authenticator(_server, _session, _envelope, _mechanism, login):
        logins.append(tuple(login))
        return AuthResult(success=True)

    options = (
        {"tls_context": tls, "require_starttls": True}
        if offers_tls
        else {"auth_require_tls": False}
    )
    with MailServer(hostname=host, authenticator=authenticator, **options) as server:
        shop.cli(
            "doctor", check=False, SMTP_URL=f"smtp://me%40shop.test:p%3Aw@{host}:{server.port}"
        )
    assert logins == [(b"me@shop.test", b"p:w")] * logs_in


def test_a_responder_that_hides_what_it_is_still_makes_no_loop(shop):
    for number in range(5):
        mail_in(shop, letter("robot@example.com", "Got it", f"Thank you, {number}"))
    assert len(outbox(shop, "robot@example.com")) == 3


def test_mail_in_names_the_cause_and_asks_to_be_retried(shop):
    assert "not a mail" in shop.cli("mail-in", stdin=b"\0\xff", check=False).stderr
    mail = letter("a@example.com", "Hello", "Hi").as_bytes()
    down = shop.cli("mail-in", stdin=mail, check=False, MAIL_DATABASE_URL=f"host={shop.folder}")
    assert down.returncode == 75


def test_nothing_is_lost_while_the_mail_server_is_down(shop, smtp):
    shop.await_jobs()
    smtp.refusals["gone@example.com"] = "550 No such user"
    smtp.stop()
    for address in "gone@example.com", "three@example.com":
        reply(shop, open_ticket(shop, address)[0], "We are on it.")
    eventually(lambda: all(row["last_error"] for row in outbox(shop, "three@example.com")))

    smtp.start()
    shop.staff().post("/api/staff/outbox/retry")
    smtp.wait_for("three@example.com", "We are on it.")
    eventually(lambda: {row["status"] for row in outbox(shop, "gone@example.com")} == {"failed"})
    assert len(smtp.to("three@example.com", "We are on it.")) == 1

    answer, confirmation = outbox(shop, "gone@example.com")
    assert "550 No such user" in answer["last_error"]
    ticket = shop.staff("staff").get(f"/api/staff/tickets/{answer['ticket_id']}").json()
    assert ticket["mail_error"] == answer["last_error"]
    smtp.refusals.clear()
    shop.staff().post(f"/api/staff/outbox/{confirmation['id']}/discard").raise_for_status()
    shop.staff().post("/api/staff/outbox/retry", json={"id": answer["id"]})
    assert smtp.wait_for("gone@example.com", "We are on it.")


def test_webhooks_are_signed_and_retried_under_one_key(shop, receiver):
    receiver.status = 500
    ticket, _ = open_ticket(shop)
    eventually(lambda: receiver.of("ticket.created"))
    receiver.status = 204
    eventually(lambda: outbox(shop, receiver.url)[0]["status"] == "sent")

    first, *_, last = receiver.of("ticket.created")
    assert first.headers["X-Shopdesk-Delivery"] == last.headers["X-Shopdesk-Delivery"]
    time, signature = re.fullmatch(
        r"t=(\d+),v1=(\w+)", last.headers["X-Shopdesk-Signature"]
    ).groups()
    signed = hmac.new(receiver.secret.encode(), f"{time}.".encode() + last.body, hashlib.sha256)
    assert signature == signed.hexdigest() and last.data["id"] == ticket

    shop.chat("I want to talk to a human")
    assert eventually(lambda: receiver.of("escalation.created"))[0].data["id"].startswith("ESC-")


def test_a_hung_receiver_blocks_no_mail_and_a_killed_sender_loses_nothing(shop, smtp, receiver):
    receiver.answering.clear()
    tickets = {open_ticket(shop)[0] for _ in range(5)}
    tickets.add(open_ticket(shop, "four@example.com")[0])
    smtp.wait_for("four@example.com")
    assert len(eventually(lambda: len(receiver.posts) >= 4 and receiver.posts)) == 4

    os.kill(*shop.worker_pids("jobs"), signal.SIGKILL)
    receiver.answering.set()
    shop.sql("update data.outbox set due_at = now(), claimed_until = null")  # the claims lapse
    eventually(lambda: {row["status"] for row in outbox(shop, receiver.url)} == {"sent"})
    assert {post.data["id"] for post in receiver.of("ticket.created")} == tickets
