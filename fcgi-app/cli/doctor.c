/* shopdesk doctor: tries everything that the shop depends on, and says how to mend what fails. */
#include <stdio.h>

#include "agent/model/probe.h"
#include "base/address.h"
#include "cli/command.h"
#include "clients/courier.h"
#include "db/migrate.h"
#include "stack/nginx.h"
#include "tools/registry.h"

#define MODEL_PATIENCE_S 30
#define STREAM_PATIENCE_MS 2000
#define GZIP_HEADER_SIZE 10

extern const struct command command_doctor;

enum verdict {
    SOUND,
    NOTE, /* it works, though not as well as it could */
    FAULT,
};

struct visit {
    const Settings *settings;
    Db *db;
    int faults;
};

G_GNUC_PRINTF(4, 5)
static void report(struct visit *visit, enum verdict verdict, const char *subject,
                   const char *format, ...)
{
    const char *const marks[] = {[SOUND] = "ok", [NOTE] = "note", [FAULT] = "FAULT"};
    va_list args;

    printf("%-6s %-9s ", marks[verdict], subject);
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
    putchar('\n');
    fflush(stdout);
    visit->faults += verdict == FAULT;
}

static bool check_schema(struct visit *visit)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *version = migrate_version(&error);

    if (version && migrate_check(visit->db, version, &error))
        return true;
    report(visit, FAULT, "database", "%s", error->message);
    return false;
}

/* Returns the name of the login. */
static char *check_login(struct visit *visit, const char *setting, const char *url)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Db) db = db_new(url, "shopdesk-doctor");
    g_autoptr(json_object) login =
        db_call(db, "select to_json(session_user) from common.schema_state()", DB_NO_ARGS, &error);

    if (!login)
        report(visit, FAULT, "roles", "%s does not work: %s", setting, error->message);
    return g_strdup(json_object_get_string(login));
}

static void judge_server(struct visit *visit, json_object *facts)
{
    const Settings *settings = visit->settings;
    int wanted = settings->chat_workers + 1 + settings->desk_workers + 1;
    int allowed = json_get_int(facts, "connections");

    report(visit, SOUND, "database", "PostgreSQL %s, with this version's schema.",
           json_get_text(facts, "server"));
    if (!json_get_bool(facts, "is_durable"))
        report(visit, FAULT, "database",
               "A crash could lose tickets. Turn on fsync and synchronous_commit.");
    if (allowed < wanted)
        report(visit, NOTE, "database",
               "It allows %d connections, and busy workers would open %d. Unless pgbouncer stands "
               "before it, lower CHAT_WORKERS or raise the limit.",
               allowed, wanted);
}

static void judge_roles(struct visit *visit, json_object *facts)
{
    const char *agent = json_get_text(facts, "agent");

    if (json_get_bool(facts, "agent_is_confined"))
        report(visit, SOUND, "roles", "The agent logs in as %s, which can touch no table.", agent);
    else
        report(visit, NOTE, "roles",
               "The agent shares the single role %s, so the trigger alone guards stock. %s", agent,
               json_get_bool(facts, "has_roles")
                   ? "Set AGENT_DATABASE_URL to log in as shopdesk_agent."
                   : "If you may create roles, add shopdesk_agent, run `shopdesk migrate` and set "
                     "AGENT_DATABASE_URL.");
}

static void judge_outbox(struct visit *visit, json_object *facts)
{
    int overdue = json_get_int(facts, "overdue"), failed = json_get_int(facts, "failed");

    if (overdue)
        report(visit, FAULT, "jobs",
               "Deliveries are overdue (%d). Run `shopdesk serve`, or `shopdesk jobs --once` from "
               "cron; mail also needs SMTP_URL.",
               overdue);
    else if (failed)
        report(visit, NOTE, "jobs", "Deliveries have failed (%d). Retry them in the console.",
               failed);
    else
        report(visit, SOUND, "jobs", "No delivery is overdue.");
}

static void check_database(struct visit *visit)
{
    const Settings *settings = visit->settings;
    g_autoptr(GError) error = NULL;
    g_autofree char *agent = check_login(visit, "AGENT_DATABASE_URL", settings->agent_database_url);

    g_free(check_login(visit, "DESK_DATABASE_URL", settings->desk_database_url));
    g_free(check_login(visit, "JOBS_DATABASE_URL", settings->jobs_database_url));

    g_autoptr(json_object) facts = db_call(
        visit->db, "select admin.examine(coalesce($1, session_user))", DB_ARGS(agent), &error);
    if (!facts) {
        report(visit, FAULT, "database", "DATABASE_URL must be the owner's: %s", error->message);
        return;
    }
    judge_server(visit, facts);
    judge_roles(visit, facts);
    judge_outbox(visit, facts);
}

static bool count_bytes(const char *bytes G_GNUC_UNUSED, size_t length, void *received)
{
    return (*(size_t *)received += length) <= GZIP_HEADER_SIZE;
}

/* Whether some of the reply arrives, compressed as for a browser, while its end is held back. */
static bool stream_flows(struct visit *visit, Http *http, const char *url)
{
    size_t received = 0;
    const struct http_request request = {
        .url = url,
        .headers = (const char *const[]){"Accept-Encoding: gzip", NULL},
        .timeout_ms = STREAM_PATIENCE_MS,
        .on_data = count_bytes,
        .data = &received,
    };

    db_script(visit->db, "begin; select admin.hold_probe_stream()", NULL);
    g_autoptr(HttpResponse) reply = http_send(http, &request, NULL);
    db_rollback(visit->db);
    return received > GZIP_HEADER_SIZE;
}

static void check_stream(struct visit *visit)
{
    const char *public_url = visit->settings->public_url;
    g_autofree char *site = address_site_url(visit->settings);
    g_autofree char *url = g_strconcat(site, "/api/health/stream", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Http) http = http_new();
    g_autoptr(HttpResponse) reply =
        http_send(http, &(struct http_request){.url = url, .timeout_ms = 10000}, &error);

    if (!reply)
        report(visit, public_url ? FAULT : NOTE, "stream",
               "No site was reached. Start it, or set PUBLIC_URL to its address. %s",
               error->message);
    else if (reply->status != 200)
        report(visit, FAULT, "stream",
               "The site answers %d. Check PUBLIC_URL, and that the workers run and the web server "
               "may open their sockets.",
               reply->status);
    else if (stream_flows(visit, http, url))
        report(visit, SOUND, "stream", "Answers reach the browser as they are written.");
    else
        report(visit, FAULT, "stream",
               "It is being buffered, so answers appear only when complete. For /api/, turn off "
               "buffering and compression in every proxy (nginx: proxy_buffering off; Apache: "
               "FcgidOutputBufferSize 0).");
}

static void check_models(struct visit *visit)
{
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    g_autoptr(json_object) probe = model_probe(visit->settings, visit->db, tools, MODEL_PATIENCE_S);

    if (!visit->settings->llm_base_url)
        report(visit, NOTE, "model",
               "The built-in planner answers. For a model, set LLM_BASE_URL or HF_TOKEN.");
    JSON_FOREACH (model, json_get(probe, "models")) {
        const char *id = json_get_text(model, "id"), *warning = json_get_text(model, "warning");

        if (!json_get_bool(model, "ok"))
            report(visit, FAULT, "model", "%s: %s Check LLM_BASE_URL, LLM_API_KEY and LLM_MODELS.",
                   id, json_get_text(model, "error"));
        else if (warning)
            report(visit, NOTE, "model", "%s: %s", id, warning);
        else
            report(visit, SOUND, "model", "%s calls tools in %s mode, and took %d ms.", id,
                   json_get_text(model, "mode"), (int)json_get_int(model, "latency_ms"));
    }
}

static void judge_mail(const char *id, const char *failure, bool final G_GNUC_UNUSED, void *data)
{
    struct visit *visit = data;

    if (failure)
        report(visit, FAULT, id, "Check the host, port and password in SMTP_URL: %s", failure);
    else if (!visit->settings->public_url)
        report(visit, NOTE, id, "The server answers. For links in mail, set PUBLIC_URL.");
    else
        report(visit, SOUND, id, "The server answers.");
}

static void check_mail(struct visit *visit)
{
    g_autoptr(Courier) courier = courier_new(judge_mail, visit);

    if (visit->settings->smtp_url)
        courier_greet(courier, "mail", visit->settings->smtp_url);
    else
        report(visit, NOTE, "mail", "None is sent. Set SMTP_URL and MAIL_FROM.");
    while (!courier_is_idle(courier))
        courier_work(courier, 1000);
}

static void check_ocr(struct visit *visit)
{
    g_autofree char *languages = NULL;
    g_autofree char *complaints = NULL;
    g_autofree char *pdf_reader = g_find_program_in_path("pdftotext");

    g_spawn_command_line_sync("tesseract --list-langs", &languages, &complaints, NULL, NULL);
    if (languages && strstr(languages, "\neng\n"))
        report(visit, SOUND, "OCR", "tesseract reads English.");
    else if (visit->settings->modal_receipt_endpoint)
        report(visit, NOTE, "OCR", "Photos depend on MODAL_RECEIPT_ENDPOINT, which was not tried.");
    else
        report(visit, FAULT, "OCR",
               "Photos of bills cannot be read. Install tesseract-ocr and tesseract-ocr-eng.");
    if (!pdf_reader)
        report(visit, NOTE, "OCR", "Bills in PDF cannot be read. Install poppler-utils.");
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    struct visit visit = {settings, db};

    if (!command_options(&command_doctor, NULL, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_doctor, error);

    /* The stream goes first, since it makes an agent worker connect and so show its login. */
    if (check_schema(&visit)) {
        check_stream(&visit);
        check_database(&visit);
    }
    check_models(&visit);
    check_mail(&visit);
    check_ocr(&visit);
    return !visit.faults || fail(error, ERROR_INTERNAL, "Found %d %s.", visit.faults,
                                 visit.faults == 1 ? "fault" : "faults");
}

const struct command command_doctor = {
    .name = "doctor",
    .about = "Check the database, roles, stream, model, mail and OCR",
    .run = run,
};
