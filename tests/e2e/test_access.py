"""Who may use the staff routes: the route table, passwords, cookies, links and tokens."""

import re

import pytest

PASSWORD = "correct horse battery"
# Whatever is open to a stranger has to be named here.
PUBLIC = re.compile(
    r"/api/(chat|session|reset|models|shop|health|warm|faq/search|webhooks|sign-in|sign-in-link"
    r"|handoff|contact|ratings|attachments|resume|identity|metrics)(/.*)?|/(embed|widget\.js)"
)


@pytest.fixture(scope="module")
def routes(shop):
    rows = [line.split() for line in shop.cli("routes").stdout.splitlines()]
    return [(access, method, re.sub(r":\w+", "1", path)) for access, _, method, path in rows]


def token_of(link):
    return link.strip().rpartition("/")[2]


def start(client, path, **body):
    reply = client.post(path, json=body).raise_for_status()
    client.headers["X-CSRF-Token"] = reply.json()["csrf"]
    return reply


def join(shop, email, role="staff"):
    """A colleague's browser, after they have followed their link and chosen a password."""
    client = shop.client()
    link = shop.cli("user", "add", email, "--role", role).stdout
    start(client, "/api/sign-in-link", token=token_of(link))
    client.post("/api/staff/me/password", json={"password": PASSWORD}).raise_for_status()
    return client


def test_the_first_run_prints_a_link_that_works_once(shop):
    token = token_of(re.search(r"http\S+#/link/\w+", shop.log())[0])
    bearer = {"Authorization": f"Bearer {token}"}
    assert shop.http.get("/api/staff/me", headers=bearer).status_code == 401

    reply = start(shop.client(), "/api/sign-in-link", token=token)
    assert reply.json()["user"]["role"] == "owner"
    assert "HttpOnly; SameSite=Strict" in reply.headers["Set-Cookie"]
    assert shop.client().post("/api/sign-in-link", json={"token": token}).status_code == 401


def test_only_the_known_routes_are_public(routes):
    public = [path for access, _, path in routes if access == "public"]
    assert "/api/chat" in public
    assert [path for path in public if not PUBLIC.fullmatch(path)] == []


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer wrong"}, {"Cookie": "shopdesk_session=wrong"}]
)
def test_every_staff_route_refuses_a_stranger(shop, routes, headers):
    guarded = [(method, path) for access, method, path in routes if access != "public"]
    assert len(guarded) > 30
    for method, path in guarded:
        assert shop.http.request(method, path, headers=headers).status_code == 401, path


def test_every_owner_route_refuses_staff_and_every_write_needs_the_csrf_token(shop, routes):
    owner = join(shop, "csrf@example.com", "owner")
    owner.headers["X-CSRF-Token"] = "wrong"
    for access, method, path in routes:
        if access == "owner":
            assert shop.staff("staff").request(method, path).status_code == 403, path
        if access != "public" and method != "GET":
            assert "CSRF" in owner.request(method, path).json()["error"], path


def test_every_staff_function_checks_the_session_itself(shop):
    functions = shop.sql("""
        select proname, pronargs from pg_proc
         where pronamespace = 'staff'::regnamespace and proargnames[1] = 'p_session'""")
    assert len(functions) > 30
    with shop.connect(user="shopdesk_desk") as desk:
        for function in functions:
            arguments = "'wrong'" + ", null" * (function["pronargs"] - 1)
            with pytest.raises(Exception, match="Sign in") as refusal:
                desk.execute(f"select staff.{function['proname']}({arguments})")
            assert refusal.value.sqlstate == "PT401"


def test_only_the_functions_that_sign_in_take_no_session(shop):
    functions = shop.sql("""
        select proname from pg_proc
         where pronamespace = 'staff'::regnamespace
           and proargnames[1] is distinct from 'p_session'""")
    names = {function["proname"] for function in functions}
    assert names == {"begin_sign_in", "fail_sign_in", "finish_sign_in", "redeem_link"}


def test_a_password_signs_in_and_no_secret_is_stored(shop):
    join(shop, "ada@example.com")
    client = shop.client()
    start(client, "/api/sign-in", email=" Ada@Example.com", password=PASSWORD)
    assert client.get("/api/staff/me").json()["user"]["email"] == "ada@example.com"

    cookie = client.cookies["shopdesk_session"]
    stored = str(
        shop.sql("select c, p, a from data.credential c, data.staff_password p, data.audit_entry a")
    )
    assert "$argon2id$" in stored
    assert all(secret not in stored + shop.log() for secret in (cookie, PASSWORD))

    client.post("/api/staff/sign-out").raise_for_status()
    assert client.get("/api/staff/me").status_code == 401


def test_cookies_and_links_expire(shop):
    client = join(shop, "old@example.com")
    link = shop.cli("user", "link", "old@example.com").stdout
    shop.sql("update data.credential set expires_at = now() where expires_at < 'infinity'")
    assert client.get("/api/staff/me").status_code == 401
    assert client.post("/api/sign-in-link", json={"token": token_of(link)}).status_code == 401


def test_wrong_passwords_are_throttled_and_tell_nothing(shop):
    join(shop, "bo@example.com")

    def attempt(email, password="not the password"):
        return shop.client().post("/api/sign-in", json={"email": email, "password": password})

    unknown = attempt("nobody@example.com")
    assert unknown.status_code == 401
    assert [attempt("bo@example.com").json() for _ in range(5)] == [unknown.json()] * 5
    assert attempt("bo@example.com", PASSWORD).status_code == 429
    shop.sql("update data.allowance set resets_at = now()")
    assert attempt("bo@example.com", PASSWORD).status_code == 200


def test_a_new_password_needs_the_old_one_and_signs_other_browsers_out(shop):
    first, second = join(shop, "cy@example.com"), shop.client()
    start(second, "/api/sign-in", email="cy@example.com", password=PASSWORD)

    def change(**body):
        return first.post("/api/staff/me/password", json=body).status_code

    assert change(password="something new") == 403
    assert change(password="short", current_password=PASSWORD) == 400
    assert change(password="something new", current_password=PASSWORD) == 200
    assert [c.get("/api/staff/me").status_code for c in (first, second)] == [200, 401]


def test_an_owner_manages_people_and_tokens_and_it_is_logged(shop):
    owner = shop.staff("owner")
    added = owner.post("/api/staff/team", json={"email": "di@example.com", "name": "Di"}).json()
    assert owner.post("/api/staff/team", json={"email": "DI@example.com"}).status_code == 409
    assert owner.post("/api/staff/team", json={"email": "a@b.c\r\nBcc: x"}).status_code == 400
    di = shop.client()
    start(di, "/api/sign-in-link", token=added["token"])
    assert di.get("/api/staff/audit").status_code == 403
    owner.post(f"/api/staff/team/{added['id']}", json={"role": "owner"})
    assert di.get("/api/staff/audit").status_code == 200
    assert di.post(f"/api/staff/team/{added['id']}", json={"role": "staff"}).status_code == 409

    made = di.post("/api/staff/tokens", json={"name": "Script"}).json()
    script = shop.client(headers={"Authorization": f"Bearer {made['token']}"})
    assert script.get("/api/staff/tickets").status_code == 200
    for member, client in ((made, script), (added, di)):
        owner.post(f"/api/staff/team/{member['id']}", json={"is_active": False})
        assert client.get("/api/staff/tickets").status_code == 401

    latest = owner.get("/api/staff/audit").json()["entries"][:3]
    assert [(entry["staff"], entry["action"]) for entry in latest] == [
        ("Test owner", "user.changed"),
        ("Test owner", "user.changed"),
        ("Di", "token.added"),
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["token", "add", "x", "--role", "king"], "owner, staff"),
        (["user", "add", "not-an-address"], "e-mail address"),
        (["user", "link", "nobody@example.com"], "no such"),
        (["user"], "Usage"),
    ],
)
def test_a_command_names_what_is_wrong(shop, arguments, cause):
    result = shop.cli(*arguments, check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
