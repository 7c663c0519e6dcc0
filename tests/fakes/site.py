"""A stand-in for the shop's web site."""

from fakes.loopback import LoopbackServer, QuietHandler


class Handler(QuietHandler):
    def do_GET(self):
        site = self.server
        site.asked.append(self.path)
        self.send_response(
            301 if self.path in site.moved else 200 if self.path in site.pages else 404
        )
        if self.path in site.moved:
            self.send_header("Location", site.moved[self.path])
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(site.pages.get(self.path, "").encode())


class Site(LoopbackServer):
    """Serves `pages` and redirects `moved`, both by path."""

    def __init__(self):
        super().__init__(Handler)
        self.pages, self.moved, self.asked = {}, {}, []
