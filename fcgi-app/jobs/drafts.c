#include "jobs/drafts.h"

#include "agent/conversation.h"
#include "agent/search/library.h"
#include "intake/mail/gist.h"
#include "jobs/draft.h"
#include "jobs/triage.h"
#include "tools/registry.h"

/* The chat's agent under its own login, with only the tools that look things up. */
struct drafter {
    Settings settings; /* borrows every text */
    Db *db;
    Services *services;
    Labeller *matters;
    const struct tool **tools;
};

static void drafter_free(void *data)
{
    struct drafter *drafter = data;

    g_clear_pointer(&drafter->matters, labeller_free);
    g_clear_pointer(&drafter->services, services_free);
    db_free(drafter->db);
    g_free(drafter->tools);
    g_free(drafter);
}

static struct drafter *drafter_new(const Chore *chore, GError **error)
{
    const Settings *settings = chore->settings;
    struct drafter *drafter = g_new(struct drafter, 1);
    size_t kept = 0;

    *drafter = (struct drafter){*settings, db_new(settings->agent_database_url, "shopdesk-agent"),
                                .tools = tools_for(AGENT_SUPPORT)};
    /* So that an order which is not the writer's neither shows nor gets a code mailed. */
    drafter->settings.order_lookup = (char *)"verified";
    drafter->settings.smtp_url = NULL;
    for (size_t i = 0; drafter->tools[i]; i++) {
        if (drafter->tools[i]->traits & TOOL_LOOKS_UP)
            drafter->tools[kept++] = drafter->tools[i];
    }
    drafter->tools[kept] = NULL;

    if (!(drafter->services =
              services_new_beside(chore->host, &drafter->settings, drafter->db, error)) ||
        !(drafter->matters = matter_learn(drafter->services, error)))
        g_clear_pointer(&drafter, drafter_free);
    else /* A chore that runs on has the indexer beside it. */
        drafter->services->library->is_kept = chore->stop != NULL;
    return drafter;
}

static bool work_on(Chore *chore, json_object *task, GError **error)
{
    struct drafter *drafter = chore->kept;
    const char *subject = json_get_text(task, "subject"), *session = json_get_text(task, "session");
    g_autofree char *gist = gist_of_letter(subject, json_get_text(task, "text"));
    g_autoptr(json_object) context = NULL;
    g_autoptr(Turn) turn = turn_new(drafter->services, drafter->tools, gist, NULL);
    g_autoptr(json_object) draft = NULL;
    struct suspicion suspicion = matter_suspect(drafter->matters, subject, gist);

    if (session && *gist && suspicion.matter == MATTER_NONE && draft_is_called_for(turn)) {
        if (!conversation_rehearse(turn, session, &context, error))
            return false;
        draft = draft_from_turn(turn, json_get_text(task, "name"));
    }

    const char *reason = triage_reason(turn, suspicion);
    return db_run(chore->db, "select jobs.finish_draft($1, $2, $3, $4, $5)",
                  DB_ARGS(json_get_text(task, "claim"), reason,
                          triage_priority(turn, subject, reason), draft ? json_dump(draft) : NULL,
                          DB_INT(turn->prompt_tokens + turn->completion_tokens)),
                  error);
}

static bool work_off(Chore *chore, GError **error)
{
    while (chore_goes_on(chore)) {
        g_autoptr(json_object) task =
            db_call(chore->db, "select jobs.claim_draft()", DB_NO_ARGS, error);
        if (!json_get(task, "claim"))
            return task != NULL;

        chore->kept_free = drafter_free;
        chore->kept = chore->kept ?: drafter_new(chore, error);
        if (!chore->kept || !work_on(chore, task, error))
            return false;
    }
    return true;
}

const struct chore_kind drafts_chore = {"drafts", work_off};
