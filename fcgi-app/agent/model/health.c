/* The C side of sql/functions/chat/models.sql. */
#include "agent/model/health.h"

#include "base/log.h"

static const struct {
    unsigned quirk;
    const char *name;
} names[] = {
    {QUIRK_NO_TOOL_CHOICE, "no_tool_choice"},
    {QUIRK_NO_TOOLS, "no_tools"},
    {QUIRK_NO_SYSTEM_ROLE, "no_system_role"},
    {QUIRK_NO_STOP, "no_stop"},
    {QUIRK_NO_TEMPERATURE, "no_temperature"},
    {QUIRK_NO_STREAM_OPTIONS, "no_stream_options"},
    {QUIRK_NO_MAX_TOKENS, "no_max_tokens"},
    {QUIRK_NO_REASONING, "no_reasoning"},
    {QUIRK_NO_FOREIGN_CALLS, "no_foreign_calls"},
    {QUIRK_STARTS_IN_REASONING, "starts_in_reasoning"},
    {QUIRK_CALLS_IN_CONTENT, "calls_in_content"},
};

struct health health_of(const Turn *turn, const char *model)
{
    json_object *state = json_get(json_get(turn->context, "models"), model);
    struct health health = {json_get_bool(state, "down"), json_get_bool(state, "ailing"),
                            .has_failure = json_get_bool(state, "has_failure")};

    JSON_FOREACH (name, json_get(state, "quirks"))
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            if (g_strcmp0(json_object_get_string(name), names[i].name) == 0)
                health.quirks |= names[i].quirk;
    return health;
}

json_object *health_quirk_names(unsigned quirks)
{
    json_object *list = json_object_new_array();

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (quirks & names[i].quirk)
            json_object_array_add(list, json_object_new_string(names[i].name));
    return list;
}

static json_object *store(Db *db, const char *sql, const char *model, struct db_args args)
{
    g_autoptr(GError) error = NULL;
    json_object *result = db_call(db, sql, args, &error);

    if (!result)
        log_error("model %s: its state was not stored: %s", model, error->message);
    return result;
}

bool health_claim_trial(Db *db, const char *model, int seconds)
{
    g_autoptr(json_object) claim =
        store(db, "select agent.claim_model_trial($1, $2)", model, DB_ARGS(model, DB_INT(seconds)));

    return json_get_bool(claim, "may_try");
}

void health_note_failure(Db *db, const char *model, int rest_seconds, const char *cause)
{
    json_object_put(store(db, "select agent.model_failed($1, $2, $3)", model,
                          DB_ARGS(model, DB_INT(rest_seconds), cause)));
}

void health_note_check(Db *db, const char *model, const char *cause)
{
    json_object_put(store(db, "select agent.model_checked($1, $2)", model, DB_ARGS(model, cause)));
}

void health_note_answer(Db *db, const char *model, unsigned quirks)
{
    g_autoptr(json_object) list = health_quirk_names(quirks);

    json_object_put(
        store(db, "select agent.model_answered($1, $2)", model, DB_ARGS(model, json_dump(list))));
}
