/* Connecting the shop's mailbox from the console. */
#include "agent/services.h"
#include "server/route.h"
#include "shop/mail_account.h"

static json_object *with_settings(const struct request *req, json_object *mailbox)
{
    if (mailbox) {
        json_set_bool(mailbox, "has_imap_setting", req->settings->imap_url);
        json_set_bool(mailbox, "has_smtp_setting", req->settings->smtp_url);
    }
    return mailbox;
}

static json_object *get_mailbox(struct request *req, GError **error)
{
    return with_settings(
        req, db_call(req->db, "select staff.get_mailbox($1)", DB_ARGS(req->session), error));
}

static json_object *save_mailbox(struct request *req, GError **error)
{
    return with_settings(req, db_call(req->db, "select staff.save_mailbox($1, $2)",
                                      DB_ARGS(req->session, json_dump(req->json)), error));
}

static json_object *disconnect(struct request *req, GError **error)
{
    return with_settings(
        req, db_call(req->db, "select staff.disconnect_mailbox($1)", DB_ARGS(req->session), error));
}

static json_object *choose_answers(struct request *req, GError **error)
{
    return with_settings(req, db_call(req->db, "select staff.answer_at_once($1, $2)",
                                      DB_ARGS(req->session, request_field(req, "reasons")), error));
}

static MailAccount *load_account(const struct request *req, GError **error)
{
    json_object *stored =
        db_call(req->db, "select staff.mail_account($1)", DB_ARGS(req->session), error);

    return stored ? mail_account_new(req->settings, stored) : NULL;
}

static json_object *test_mailbox(struct request *req, GError **error)
{
    g_autoptr(MailAccount) account = load_account(req, error);
    if (!account)
        return NULL;
    if (!account->imap.url && !account->smtp.url)
        return fail(error, ERROR_CONFLICT, "No mailbox is connected yet.");

    json_object *findings = mail_account_test(account, req->services->http);
    db_run(req->db, "select staff.retry_mailbox($1)", DB_ARGS(req->session), NULL);
    return findings;
}

/* Gives the code to enter at Microsoft; with `finish`, whether that has been done. */
static json_object *sign_in(struct request *req, GError **error)
{
    g_autoptr(MailAccount) account = load_account(req, error);
    if (!account)
        return NULL;

    bool finishes = json_get_bool(req->json, "finish");
    const char *code = json_get_text(account->stored, "device_code");
    if (!account->app.client)
        return fail(error, ERROR_CONFLICT, "Save the application ID first.");
    if (finishes && !code)
        return json_texts("status", account->imap.token ? "signed_in" : "not_begun", NULL);

    g_autoptr(json_object) reply =
        finishes ? microsoft_finish(req->services->http, &account->app, code, error)
                 : microsoft_begin(req->services->http, &account->app, error);
    if (!reply || (json_object_object_length(reply) > 0 &&
                   !db_run(req->db, "select staff.note_mail_sign_in($1, $2)",
                           DB_ARGS(req->session, json_dump(reply)), error)))
        return NULL;
    return json_texts("status", json_get(reply, "access_token") ? "signed_in" : "waiting",
                      "user_code", json_get_text(reply, "user_code"), "verification_uri",
                      json_get_text(reply, "verification_uri"), NULL);
}

const struct route mailbox_routes[] = {
    {"GET", "/api/staff/mailbox", ACCESS_OWNER, get_mailbox},
    {"POST", "/api/staff/mailbox", ACCESS_OWNER, save_mailbox,
     FIELDS({"address", FIELD_TEXT, true, 254}, {"imap_url", FIELD_TEXT, false, 500},
            {"smtp_url", FIELD_TEXT, false, 500}, {"login", FIELD_TEXT, false, 254},
            {"password", FIELD_TEXT, false, 500}, {"oauth_tenant", FIELD_TEXT, false, 100},
            {"oauth_client", FIELD_TEXT, false, 100})},
    {"DELETE", "/api/staff/mailbox", ACCESS_OWNER, disconnect},
    {"POST", "/api/staff/mailbox/test", ACCESS_OWNER, test_mailbox, .is_repeatable = true},
    {"POST", "/api/staff/mailbox/sign-in", ACCESS_OWNER, sign_in, FIELDS({"finish", FIELD_FLAG}),
     .is_repeatable = true},
    {"POST", "/api/staff/mailbox/answers", ACCESS_OWNER, choose_answers,
     FIELDS({"reasons", FIELD_LIST, .required = true})},
    {0},
};
