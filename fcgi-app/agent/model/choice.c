#include "agent/model/choice.h"

#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "clients/http.h"
#include "text/wordlist.h"

#define LIST "models"
#define PATIENCE_MS 5000
#define SMALL_SIZE "[-_:/]([0-3](\\.\\d+)?|4)b(?![a-z])" /* in billions of parameters */

static json_object *fetch_list(const Settings *settings, GError **error)
{
    g_autoptr(Http) http = http_new();
    g_autofree char *url = g_strconcat(settings->llm_base_url, "/models", NULL);
    struct http_request request = {url, .bearer = settings->llm_api_key, .timeout_ms = PATIENCE_MS};
    g_autoptr(HttpResponse) response = http_send(http, &request, error);

    if (response && response->status != 200)
        return fail(error, ERROR_UNAVAILABLE, "The server answered %d", response->status);
    return response ? json_parse(response->body->str, response->body->len, error) : NULL;
}

/* The place of the first pattern that fits, or the number of patterns. */
static int rank_in(const char *group, const char *id)
{
    const char *const *patterns = wordlist_phrases(LIST, group);
    g_autofree char *lower = g_ascii_strdown(id, -1);
    int rank = 0;

    while (patterns[rank] && !g_pattern_match_simple(patterns[rank], lower))
        rank++;
    return rank;
}

static bool is_in(const char *group, const char *id)
{
    return wordlist_phrases(LIST, group)[rank_in(group, id)] != NULL;
}

/* Hugging Face lists a model's providers, and may list a model that none serves. */
static bool is_served(json_object *model)
{
    JSON_FOREACH (provider, json_get(model, "providers"))
        if (g_strcmp0(json_get_text(provider, "status") ?: "live", "live") == 0)
            return true;
    return !json_get(model, "providers");
}

static const char *best_of(json_object *models)
{
    const char *best = NULL;
    int best_rank = G_MAXINT;

    JSON_FOREACH (model, models) {
        const char *id = json_get_text(model, "id") ?: "";
        int rank = rank_in("preferred", id);

        if (*id && rank < best_rank && is_served(model) && !is_in("unfit", id)) {
            best = id;
            best_rank = rank;
        }
    }
    return best;
}

void model_choose(Settings *settings)
{
    if (!settings->llm_base_url || settings->names_llm_models)
        return;

    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) list = fetch_list(settings, &error);
    const char *best = best_of(json_get(list, "data"));

    if (!best) {
        log_error("No model could be chosen (%s), so %s is asked. Set LLM_MODELS.",
                  error ? error->message : "the server lists none for chat",
                  settings->llm_models[0]);
        return;
    }
    g_free(settings->llm_models[0]);
    settings->llm_models[0] = g_strdup(best);
    log_info("The model is %s, chosen from the server's list. LLM_MODELS can name another.", best);
}

bool model_only_interprets(const Settings *settings, const char *model)
{
    if (!g_str_equal(settings->llm_role, "auto"))
        return g_str_equal(settings->llm_role, "interpreter");
    return g_str_equal(settings->llm_grounding, "strict") && settings->llm_look_up_first &&
           (is_in("small", model) || text_matches(model, SMALL_SIZE));
}
