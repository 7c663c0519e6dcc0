"""A customer with a ticket."""

import re

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


class Customer:
    """Someone who has just reported a problem."""

    def __init__(self, shop, message="I need to report a broken product"):
        self.shop = shop
        self.opening = shop.chat(message)
        self.session = self.opening.session_id
        self.ticket = re.search(r"TKT-\w+", self.opening.answer)[0]
        self.path = f"/api/staff/tickets/{self.ticket}"

    def say(self, message):
        return self.shop.chat(message, self.session)

    def post(self, path, **body):
        return self.shop.http.post(path, json={"session_id": self.session, **body})

    def attach(self, content, name="crack.png"):
        return self.shop.http.post(
            "/api/attachments", data={"session_id": self.session}, files={"image": (name, content)}
        )

    def sees(self):
        paths = (f"/api/session/{self.session}", f"/api/handoff/{self.session}")
        return "".join(self.shop.http.get(path).text for path in paths)

    def as_staff_see(self):
        return self.shop.staff().get(self.path).json()

    def staff_reply(self, message, **fields):
        reply = self.shop.staff().post(f"{self.path}/replies", json={"message": message, **fields})
        return reply.raise_for_status().json()

    @property
    def status(self):
        return self.as_staff_see()["status"]

    @property
    def thread(self):
        return [entry["body"] for entry in self.as_staff_see()["thread"]]
