/* The stock agent's routes. Each gives {proposal, question, trace}, and none changes stock. */
#include "base/text.h"
#include "clients/speech.h"
#include "intake/bill/bill.h"
#include "intake/scan/document.h"
#include "intake/stock/command.h"
#include "server/response.h"
#include "server/route.h"
#include "shop/mail_account.h"
#include "tools/registry.h"
#include "tools/stock/agent.h"

#define MAX_UPLOAD (25 * MIB)

static json_object *run_agent(struct request *req, enum stock_task task, const char *text,
                              GBytes *file, GError **error)
{
    g_autofree const struct tool **tools = tools_for(AGENT_STOCK);

    return stock_agent_run(
        req->services, tools,
        &(struct stock_request){task, req->session, text, file,
                                task == STOCK_COMMAND ? request_field(req, "op") : NULL},
        error);
}

static json_object *take_command(struct request *req, GError **error)
{
    const char *op = request_field(req, "op");

    if (op && !g_strv_contains((const char *const[]){"add", "remove", "set", NULL}, op))
        return fail(error, ERROR_INVALID, "op must be add, remove or set.");
    return run_agent(req, STOCK_COMMAND, request_field(req, "text"), NULL, error);
}

static json_object *take_bill(struct request *req, GError **error)
{
    return run_agent(req, STOCK_BILL_TEXT, request_field(req, "text"), NULL, error);
}

static json_object *draft_reorder(struct request *req, GError **error)
{
    return run_agent(req, STOCK_REORDER, NULL, NULL, error);
}

static json_object *take_photo(struct request *req, GError **error)
{
    const struct upload *image = request_upload(req, "image", error);
    g_autoptr(GBytes) file = image ? document_accept(image->bytes, error) : NULL;

    return file ? run_agent(req, STOCK_BILL_FILE, NULL, file, error) : NULL;
}

/* A 503 does not usually say why, but here the caller is staff, who can act on the cause. */
static json_object *refuse_openly(struct request *req, const char *cause)
{
    g_autoptr(json_object) body = json_texts("error", cause, NULL);

    response_json(req, ERROR_UNAVAILABLE, body);
    return NULL;
}

static json_object *answer_silence(void)
{
    json_object *reply =
        json_texts("proposal", NULL, "question",
                   "I heard no speech in that recording. Could you say it again?", NULL);

    json_set(reply, "trace", json_object_new_array());
    return reply;
}

/* The shop's product names tell the recogniser how to spell what it hears. */
static char *transcribe(struct request *req, const struct upload *audio, GError **error)
{
    g_autoptr(json_object) hint =
        db_call(req->db, "select agent.speech_hint($1)", DB_ARGS(req->session), NULL);

    return speech_transcribe(req->services->http, req->settings, audio->bytes, audio->content_type,
                             json_get_text(hint, "names"), error);
}

static json_object *take_speech(struct request *req, GError **error)
{
    const struct upload *audio = request_upload(req, "audio", error);

    if (!audio)
        return NULL;
    if (!speech_is_set_up(req->settings))
        return refuse_openly(
            req,
            "Voice is not set up. Set SPEECH_URL to a Whisper server, or MODAL_SPEECH_ENDPOINT.");

    g_autoptr(GError) failure = NULL;
    g_autofree char *said = transcribe(req, audio, &failure);

    if (!said && !error_is_refusal(failure))
        return refuse_openly(req, failure->message);
    if (!said)
        return fail(error, failure->code, "%s", failure->message);
    if (g_utf8_strlen(said, -1) > MAX_COMMAND_CHARS)
        return fail(error, ERROR_TOO_LARGE,
                    "The recording is too long: a command has at most %d characters.",
                    MAX_COMMAND_CHARS);

    json_object *reply =
        text_is_blank(said) ? answer_silence() : run_agent(req, STOCK_SPEECH, said, NULL, error);

    if (reply)
        json_set_text(reply, "transcript", said);
    return reply;
}

static json_object *describe_setup(struct request *req, G_GNUC_UNUSED GError **error)
{
    json_object *setup = json_texts("receipt_backend", req->settings->receipt_backend, NULL);

    json_set_bool(setup, "has_speech", speech_is_set_up(req->settings));
    json_set_bool(setup, "has_mail", mail_account_can_send(req->settings, req->db));
    return setup;
}

const struct route stock_agent_routes[] = {
    {"POST", "/api/stock/command", ACCESS_STAFF, take_command,
     FIELDS({"text", FIELD_TEXT, true, MAX_COMMAND_CHARS}, {"op", FIELD_TEXT, false, 10}),
     POOL_AGENT},
    {"POST", "/api/stock/receipt", ACCESS_STAFF, take_bill,
     FIELDS({"text", FIELD_TEXT, true, MAX_BILL_CHARS}), POOL_AGENT},
    {"POST", "/api/stock/reorder", ACCESS_STAFF, draft_reorder, .pool = POOL_AGENT},
    {"POST", "/api/photo", ACCESS_STAFF, take_photo, NULL, POOL_AGENT, BODY_FORM, MAX_UPLOAD},
    {"POST", "/api/speech", ACCESS_STAFF, take_speech, NULL, POOL_AGENT, BODY_FORM, MAX_UPLOAD},
    {"GET", "/api/staff/stockroom", ACCESS_STAFF, describe_setup},
    {0},
};
