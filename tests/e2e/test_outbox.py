"""Mail and webhooks out, and mail back in."""

import hashlib
import hmac
import os
import re
import signal
import ssl
import subprocess
from email.message import EmailMessage

import pytest
from aiosmtpd.smtp import AuthResult
from fakes.receiver import Receiver
from fakes.smtp import MailServer
from harness import eventually


@pytest.fixture(scope="module")
def shop(start_shop, smtp):
    shop = start_shop(**smtp.settings)
    eventually(lambda: shop.sql("select 1 from data.shop where sends_mail"))
    return shop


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


def reply(shop, ticket, message):
    shop.staff().post(
        f"/api/staff/tickets/{ticket}/replies", json={"message": message}
    ).raise_for_status()


def outbox(shop, to):
    deliveries = shop.staff().get("/api/staff/outbox").json()["deliveries"]
    return [delivery for delivery in deliveries if delivery["to"] == to]


def letter(sender, subject, text, **headers):
    mail = EmailMessage()
    mail.set_content(text)
    for name, value in {"From": sender, "Subject": subject, **headers}.items():
        mail[name.replace("_", "-")] = value
    return mail


def mail_in(shop, mail):
    return shop.cli("mail-in", stdin=mail.as_bytes()).stdout.strip()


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
    assert shop.http.post("/api/resume", json={"key": key}).json() == {"session_id": session_id}
    assert shop.http.post("/api/resume", json={"key": session_id}).status_code == 404

    text = "That worked.\n\nOn 25 Dec 2026 at 10:00, TechStore wrote:\n> Restart it.\n"
    answer = letter(
        "alias@example.com", "Thanks", text, In_Reply_To=mail["Message-ID"], Message_ID="<a1@x>"
    )
    assert mail_in(shop, answer) == f"joined: {ticket}"
    assert mail_in(shop, answer) == f"repeated: {ticket}"
    assert replies(shop, ticket)[1:] == ["That worked."]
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
    assert "Card [card ending 1111] & fan\n[Attachment not kept: bill.pdf]" in row["issue"]
    assert shop.sql("select 1 from data.attachment where file_name = 'fan.png'")
    confirmation = smtp.wait_for("two@example.com", ticket)
    assert confirmation["Subject"] == f"Re: Lüfter laut [{ticket}]"
    assert confirmation["In-Reply-To"] == "<b1@x>"

    assert mail_in(shop, letter("two@example.com", f"re: {ticket}", "More")) == f"joined: {ticket}"
    assert mail_in(shop, letter("other@example.com", ticket, "Mine")).startswith("opened")
    assert replies(shop, ticket) == ["More"]
    assert mail_in(shop, confirmation).startswith("ignored")


@pytest.mark.parametrize(
    "mail",
    [
        letter("a@example.com", "Away", "Back soon", Auto_Submitted="auto-replied"),
        letter("a@example.com", "Automatic reply: hello", "Back soon"),
        letter("MAILER-DAEMON@example.com", "Undelivered", "No such user"),
        letter("a@example.com", "Automatische Antwort: hallo", "Bald zurück"),
        letter("list@example.com", "Digest", "News", List_Id="<news.example.com>"),
        letter("news@example.com", "Offers", "Buy", Precedence="bulk"),
    ],
)
def test_automatic_mail_is_ignored(shop, mail):
    assert mail_in(shop, mail).startswith("ignored")


HTML_REPLIES = {
    "gmail": """<div dir="ltr">{}</div><br><div class="gmail_quote"><div class="gmail_attr">On Fri,
        Dec 25, 2026 at 10:02\u202fAM Shop &lt;<a href="mailto:a@b.test">a@b.test</a>&gt; wrote:<br>
        </div><blockquote class="gmail_quote">Old<blockquote>Older</blockquote>Old</blockquote>""",
    "apple": """{}<div id="AppleMailSignature">Sent from my iPhone</div><div><br><blockquote
        type="cite">On 25 Dec 2026, Shop wrote:<br></blockquote></div>
        <blockquote>Old</blockquote>""",
    "thunderbird, below the quote": """<div class="moz-cite-prefix">On 25/12/2026 10:02, Shop
        wrote:<br></div><blockquote type="cite"><pre>Old\n</pre></blockquote>\n<p>{}</p>""",
    "outlook": """<p class=MsoNormal>{}<o:p></o:p></p><p>&nbsp;</p><div><p><b>From:</b> Shop
        &lt;a@b.test&gt;<br>\n<b>Sent:</b> Friday<br></p></div><p>Old</p>""",
    "outlook on the web": """<div>{}</div><hr><div id="divRplyFwdMsg"><b>Από:</b></div>Old""",
    "yahoo": """<div>{}</div><div id="y" class="yahoo_quoted"><div>On Friday:</div>Old</div>""",
}
WORDS = "It’s still 5 € in Köln"
WRITTEN = {
    "flowed": ("plain; charset=utf-8; format=flowed", WORDS.replace("5 ", "5 \r\n").encode()),
    "delsp": (
        "plain; charset=utf-8; format=flowed; delsp=yes",
        WORDS.replace("st", "s \nt").encode(),
    ),
    "windows-1252 called latin-1": ("plain; charset=ISO-8859-1", WORDS.encode("cp1252")),
    "utf-8 called ascii": ("plain; charset=us-ascii", WORDS.encode()),
    **{
        name: ("html; charset=utf-8", page.format(WORDS.replace(" 5", "\r\n   5")).encode())
        for name, page in HTML_REPLIES.items()
    },
}


@pytest.mark.parametrize("way", WRITTEN)
def test_a_reply_reads_the_same_however_it_is_written(shop, way):
    ticket, _ = open_ticket(shop, "ways@example.com")
    kind, body = WRITTEN[way]
    head = (
        f"From ways@example.com Fri Dec 25 10:00:00 2026\nFrom: ways@example.com\nSubject: {ticket}"
    )
    shop.cli("mail-in", stdin=f"{head}\nContent-Type: text/{kind}\n\n".encode() + body)
    assert replies(shop, ticket) == [WORDS]


def test_a_photo_in_a_reply_shows_in_the_thread(shop):
    ticket, _ = open_ticket(shop, "photo@example.com")
    mail = letter("photo@example.com", ticket, "Here it is")
    mail.add_attachment(b"\x89PNG\r\n\x1a\n", "image", "png", filename="crack.png")
    mail_in(shop, mail)
    thread = shop.staff().get(f"/api/staff/tickets/{ticket}").json()["thread"]
    assert [entry["body"] for entry in thread[1:]] == ["Here it is", "Photo: crack.png"]
    assert thread[-1]["attachment_id"]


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
    shown = shop.staff().get(f"/api/staff/tickets/{ticket}").json()["mail_error"]
    assert shown == ("It came back: “550 No such user”." if action == "failed" else None)


def test_a_huge_text_is_cut(shop):
    ticket, _ = open_ticket(shop, "huge@example.com")
    shop.cli("mail-in", stdin=f"From: huge@example.com\nSubject: {ticket}\n\n" + "Log\r\n" * 10**6)
    assert len(replies(shop, ticket)[0]) == 20000


def test_mail_by_way_of_the_shops_own_group_is_not_list_mail(shop):
    group = {"Precedence": "list", "List_Id": "<help.shop.test>"}
    mail = letter("g@example.com", "Help", "Please", X_Original_Sender="g@example.com", **group)
    assert mail_in(shop, mail).startswith("opened")


def test_the_team_hears_of_a_ticket_that_a_token_holds(shop, smtp):
    ticket, _ = open_ticket(shop, "held@example.com")
    token = shop.staff().get("/api/staff/me").json()["user"]["id"]
    shop.staff().post(f"/api/staff/tickets/{ticket}", json={"assignee_id": token})
    shop.cli("user", "add", "colleague@example.com")
    mail_in(shop, letter("held@example.com", ticket, "Anyone there?"))
    assert smtp.wait_for("colleague@example.com", "Anyone there?")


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
    down = shop.cli("mail-in", stdin=mail, check=False, DATABASE_URL=f"host={shop.folder}")
    assert down.returncode == 75


def test_nothing_is_lost_while_the_mail_server_is_down(shop, smtp):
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
