/* The database: its schema, its disk, its logins and its queue of deliveries. */
#include "db/migrate.h"
#include "doctor/visit.h"

#define AMPLE_DISK_KIB 32768
#define LEAST_DISK_KIB 256

bool check_schema(struct visit *visit)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *version = migrate_version(&error);

    if (version && migrate_check(visit->db, version, &error))
        return true;
    visit_report(visit, FAULT, "database", "%s", error->message);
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
        visit_report(visit, FAULT, "roles", "%s does not work: %s", setting, error->message);
    return g_strdup(json_object_get_string(login));
}

static void judge_server(struct visit *visit, json_object *facts)
{
    const Settings *settings = visit->settings;
    int wanted = settings->chat_workers + 1 + settings->desk_workers + 1;
    int allowed = json_get_int(facts, "connections");

    visit_report(visit, SOUND, "database", "PostgreSQL %s, with this version's schema.",
                 json_get_text(facts, "server"));
    if (!json_get_bool(facts, "is_durable"))
        visit_report(visit, FAULT, "database",
                     "A crash could lose tickets. Turn on fsync and synchronous_commit.");
    if (allowed < wanted)
        visit_report(
            visit, NOTE, "database",
            "It allows %d connections, and busy workers would open %d. Unless pgbouncer stands "
            "before it, lower CHAT_WORKERS or raise the limit.",
            allowed, wanted);
}

static void judge_roles(struct visit *visit, json_object *facts)
{
    const char *agent = json_get_text(facts, "agent"), *own = json_get_text(facts, "own_agent");

    if (json_get_bool(facts, "agent_is_confined"))
        visit_report(visit, SOUND, "roles", "The agent logs in as %s, which can touch no table.",
                     agent);
    else if (json_get_bool(facts, "has_roles"))
        visit_report(visit, NOTE, "roles",
                     "The agent shares the single role %s, so the trigger alone guards stock. Set "
                     "AGENT_DATABASE_URL to log in as %s.",
                     agent, own);
    else
        visit_report(
            visit, NOTE, "roles",
            "The agent shares the single role %s, so the trigger alone guards stock. If you may "
            "create roles, add %s, run `shopdesk migrate` and set AGENT_DATABASE_URL.",
            agent, own);
    if (json_get_text(facts, "shared_with"))
        visit_report(
            visit, FAULT, "roles",
            "%s and its fellow logins also have rights in the database %s. Give one of the "
            "shops its own, as deploy.md says under \"A second shop\".",
            own, json_get_text(facts, "shared_with"));
}

static void check_disk(struct visit *visit)
{
    const char *sql = "select common.try_disk($1)";
    g_autoptr(GError) error = NULL;

    if (!db_run(visit->db, sql, DB_ARGS(DB_INT(LEAST_DISK_KIB)), &error))
        visit_report(visit, FAULT, "database", "Nothing can be saved. Free some disk space. %s",
                     error->message);
    else if (!db_run(visit->db, sql, DB_ARGS(DB_INT(AMPLE_DISK_KIB)), NULL))
        visit_report(visit, FAULT, "database",
                     "Its disk has less than %d MiB left. Free some space.", AMPLE_DISK_KIB / 1024);
}

static void judge_outbox(struct visit *visit, json_object *facts)
{
    int overdue = json_get_int(facts, "overdue"), failed = json_get_int(facts, "failed");

    if (overdue)
        visit_report(
            visit, FAULT, "jobs",
            "Deliveries are overdue (%d). Run `shopdesk serve`, or `shopdesk jobs --once` from "
            "cron; mail also needs SMTP_URL.",
            overdue);
    else if (failed)
        visit_report(visit, NOTE, "jobs", "Deliveries have failed (%d). Retry them in the console.",
                     failed);
    else
        visit_report(visit, SOUND, "jobs", "No delivery is overdue.");
}

void check_database(struct visit *visit)
{
    const Settings *settings = visit->settings;
    g_autoptr(GError) error = NULL;
    g_autofree char *agent = check_login(visit, "AGENT_DATABASE_URL", settings->agent_database_url);

    g_free(check_login(visit, "DESK_DATABASE_URL", settings->desk_database_url));
    g_free(check_login(visit, "JOBS_DATABASE_URL", settings->jobs_database_url));

    g_autoptr(json_object) facts = db_call(
        visit->db, "select admin.examine(coalesce($1, session_user))", DB_ARGS(agent), &error);
    if (!facts) {
        visit_report(visit, FAULT, "database", "DATABASE_URL must be the owner's: %s",
                     error->message);
        return;
    }
    judge_server(visit, facts);
    check_disk(visit);
    judge_roles(visit, facts);
    judge_outbox(visit, facts);
}
