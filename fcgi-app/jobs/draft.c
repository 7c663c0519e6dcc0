#include "jobs/draft.h"

#include <string.h>

#include "agent/builtin/reading.h"
#include "agent/dialogue.h"
#include "agent/phrases.h"
#include "base/text.h"
#include "text/order_number.h"
#include "text/replies.h"
#include "text/wordlist.h"

#define WORTH_A_DRAFT 0.22 /* the search's chance; a colleague reads it before it goes */

static bool asks_for_status(const Clause *request)
{
    return request->intent == INTENT_ORDER || request->intent == INTENT_LATE ||
           request->intent == INTENT_NEWS;
}

/* "How do returns work?" is a question, and "can I return order 1042?" is for staff to decide. */
static bool asks_in_general(const Clause *request, const char *message)
{
    g_autofree char *number = order_number(message, ORDER_UNEXPECTED);

    if (number || text_holds_any(message, wordlist_phrases("mail", "own matter")))
        return false;
    if (request->intent == INTENT_QUESTION || request->intent == INTENT_OFF_TOPIC)
        return phrases_ask(request->text);
    return request->intent == INTENT_RETURN && request->is_question &&
           !phrases_occur(message, "own");
}

bool draft_is_called_for(const Turn *turn)
{
    const GPtrArray *requests = reading_of(turn);
    bool is_about_order = false;

    for (guint i = 0; i < requests->len; i++)
        is_about_order |= asks_for_status(requests->pdata[i]);
    for (guint i = 0; i < requests->len; i++) {
        const Clause *request = requests->pdata[i];

        if (!asks_for_status(request) &&
            !asks_in_general(request, is_about_order ? request->text : turn->message))
            return false;
    }
    return true;
}

static bool is_settled(const Step *step)
{
    json_object *result = step->result;

    if (json_get(result, "sureness"))
        return json_get_double(result, "chance") >= WORTH_A_DRAFT;
    /* To ask which order is meant is a fair reply; to ask for proof, or for it again, is not. */
    return json_get(result, "order") || json_get(result, "orders");
}

static void add_source(json_object *sources, const char *title, const char *url)
{
    JSON_FOREACH (known, sources) {
        if (g_strcmp0(json_get_text(known, "title"), title) == 0)
            return;
    }
    if (title)
        json_object_array_add(sources, json_texts("title", title, "url", url, NULL));
}

static void add_findings(json_object *draft, json_object *result)
{
    json_object *sources = json_get(draft, "sources");

    if (json_get(result, "order")) {
        g_autofree char *title = replies_text("mail.order_source", result);
        add_source(sources, title, NULL);
        json_object_array_add(json_get(draft, "orders"),
                              json_object_get(json_get(result, "order")));
    }
    JSON_FOREACH (passage, json_get(result, "passages")) {
        if (!json_get_bool(passage, "is_extra"))
            add_source(sources,
                       json_get_text(passage, "source") ?: json_get_text(passage, "heading"),
                       json_get_text(passage, "url"));
    }
    JSON_FOREACH (card, json_get(result, "cards"))
        add_source(sources, json_get_text(card, "title"), json_get_text(card, "url"));
}

/* A reply is plain text. Takes `markdown`. */
static char *plain_text(char *markdown)
{
    static const char *const rewrites[][2] = {
        {"(?<!\\\\)\\[((?:\\\\.|[^]\\\\])*)\\]\\(<?([^\\s>]+?)>?\\)(?=[\\s.,:;*]|$)", "\\1 (\\2)"},
        {"(?<!\\\\)<(https?://[^>\\s]+)>", "\\1"},
        {"(?<!\\\\)\\*\\*", ""},
        {"\\\\([[:punct:]])", "\\1"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(rewrites); i++)
        markdown = text_rewrite(markdown, rewrites[i][0], rewrites[i][1]);
    return markdown;
}

/* In plain text, the heading of an FAQ entry would read as a question to the customer. */
static void add_paragraph(GString *text, const char *paragraph, bool is_builtin)
{
    g_autofree char *heading = text_find(paragraph, "\\A\\*\\*([^*\\n]+)\\*\\*\\z");

    g_string_append(text, "\n\n");
    if (heading && is_builtin) {
        heading = plain_text(heading);
        replies_add_with(text, "mail.heading", "heading", heading, NULL);
    } else {
        g_string_append(text, paragraph);
    }
}

static char *word(const Turn *turn, const char *name)
{
    GString *text = g_string_new(NULL);
    g_auto(GStrv) paragraphs = g_strsplit(turn->answer->str, "\n\n", -1);
    bool is_builtin = turn_is_planned(turn);

    replies_add_with(text, name ? "mail.greeting_by_name" : "mail.greeting", "name", name, NULL);
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        add_paragraph(text, *paragraph, is_builtin);

    /* The built-in planner ends on its offer of a ticket, and this is one already. */
    if (dialogue_asks(turn, "ticket_consent") && is_builtin)
        g_string_truncate(text, g_strrstr(text->str, "\n\n") - text->str);
    return plain_text(g_string_free(text, false));
}

json_object *draft_from_turn(const Turn *turn, const char *name)
{
    g_autoptr(json_object) draft = json_parse("{\"sources\": [], \"orders\": []}", -1, NULL);
    bool is_chasing = reading_find(turn, INTENT_LATE) != NULL, is_hedged = false;

    for (guint i = 0; i < turn->steps->len; i++) {
        const Step *step = turn->steps->pdata[i];

        if (!is_settled(step))
            return NULL;
        add_findings(draft, step->result);
        is_hedged |= g_strcmp0(json_get_text(step->result, "sureness"), "likely") == 0;
    }
    /* To offer a ticket is to suspect that the answer will not do. Of a late order, the database
     * knows whether it really is. */
    if (turn->steps->len == 0 || turn->steps->len == MAX_TOOL_CALLS ||
        (dialogue_asks(turn, "ticket_consent") && !is_chasing && !is_hedged))
        return NULL;

    g_autofree char *text = word(turn, name), *unattended = replies_text("mail.unattended", NULL);
    json_set_text(draft, "text", text);
    /* A translation is a model's word for what was asked. */
    if (!is_hedged && !turn->is_translated)
        json_set_text(draft, "if_unattended", unattended);
    json_set_bool(draft, "is_chasing", is_chasing);
    return g_steal_pointer(&draft);
}
