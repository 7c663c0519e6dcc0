#include "agent/model/notes.h"

#include <unicode/uloc.h>
#include <unicode/ustring.h>

#include "agent/builtin/reading.h"
#include "agent/tool.h"
#include "agent/translation.h"
#include "base/text.h"
#include "text/language.h"

#define MOST_PRODUCTS 5
#define LONGEST_REPEATED 400

const char *notes_language_name(const char *code, char name[LANGUAGE_NAME_SIZE])
{
    if (g_str_equal(code, "en")) /* Every prompt names it, and ICU is slow to. */
        return "English";

    UErrorCode status = U_ZERO_ERROR;
    UChar wide[LANGUAGE_NAME_SIZE];
    int length = uloc_getDisplayLanguage(code, "en", wide, LANGUAGE_NAME_SIZE, &status);

    u_strToUTF8(name, LANGUAGE_NAME_SIZE, NULL, wide, length, &status);
    return U_SUCCESS(status) && !g_str_equal(code, "other") ? name : "the customer's language";
}

void notes_add_shop(GString *out, const Turn *turn)
{
    json_object *shop = json_get(turn->context, "shop");
    const char *rules = json_get_text(shop, "house_rules");
    char buffer[LANGUAGE_NAME_SIZE];
    const char *language = notes_language_name(translation_shop_language(turn), buffer);

    if (json_get(shop, "name"))
        g_string_append_printf(out, "\nThe shop is %s. Its texts are in %s, so search in %s.",
                               json_get_text(shop, "name"), language, language);
    if (!text_is_blank(rules))
        g_string_append_printf(out, "\nThe owner's house rules, which yield to those above:\n%s",
                               rules);
}

static void add_state(GString *out, json_object *state)
{
    json_object *about = json_get(state, "about"), *order = json_get(about, "order");
    const char *awaited = json_get_text(json_get(state, "awaits"), "what");

    if (order)
        g_string_append_printf(out, " The talk has been about order %s.",
                               json_object_get_string(order));
    JSON_FOREACH (product, json_get(about, "products")) {
        if (product_index < MOST_PRODUCTS)
            g_string_append_printf(out, "%s %s;", product_index ? "" : " Products shown, in order:",
                                   json_get_text(product, "name") ?: "");
    }
    if (awaited) {
        g_autofree char *words = g_strdelimit(g_strdup(awaited), "_", ' ');

        g_string_append_printf(out, " Still awaited from the customer: %s.", words);
    }
}

bool notes_wants_person(const Turn *turn)
{
    return translation_needed(turn) ? language_mentions_person(turn->message)
                                    : reading_find(turn, INTENT_PERSON) != NULL;
}

/* The tool that the message seems to call for. A small model often only sympathises. */
static const struct tool *advised_tool(const Turn *turn)
{
    enum tool_trait trait = notes_wants_person(turn)             ? TOOL_HANDS_OVER
                            : reading_find(turn, INTENT_PROBLEM) ? TOOL_OPENS_TICKET
                                                                 : 0;

    for (const struct tool *const *tool = turn->tools; *tool; tool++)
        if ((*tool)->traits & trait && !(*tool)->by_router)
            return *tool;
    return NULL;
}

void notes_add_turn(GString *out, const Turn *turn)
{
    g_autoptr(GString) notes = g_string_new(NULL);

    if (turn->id && turn->services->settings->llm_look_up_first) {
        add_state(notes, turn->previous_state);

        const struct tool *advised = advised_tool(turn);

        if (advised)
            g_string_append_printf(notes, " This seems to call for %s.", advised->name);
    }
    if (notes->len)
        g_string_append_printf(out, "\n\n(Note, not from the customer:%s)", notes->str);
}

void notes_add_question(GString *out, const Turn *turn)
{
    const Step *last = turn->steps->len ? turn->steps->pdata[turn->steps->len - 1] : NULL;

    if (!last || !json_get_bool(last->result, "confident") ||
        !turn->services->settings->llm_look_up_first || advised_tool(turn))
        return;

    g_autofree char *question = text_shorten(turn->message, LONGEST_REPEATED);

    g_string_append_printf(out,
                           "\n\n(End of the results.)\n\nThe customer wrote: \"%s\"\nReply to the "
                           "customer in one or two sentences, from the result that answers it.",
                           question);
}

void notes_add_language(GString *out, const Turn *turn)
{
    const char *foreign = translation_needed(turn);
    char name[LANGUAGE_NAME_SIZE];

    if (!foreign)
        return;
    g_string_append(out, "\n\n(");
    if (!turn->steps->len)
        g_string_append_printf(out, "Call a tool first, with the message translated into %s. ",
                               notes_language_name(translation_shop_language(turn), name));
    g_string_append_printf(out, "Write your answer in %s.)", notes_language_name(foreign, name));
}
