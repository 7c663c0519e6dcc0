"""Mail as customers write it, and what the shop makes of it."""

from email.message import EmailMessage


def letter(sender, subject, text, **headers):
    """An underscore in a header's name stands for a dash."""
    mail = EmailMessage()
    mail.set_content(text)
    for name, value in {"From": sender, "Subject": subject, **headers}.items():
        mail[name.replace("_", "-")] = value
    return mail


def mail_in(shop, mail):
    """What the command says. `mail` is a message or its bytes."""
    raw = mail if isinstance(mail, bytes) else mail.as_bytes()
    return shop.cli("mail-in", stdin=raw).stdout.strip()


def mailed_ticket(shop, mail):
    """Delivers the mail, and gives its ticket as staff see it."""
    return get_ticket(shop, mail_in(shop, mail).split(": ")[1])


def get_ticket(shop, ticket):
    return shop.staff().get(f"/api/staff/tickets/{ticket}").raise_for_status().json()


def reply(shop, ticket, message):
    path = f"/api/staff/tickets/{ticket}/replies"
    return shop.staff().post(path, json={"message": message}).raise_for_status().json()


def outbox(shop, to):
    deliveries = shop.staff().get("/api/staff/outbox").json()["deliveries"]
    return [delivery for delivery in deliveries if delivery["to"] == to]
