#include "agent/follow_up.h"

#include <string.h>

#include "search/vector.h"
#include "text/wordlist.h"

#define SURE 0.7F     /* a label's chance */
#define RELATED 0.35F /* the likeness of two texts on one subject */
#define MOST_CLAUSES 8

/* Each is a group of examples in data/words/follow-ups.txt. */
enum kind {
    KIND_THANKS,
    KIND_ASSENT,
    KIND_OBJECTION,
    KIND_DETAIL,
    KIND_OTHER,
    KIND_COUNT,
};

Labeller *follow_up_learn(const Services *services, GError **error)
{
    static const char *const groups[KIND_COUNT] = {"thanks", "assent", "objection", "detail",
                                                   "other"};

    return services_learn_list(services, "follow-ups", groups, KIND_COUNT, error);
}

/* Cut finely, so that no "thanks" hides what stands beside it. The colleague's name is left out. */
static GStrv split_clauses(const char *message, const char *author)
{
    g_autofree char *name = g_regex_escape_string(author ?: "", -1);
    g_autofree char *cuts = g_strdup_printf(
        "[,;:\\n]|[.!]+(?!\\d)|(?<=\\?)\\s|\\s[-–—]+\\s|\\s(?=thank)|\\b(?:%s%s%s)\\b",
        wordlist_pattern("follow-ups", "${joints}"), *name ? "|" : "",
        g_strdelimit(name, " ", '|'));

    return g_regex_split_simple(cuts, message, G_REGEX_CASELESS, 0);
}

static bool has_words(const char *text)
{
    for (; *text; text = g_utf8_next_char(text))
        if (g_unichar_isalnum(g_utf8_get_char(text)))
            return true;
    return false;
}

/* With no encoder nothing is known to be related, and the labels alone decide. */
static bool is_related(const Encoder *encoder, const char *clause, json_object *matter)
{
    if (!encoder)
        return false;

    g_autoptr(GBytes) meaning = encoder_embed(encoder, clause);

    JSON_FOREACH (text, json_get(matter, "texts")) {
        g_autoptr(GBytes) other = encoder_embed(encoder, json_object_get_string(text));

        if (vector_likeness(vector_of(meaning), vector_of(other)) > RELATED)
            return true;
    }
    return false;
}

/* Returns thanks, other or answer. Once the customer has moved on, the doubt goes to the agent. */
static const char *judge(const Services *services, const char *message, json_object *matter)
{
    g_auto(GStrv) clauses = split_clauses(message, json_get_text(matter, "author"));
    bool has_moved_on = json_get_bool(matter, "has_moved_on");
    bool was_asked = json_get_bool(matter, "asks");
    bool is_other = has_moved_on;
    int judged = 0;

    for (char **clause = clauses; *clause; clause++) {
        float chance[KIND_COUNT];

        if (!has_words(*clause) && !strchr(*clause, '?'))
            continue;
        if (++judged > MOST_CLAUSES)
            return has_moved_on ? "other" : "answer";
        labeller_judge(services->follow_ups, g_strstrip(*clause), chance);
        if (has_moved_on) {
            if (chance[KIND_OBJECTION] > SURE)
                return "answer";
        } else if (chance[KIND_OTHER] > SURE && !is_related(services->encoder, *clause, matter)) {
            is_other = true;
        } else if (strchr(*clause, '?') ||
                   chance[KIND_THANKS] + (was_asked ? 0 : chance[KIND_ASSENT]) <= SURE) {
            return "answer";
        }
    }
    return is_other ? "other" : "thanks";
}

void follow_up_settle(const Services *services, json_object *context)
{
    json_object *matter = json_get(context, "finished_matter");
    if (!matter)
        return;

    g_autoptr(json_object) settled =
        db_call(services->db, "select agent.settle_heard($1, $2)",
                DB_ARGS(json_get_text(context, "turn_id"),
                        judge(services, json_get_text(context, "message"), matter)),
                NULL);
    if (json_get(settled, "ticket")) {
        json_set_bool(context, "went_to_staff", true);
        json_set_bool(context, "has_tickets", true);
        json_set_bool(context, "has_open_ticket", true);
    }
}
