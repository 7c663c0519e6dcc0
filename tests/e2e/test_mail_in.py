"""What is kept of a mail that comes in. The mails in cases/mail are model-written."""

import base64
import email
import email.policy

import pytest
from harness.mail import get_ticket, letter, mail_in, mailed_ticket, reply
from harness.system import ROOT

ADA = "ada@example.com"
# Words that the thread shows, without anyone opening the whole mail.
SHOWN = {
    "attached-mail-dropped": "house number 9",
    "form-mail-dropped": "kettle leaks",
    "group-sender": "as a gift",
    "html-body-lost": "cracked shade",
    "html-link-lost": "https://photos.example.com/a/123",
    "outlook-forward-lost": "damaged at our depot",
    "own-list-dropped": "got green",
    "pdf-dropped": "File: receipt.pdf",
    "photo-type-dropped": "Photo: dent.jpeg",
    "reply-cut-at-from-to": "48 New Street",
    "reply-indent-lost": "7 Mill Lane",
    "reply-own-quote-lost": "Error 41",
    "reply-subject-lost": "cancel order 2002",
    "subject-cut": "cancel order 4471 today",
}


def said(ticket):
    return [entry["body"] for entry in ticket["thread"]]


def play(shop, case, **headers):
    """The case's ticket. If the mail is a reply, the mail that it answers comes first."""
    raw = (
        (ROOT / f"tests/cases/mail/{case}.eml").read_bytes().replace(b"first@", f"{case}@".encode())
    )
    if b"In-Reply-To" in raw:
        first_id = f"<{case}@msg.example.com>"
        mail_in(shop, letter(ADA, "My order", "A question.", Message_ID=first_id, **headers))
    return mailed_ticket(shop, raw)


@pytest.mark.parametrize("case", SHOWN)
def test_a_customers_words_are_shown(shop, case):
    ticket = play(shop, case)
    assert ticket["email"] == ADA
    assert SHOWN[case] in "\n".join([ticket["issue"], *said(ticket)])


def test_what_is_folded_away_is_still_there(shop):
    ticket = play(shop, "outlook-inline-lost")
    mail = ticket["mails"][0]
    assert said(ticket) == ["My answers are below."] and "EXTRA LARGE" in mail["text"]

    path = f"/api/staff/mails/{mail['id']}/original"
    original = shop.staff("staff").get(path)
    assert original.text.startswith(f"From: {ADA}") and "EXTRA LARGE" in original.text
    assert original.headers["Content-Type"].startswith("text/plain")
    assert shop.http.get(path).status_code == 401


def test_someone_in_copy_joins_under_their_own_name(shop):
    assert play(shop, "cc-dropped")["cc"] == ["cy@example.com"]
    ticket = play(shop, "cc-reply-splits", Cc="cy@example.com")
    assert (ticket["email"], ticket["cc"]) == (ADA, ["cy@example.com"])
    assert [entry["author"] for entry in ticket["thread"]] == ["cy@example.com"]


def test_an_unintroduced_quote_is_folded_only_if_the_thread_has_it(shop):
    ticket = mailed_ticket(shop, letter("q@example.com", "Shirt", "Hello"))
    assert not reply(shop, ticket["id"], "Which colour\nwould you like?")["sends_mail"]
    text = "> Which colour would\n> you like?\nBlue. The site says\n> Sold out\nis that so?"
    answer = mailed_ticket(shop, letter("q@example.com", ticket["id"], text))
    assert said(answer)[-1] == "Blue. The site says\n> Sold out\nis that so?"


def test_any_file_is_kept_and_none_can_run(shop):
    mail = letter("files@example.com", "Files", "See these")
    mail.add_attachment(b"<script>1</script>", "image", "png", filename="a.html")
    mail.add_attachment(b"<svg onload='1'/>", "image", "svg+xml", filename='b"\u00e9.svg')
    mail.add_attachment(b"Log", "text", "plain", filename="NAME")
    words = [f"=?UTF-8?B?{base64.b64encode(word).decode()}?=" for word in (b"long", b".txt")]
    ticket = mailed_ticket(shop, mail.as_bytes().replace(b"NAME", " ".join(words).encode()))

    assert said(ticket) == ["File: a.html", 'File: b"é.svg', "File: long.txt"]
    for entry in ticket["thread"]:
        file = shop.staff().get(f"/api/staff/attachments/{entry['attachment_id']}")
        assert file.headers["Content-Type"] == "application/octet-stream"
        assert file.headers["Content-Disposition"].startswith("attachment; filename*=")
    assert file.content == b"Log"


def test_a_card_number_is_masked_in_the_original_too(shop):
    mail = letter("card@example.com", "Card 4111111111111111", "")
    mail.set_content("Für Sie: 4111 1111 1111 1111", cte="base64")
    path = f"/api/staff/mails/{mailed_ticket(shop, mail)['mails'][0]['id']}/original"
    kept = email.message_from_bytes(shop.staff().get(path).content, policy=email.policy.default)
    assert kept["Subject"] == "Card [card ending 1111]"
    assert kept.get_content().strip() == "Für Sie: [card ending 1111]"


@pytest.mark.parametrize(
    "mail",
    [
        letter("a@example.com", "Away", "Back soon", Auto_Submitted="auto-replied"),
        letter("a@example.com", "Automatic reply: hello", "Back soon"),
        letter("MAILER-DAEMON@example.com", "Undelivered", "No such user"),
        letter("a@example.com", "Automatische Antwort: hallo", "Bald zurück"),
        letter("list@example.com", "Digest", "News", List_Id="<news.example.com>"),
        letter("news@example.com", "Offers", "Buy", Precedence="bulk"),
        letter("a@example.com", "Hi", "Away", Auto_Submitted="auto-replied", Reply_To="b@x.test"),
        letter(
            "no@bank.test", "Bill", "Pay", Auto_Submitted="auto-generated", Reply_To="b@bank.test"
        ),
    ],
)
def test_automatic_mail_is_ignored(shop, mail):
    assert mail_in(shop, mail).startswith("ignored")


def test_a_mail_that_was_set_aside_can_become_a_ticket(shop):
    mail_in(shop, letter("person@example.com", "Out of office: my order", "It is me, really"))
    kept = shop.staff("staff").get("/api/staff/mails/set-aside").json()["mails"][0]
    assert kept["automatic"] == "an automatic reply"
    first, second = (
        shop.staff().post(f"/api/staff/mails/{kept['id']}/ticket").json() for _ in "12"
    )
    assert first == second and "It is me" in get_ticket(shop, first["ticket"])["issue"]


def test_another_lists_mail_is_set_aside_once_the_shops_address_is_known(shop):
    mail = letter(ADA, "Patch", "Text", List_Id="<d.x.test>", List_Post="<mailto:devel@x.test>")
    said = shop.cli("mail-in", stdin=mail.as_bytes(), MAIL_FROM="help@shop.test").stdout
    assert said.startswith("ignored")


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
    ticket = mailed_ticket(shop, letter("ways@example.com", way, "Hello"))["id"]
    kind, body = WRITTEN[way]
    head = (
        f"From ways@example.com Fri Dec 25 10:00:00 2026\nFrom: ways@example.com\nSubject: {ticket}"
    )
    mail = f"{head}\nContent-Type: text/{kind}\n\n".encode() + body
    assert said(mailed_ticket(shop, mail)) == [WORDS]


def test_a_huge_text_is_cut_and_quiet_prints_nothing(shop):
    ticket = mailed_ticket(shop, letter("huge@example.com", "Log", "It follows"))["id"]
    mail = f"From: huge@example.com\nSubject: {ticket}\n\n" + "10:00 Log\r\n" * 10**5
    assert shop.cli("mail-in", "--quiet", stdin=mail).stdout == ""
    assert len(said(get_ticket(shop, ticket))[0]) == 20000


MIXED = "Content-Type: multipart/mixed; boundary=b\n\n"
TOO_MUCH = {
    "over 200 parts": lambda: MIXED + "--b\n\nx\n" * 3_000_000,
    "200 parts": lambda: MIXED + "--b\n\nx\n" * 201,
    "nested": lambda: "Content-Type: message/rfc822\n\n" * 500,
    "headers": lambda: "Content-Type: message/rfc822\n\n" + "A: b\n" * 4_000_000,
    "256 KiB": lambda: "Cc: a@b.test,\n" + " a@b.test,\n" * 2_000_000,
    "25 MiB": lambda: "\n" + "x" * (25 << 20),
}


@pytest.mark.parametrize("cause", TOO_MUCH)
def test_a_mail_past_a_limit_is_refused(shop, cause):
    refusal = shop.cli("mail-in", stdin=f"From: {ADA}\n{TOO_MUCH[cause]()}", check=False)
    assert refusal.returncode not in (0, 75) and cause in refusal.stderr
