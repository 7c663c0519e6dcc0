"""A stand-in for Microsoft's sign-in service, as its documentation of the device flow has it."""

import json
from urllib.parse import parse_qsl

from fakes.loopback import LoopbackServer, QuietHandler

TOKEN = "the-access-token"


class Handler(QuietHandler):
    def answer(self, form):
        if self.path == "/tenant/oauth2/v2.0/devicecode" and "SMTP.Send" in form["scope"]:
            link = "https://microsoft.test/devicelogin"
            return {"device_code": "secret+code", "user_code": "ABCD", "verification_uri": link}
        if form.get("device_code") == "secret+code" and not self.server.signed_in:
            return {"error": "authorization_pending"}
        if self.server.signed_in and form.get("refresh_token") == self.server.refresh_token():
            self.server.grants += 1
            renewal = self.server.refresh_token()
            return {"access_token": TOKEN, "refresh_token": renewal, "expires_in": 3599}
        return {"error": "invalid_grant", "error_description": "AADSTS50173: Revoked.\r\nTrace"}

    def do_POST(self):
        reply = self.answer(dict(parse_qsl(self.read_body().decode())))
        body = json.dumps(reply).encode()
        self.send_response(400 if "error" in reply else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body)


class Microsoft(LoopbackServer):
    """Grants tokens while `signed_in`. Only the latest refresh token is good."""

    def __init__(self):
        super().__init__(Handler, "")
        self.signed_in = False
        self.grants = 0

    def refresh_token(self):
        return f"refresh {self.grants}" if self.grants else None
