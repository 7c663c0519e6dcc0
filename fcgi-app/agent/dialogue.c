#include "agent/dialogue.h"

/* In answers. */
#define QUESTION_LIFE 4
#define SUBJECT_LIFE 8

static void carry_question(Turn *turn, json_object *question)
{
    gint64 age = json_get_int(question, "age") + 1;
    json_object *copy = NULL;

    if (!question || age > QUESTION_LIFE)
        return;
    json_object_deep_copy(question, &copy, NULL);
    json_set_int(copy, "age", age);
    json_set(turn->state, "awaits", copy);
}

void dialogue_resume(Turn *turn, json_object *stored)
{
    json_object *about = json_get(stored, "about");

    turn->previous_state = stored;
    carry_question(turn, json_get(stored, "awaits"));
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

void dialogue_await(Turn *turn, const char *what, json_object *details)
{
    json_object *question = details ?: json_object_new_object();

    json_set_text(question, "what", what);
    json_set_int(question, "age", 0);
    json_set(turn->state, "awaits", question);
}

json_object *dialogue_awaited(const Turn *turn, const char *what)
{
    json_object *question = json_get(turn->state, "awaits");

    return g_strcmp0(json_get_text(question, "what"), what) == 0 ? question : NULL;
}

void dialogue_settle(Turn *turn)
{
    json_set(turn->state, "awaits", NULL);
}

void dialogue_offer_ticket(Turn *turn, const char *issue)
{
    dialogue_await(turn, "ticket_consent", json_texts("issue", issue, NULL));
}
