/* Mail and webhooks leave by way of the outbox table, so the rollback calls them off too. */
#include "agent/preview.h"

#include "agent/loop.h"
#include "base/cards.h"
#include "base/secret.h"

static void add_source(json_object *sources, const char *kind, const char *title, json_object *from)
{
    g_autoptr(json_object) source =
        json_texts("kind", kind, "title", title, "url", json_get_text(from, "url"), "entry",
                   json_get_text(from, "entry"), NULL);

    JSON_FOREACH (known, sources)
        if (json_object_equal(known, source))
            return;
    json_object_array_add(sources, g_steal_pointer(&source));
}

static json_object *list_sources(const Turn *turn)
{
    json_object *sources = json_object_new_array();

    for (guint i = 0; i < turn->steps->len; i++) {
        json_object *result = ((Step *)turn->steps->pdata[i])->result;

        if (g_strcmp0(json_get_text(result, "sureness"), "none") == 0)
            continue;
        JSON_FOREACH (passage, json_get(result, "passages"))
            if (!json_get_bool(passage, "is_extra"))
                add_source(sources, json_get(passage, "entry") ? "entry" : "page",
                           json_get_text(passage, "source") ?: json_get_text(passage, "heading"),
                           passage);
        JSON_FOREACH (card, json_get(result, "cards"))
            add_source(sources, "product", json_get_text(card, "title"), card);
    }
    return sources;
}

static json_object *play(Services *services, const struct tool *const *tools, const char *message,
                         GError **error)
{
    g_autofree char *session = secret_uuid(), *masked = cards_mask(message);
    g_autoptr(json_object) context =
        db_call(services->db, "select agent.begin_turn($1, $2, null, null, null, 0)",
                DB_ARGS(session, masked), error);
    if (!context)
        return NULL;

    g_autoptr(Turn) turn = turn_new(services, tools, masked, NULL);

    turn->context = context;
    turn->id = json_get_text(context, "turn_id");
    json_set_bool(context, "is_preview", true);
    if (!loop_run(turn, services->builtin, error))
        return NULL;

    json_object *effects =
        db_call(services->db, "select agent.turn_effects($1)", DB_ARGS(turn->id), error);
    if (!effects)
        return NULL;

    json_object *preview = json_texts("answer", turn->answer->str, NULL);

    json_set(preview, "sources", list_sources(turn));
    json_set(preview, "effects", effects);
    return preview;
}

json_object *preview_answer(Services *services, const struct tool *const *tools,
                            const char *message, GError **error)
{
    if (!db_begin(services->db, error))
        return NULL;

    json_object *preview = play(services, tools, message, error);

    db_rollback(services->db);
    return preview;
}
