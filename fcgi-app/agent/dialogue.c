#include "agent/dialogue.h"

/* In answers. */
#define QUESTION_LIFE 4
#define SUBJECT_LIFE 8

/* A copy that is one answer older, or NULL if the question has lapsed. */
static json_object *aged(json_object *question)
{
    gint64 age = json_get_int(question, "age") + 1;
    json_object *copy = NULL;

    if (!question || age > QUESTION_LIFE)
        return NULL;
    json_object_deep_copy(question, &copy, NULL);
    json_set_int(copy, "age", age);
    return copy;
}

void dialogue_resume(Turn *turn, json_object *stored)
{
    json_object *about = json_get(stored, "about");

    turn->previous_state = stored;
    json_set(turn->state, "awaits", aged(json_get(stored, "awaits")));
    json_set(turn->state, "behind", aged(json_get(stored, "behind")));
    if (!about)
        return;
    json_object_object_foreach (about, key, value) {
        gint64 age = json_get_int(json_get(stored, "ages"), key) + 1;

        if (age <= SUBJECT_LIFE) {
            dialogue_set_about(turn, key, json_object_get(value));
            json_set_int(json_get(turn->state, "ages"), key, age);
        }
    }
}

json_object *dialogue_about(const Turn *turn, const char *key)
{
    return json_get(json_get(turn->state, "about"), key);
}

int dialogue_age(const Turn *turn, const char *key)
{
    if (!dialogue_about(turn, key))
        return G_MAXINT;
    return (int)json_get_int(json_get(turn->state, "ages"), key);
}

void dialogue_set_about(Turn *turn, const char *key, json_object *value)
{
    json_object_object_del(json_get(turn->state, "ages"), key);
    if (value)
        json_set(json_get(turn->state, "about"), key, value);
    else
        json_object_object_del(json_get(turn->state, "about"), key);
}

static json_object *question_for(const Turn *turn, const char *place, const char *what)
{
    json_object *question = json_get(turn->state, place);

    return g_strcmp0(json_get_text(question, "what"), what) == 0 ? question : NULL;
}

json_object *dialogue_question(const Turn *turn)
{
    return json_get(turn->state, "awaits");
}

json_object *dialogue_asks(const Turn *turn, const char *what)
{
    return question_for(turn, "awaits", what);
}

json_object *dialogue_awaited(const Turn *turn, const char *what)
{
    return dialogue_asks(turn, what) ?: question_for(turn, "behind", what);
}

void dialogue_settle(Turn *turn, const char *what)
{
    if (!dialogue_awaited(turn, what))
        return;
    if (dialogue_asks(turn, what))
        json_set(turn->state, "awaits", json_object_get(json_get(turn->state, "behind")));
    json_set(turn->state, "behind", NULL);
}

void dialogue_await(Turn *turn, const char *what, json_object *details)
{
    json_object *question = details ?: json_object_new_object();

    json_set_text(question, "what", what);
    json_set_int(question, "age", 0);
    dialogue_settle(turn, what);
    /* Once another question has followed an offer, a later yes does not accept the offer. */
    dialogue_settle(turn, "ticket_consent");
    if (!json_get(json_get(turn->state, "behind"), "reminder"))
        json_set(turn->state, "behind", json_object_get(dialogue_question(turn)));
    json_set(turn->state, "awaits", question);
}

void dialogue_offer_ticket(Turn *turn, const char *issue)
{
    dialogue_await(turn, "ticket_consent", json_texts("issue", issue, NULL));
}

/* A question about to lapse, or behind another, is only recalled: a yes would be ambiguous. */
void dialogue_remind(Turn *turn)
{
    json_object *question = dialogue_question(turn), *behind = json_get(turn->state, "behind");
    const char *gap = turn->answer->len ? "\n\n" : "";

    if (json_get(question, "reminder") && json_get_int(question, "age") == QUESTION_LIFE)
        g_string_append_printf(turn->answer, "%s%s", gap, json_get_text(question, "reminder"));
    else if (json_get(question, "reminder") && json_get_int(question, "age") > 0)
        g_string_append_printf(turn->answer, "%s%s %s", gap, json_get_text(question, "reminder"),
                               json_get_text(question, "again"));
    else if (json_get(behind, "reminder"))
        g_string_append_printf(turn->answer, "%s%s", gap, json_get_text(behind, "reminder"));
}
