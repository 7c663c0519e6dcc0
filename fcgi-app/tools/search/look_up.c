#include "tools/search/look_up.h"

#include "agent/dialogue.h"
#include "agent/search/finding.h"
#include "agent/search/offer.h"
#include "base/text.h"
#include "text/replies.h"
#include "text/words.h"
#include "tools/search/offer_wording.h"

#define MOST_ASKED_FOR 4

static bool is(json_object *result, const char *key, const char *value)
{
    return g_strcmp0(json_get_text(result, key), value) == 0;
}

static bool offers_alert(json_object *result, const Turn *turn)
{
    json_object *offers = json_get(result, "offers");

    return json_length(offers) == 1 && is(result, "sureness", "sure") &&
           json_get_bool(json_at(offers, 0), "in_full") && !offer_can_be_had(json_at(offers, 0)) &&
           turn_can_mail(turn);
}

/* The chat shows a result's `cards` under the answer: see internal.cards_of(). */
static void add_cards(json_object *result)
{
    json_set(result, "cards", json_object_new_array());
    JSON_FOREACH (offer, json_get_bool(result, "confident") ? json_get(result, "offers") : NULL)
        json_object_array_add(json_get(result, "cards"), offer_card(offer));
}

/* A long list is browsing, not asking for a product, and so is "what is sold out?". */
static bool note_missed_sales(const struct tool_call *call, json_object *result, GError **error)
{
    json_object *products = json_get(result, "products");
    size_t most = json_get_bool(result, "exact") ? MOST_ASKED_FOR : 1;

    if (!call->turn_id || json_length(products) > most || json_get_bool(result, "by_availability"))
        return true;
    JSON_FOREACH (product, products)
        if (json_get(product, "stock") && json_get_double(product, "stock") <= 0 &&
            !db_run(call->db, "select agent.note_missed_sale($1, $2)",
                    DB_ARGS(call->turn_id, json_get_text(product, "id")), error))
            return false;
    return true;
}

json_object *look_up_run(const struct tool_call *call, const char *question, GError **error)
{
    Turn *turn = call->turn;
    json_object *result = finding_for(turn, question, error);

    if (!result || !note_missed_sales(call, result, error))
        return NULL;
    if (offers_alert(result, turn))
        dialogue_await(turn, "alert_email", NULL);
    if (!is(result, "sureness", "sure")) {
        dialogue_offer_ticket(turn, turn->message);
        json_set_bool(dialogue_question(turn), "follows_answer",
                      json_get_bool(result, "confident"));
    }
    add_cards(result);
    if (!finding_answers(result) && !finding_note_unanswered(turn, turn->message, error))
        return NULL;
    return json_object_get(result);
}

static void begin_paragraph(GString *out)
{
    if (out->len > 0 && !g_str_has_suffix(out->str, "\n\n"))
        g_string_append(out, "\n\n");
}

static void say(GString *out, const char *reply, json_object *facts)
{
    begin_paragraph(out);
    replies_add(out, reply, facts);
}

static bool is_asked_outright(const char *message, const char *question)
{
    g_auto(GStrv) said = words_split(message);
    g_auto(GStrv) asked = words_split(question);

    return g_strv_equal((const char *const *)said, (const char *const *)asked);
}

static bool has_same(json_object *a, json_object *b, const char *key)
{
    return b && g_strcmp0(json_get_text(a, key), json_get_text(b, key)) == 0;
}

/* The heading stands above its text, lest a "Yes" be taken for the answer to another question. */
static void add_passages(json_object *result, bool with_extras, GString *out)
{
    g_autoptr(GPtrArray) shown = g_ptr_array_new_null_terminated(1, NULL, TRUE);

    JSON_FOREACH (passage, json_get(result, "passages"))
        if (with_extras || !json_get_bool(passage, "is_extra"))
            g_ptr_array_add(shown, passage);
    for (guint i = 0; i < shown->len; i++) {
        json_object *passage = shown->pdata[i];
        const char *heading = json_get_text(passage, "heading");

        begin_paragraph(out);
        if (!has_same(passage, i > 0 ? shown->pdata[i - 1] : NULL, "heading") &&
            (with_extras || !is_asked_outright(json_get_text(result, "query"), heading))) {
            g_string_append(out, "**");
            text_append_literal(out, heading);
            g_string_append(out, "**\n\n");
        }
        g_string_append(out, json_get_text(passage, "text"));
        if (json_get(passage, "source") && !has_same(passage, shown->pdata[i + 1], "source")) {
            say(out, "search.source", NULL);
            g_string_append_c(out, ' ');
            text_append_link(out, json_get_text(passage, "source"), json_get_text(passage, "url"));
        }
    }
}

static void add_range(json_object *result, GString *out)
{
    g_autoptr(GString) names = g_string_new(NULL);

    JSON_FOREACH (category, json_get(result, "categories"))
        g_string_append_printf(names, "%s%s", category_index ? ", " : "",
                               json_object_get_string(category));
    if (names->len > 0) {
        begin_paragraph(out);
        replies_add_with(out, "product.range", "categories", names->str, NULL);
    }
}

static void add_offers(json_object *result, GString *out)
{
    json_object *offers = json_get(result, "offers");
    g_autofree char *manner = g_strconcat("product.", json_get_text(result, "manner"), NULL);
    bool is_list = json_length(offers) > 1;

    add_range(result, out);
    if (json_get(result, "manner"))
        say(out, manner, NULL);
    JSON_FOREACH (offer, offers)
        is_list &= !json_get_bool(offer, "in_full") && !json_get_bool(offer, "names_sold_out");
    JSON_FOREACH (offer, offers) {
        if (is_list && offer_index > 0)
            g_string_append_c(out, '\n');
        else
            begin_paragraph(out);
        offer_word(offer, is_list, out);
    }
    if (json_get(result, "total"))
        say(out, json_get_int(result, "total") < 100 ? "product.more" : "product.many_more",
            result);
}

static void add_findings(json_object *result, bool with_extras, GString *out)
{
    bool leads_with_passage = json_get_bool(result, "leads_with_passage");

    if (leads_with_passage)
        add_passages(result, with_extras, out);
    add_offers(result, out);
    if (!leads_with_passage)
        add_passages(result, with_extras, out);
}

/* When nothing fits, nothing is shown, lest a model answer from a passage that is beside the point.
 */
void look_up_describe(json_object *result, GString *out)
{
    if (is(result, "sureness", "none")) {
        say(out, "search.for_model_nothing", NULL);
        return;
    }
    if (is(result, "sureness", "doubtful"))
        say(out, "search.for_model_doubtful", NULL);
    add_findings(result, true, out);
}

/* However many questions a message has, the ticket is offered once. */
static bool is_last_unsure(json_object *result, const Turn *turn)
{
    json_object *last = NULL;

    for (guint i = 0; i < turn->steps->len; i++) {
        json_object *found = ((const Step *)turn->steps->pdata[i])->result;

        if (json_get(found, "sureness") && !is(found, "sureness", "sure"))
            last = found;
    }
    return !is(result, "sureness", "sure") && (!last || last == result);
}

void look_up_answer(json_object *result, const Turn *turn, GString *out)
{
    if (is(result, "sureness", "none")) {
        say(out, json_get_bool(result, "asks_for_product") ? "product.none" : "search.nothing",
            NULL);
        return;
    }
    if (is(result, "sureness", "doubtful"))
        say(out, "search.doubtful", NULL);
    add_findings(result, false, out);
    if (is_last_unsure(result, turn))
        say(out,
            is(result, "sureness", "likely") && !is(result, "manner", "not_described")
                ? "search.likely"
                : "search.doubtful_offer",
            NULL);
    if (offers_alert(result, turn))
        say(out, "product.alert", NULL);
}
