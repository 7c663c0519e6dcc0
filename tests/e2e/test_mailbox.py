"""A connected mailbox: Dovecot in, SMTP out."""

from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest
from aiosmtpd.smtp import AuthResult
from fakes.dovecot import PASSWORD, USER, Dovecot
from fakes.microsoft import TOKEN, Microsoft
from fakes.smtp import MailServer
from harness import eventually, free_port
from harness.mail import letter, reply

PATH = "/api/staff/mailbox"


class LoginServer(MailServer):
    def __init__(self):
        super().__init__(authenticator=self.check, auth_require_tls=False)

    def check(self, _server, _session, _envelope, _mechanism, login):
        return AuthResult(success=login.password.decode() == PASSWORD, handled=False)

    async def auth_XOAUTH2(self, server, _arguments):
        given = await server.challenge_auth("")
        return AuthResult(success=given == f"user={USER}\1auth=Bearer {TOKEN}\1\1".encode())


@pytest.fixture(scope="module")
def smtp():
    with LoginServer() as server:
        yield server


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot(TOKEN) as server:
        yield server


@pytest.fixture(scope="module")
def microsoft():
    with Microsoft() as server:
        yield server


@pytest.fixture(scope="module")
def shop(start_shop, dovecot, microsoft):
    return start_shop(SSL_CERT_FILE=dovecot.pem, MICROSOFT_LOGIN_URL=microsoft.url)


@pytest.fixture
def connect(shop, dovecot, smtp):
    def save(folder="INBOX", **changes):
        account = {
            "address": USER,
            "password": PASSWORD,
            "imap_url": f"imaps://localhost:{dovecot.tls_port}/{folder}",
            "smtp_url": smtp.settings["SMTP_URL"],
        }
        return shop.staff().post(PATH, json=account | changes)

    yield save
    # Mail left unsent would meet the next test's wrong password, and raise an alert of its own.
    shop.await_jobs()
    shop.sql("delete from data.outbox")
    shop.staff().delete(PATH)


def look(shop):
    """Has the mailbox read now, and waits until that is over."""
    due = "update data.mailbox set due_at = now() where due_at < now() + '11 s' returning due_at"
    [asked] = eventually(lambda: shop.sql(due))
    # A round begun earlier, even for another account, may set checked_at but never due_at.
    over = """select 1 from data.mailbox
               where checked_at > %s and due_at > %s and due_at < now() + '11 s'"""
    eventually(lambda: shop.sql(over, asked["due_at"], asked["due_at"]))


def issues(shop, sender):
    rows = shop.sql("select issue from data.ticket where email = %s order by created_at", sender)
    return [row["issue"] for row in rows]


def test_new_mail_becomes_tickets_and_the_reply_joins_the_thread(shop, dovecot, smtp, connect):
    dovecot.put(letter("a@example.com", "Old", "From before"))
    assert PASSWORD not in connect().text
    look(shop)

    dovecot.put(b"\xff not a mail\r\n")
    parts = b"Content-Type: multipart/mixed; boundary=b\n\n" + b"--b\n\nx\n" * 300
    dovecot.put(b"From: a@example.com\nSubject: Parts\n" + parts)
    dovecot.put(letter("a@example.com", "Read", "In the mail program"), flags=r"(\Seen)")
    dovecot.put(letter("a@example.com", "New", "Hello\n" * 30000, Message_ID="<new@x.test>"))
    look(shop)

    stub, read, new = issues(shop, "a@example.com")
    assert "over 200 parts" in stub and read.startswith("Read") and new.startswith("New")
    assert len(dovecot.numbers("ALL")) == 5 and dovecot.numbers("SEEN") == [b"4"]

    [ticket] = shop.sql("select id from data.ticket where issue = %s", new)
    reply(shop, ticket["id"], "Here we are.")
    sent = smtp.wait_for("a@example.com", "Here we are.")
    assert sent["In-Reply-To"] == "<new@x.test>" and USER in sent["From"]


def test_each_mail_counts_once_with_two_hosts_and_new_numbers(shop, dovecot, connect):
    old, *new = (letter("b@example.com", f"Mail {number}", "Text") for number in range(4))
    moved = letter("b@example.com", "Ancient", "Text", Date="Mon, 1 Jan 2018 10:00:00 +0000")
    dovecot.put(old, "Support", age=60)
    connect("Support")
    look(shop)

    dovecot.put(new[0], "Support")
    shop.sql("update data.mailbox set due_at = now()")
    with ThreadPoolExecutor() as hosts:
        list(hosts.map(lambda _: shop.cli("jobs", "--once"), range(2)))
    look(shop)

    dovecot.put(old, "Restored", age=60)
    for mail in moved, *new:
        dovecot.put(mail, "Restored")
    with dovecot.session() as session:
        session.delete("Support")
        session.rename("Restored", "Support")
    look(shop)
    assert [issue[:6] for issue in issues(shop, "b@example.com")] == ["Mail 1", "Mail 2", "Mail 3"]


def test_the_test_names_the_cause(shop, dovecot, smtp, connect):
    causes = {
        "refused the login": {"password": "wrong"},
        "Nothing answers": {"imap_url": f"imap://127.0.0.1:{free_port()}"},
        "does not speak TLS": {"imap_url": f"imaps://localhost:{dovecot.port}"},
        "certificate": {"imap_url": f"imaps://127.0.0.1:{dovecot.tls_port}"},
        "Mailbox doesn't exist": {"folder": "Nowhere"},
    }
    for cause, change in causes.items():
        connect(**change).raise_for_status()
        assert cause in shop.staff().post(f"{PATH}/test").json()["imap"]["error"]

    connect(imap_url=f"imap://127.0.0.1:{dovecot.port}")
    fine = {"error": None}
    assert shop.staff().post(f"{PATH}/test").json() == {"imap": fine, "smtp": fine}
    assert "Enter the password" in connect(password=None).json()["error"]
    assert shop.staff("staff").get(PATH).status_code == 403


def broken(shop):
    return [alert["title"] for alert in shop.staff().get("/api/staff/pulse").json()["broken"]]


def test_a_refused_login_alerts_and_loses_nothing(shop, dovecot, smtp, connect):
    connect()
    look(shop)
    connect(password="changed")
    eventually(lambda: broken(shop) == ["The mailbox cannot be read"])
    dovecot.put(letter("c@example.com", "Meanwhile", "Text"))
    shop.sql("select internal.queue_mail('d@example.com', 'Waiting', 'Text')")
    eventually(lambda: "Mail is not being sent" in broken(shop))

    connect()
    shop.sql("update data.outbox set due_at = now()")
    assert smtp.wait_for("d@example.com") and eventually(lambda: issues(shop, "c@example.com"))
    eventually(lambda: broken(shop) == [])


def test_microsoft_signs_in_by_a_code_and_its_tokens_are_renewed(
    shop, dovecot, smtp, microsoft, connect
):
    def sign_in(**body):
        return shop.staff().post(f"{PATH}/sign-in", json=body)

    connect(oauth_client="client", oauth_tenant="tenant")
    begun = sign_in()
    assert begun.json()["user_code"] == "ABCD" and "secret" not in begun.text
    assert sign_in(finish=True).json()["status"] == "waiting"
    microsoft.signed_in = True
    assert [sign_in(finish=True).json()["status"] for _ in range(2)] == ["signed_in"] * 2

    for _ in range(2):
        shop.sql("update data.mailbox set access_token = 'old', access_until = now()")
        look(shop)
    dovecot.put(letter("e@example.com", "By OAuth", "Text"))
    look(shop)
    assert smtp.wait_for("e@example.com") and microsoft.grants == 3

    microsoft.signed_in = False
    shop.sql("update data.mailbox set access_until = now(), due_at = now()")
    error = eventually(lambda: shop.staff().get(PATH).json()["read_error"])
    assert error.endswith("AADSTS50173: Revoked.")


def test_imap_url_connects_too_and_doctor_tries_it(shop, dovecot):
    login = f"{quote(USER)}:{quote(PASSWORD, safe='')}"
    dovecot.put(letter("f@example.com", "Before", "Text"), '"Our shop"')
    shop.restart(IMAP_URL=f"imap://{login}@127.0.0.1:{dovecot.port}/Our%20shop")
    look(shop)
    shop.stop()
    dovecot.put(letter("f@example.com", "While it was down", "Text"), '"Our shop"')
    shop.start()
    look(shop)
    assert issues(shop, "f@example.com") == ["While it was down\n\nText"]
    assert "The mailbox can be read" in shop.cli("doctor", check=False).stdout
