/* Gathers a conversation's sources. A model's own words, even echoed by a tool, are not one. */
#include "agent/facts/evidence.h"

#include <string.h>

#include "agent/facts/match.h"
#include "agent/search/finding.h"
#include "agent/tool.h"
#include "agent/translation.h"

struct source {
    const char *text;
    const Step *step; /* if it is a tool's output */
    bool by_customer;
    bool is_general; /* it is about the shop, and so tells of no deed in this conversation */
    Scan *scan;      /* NULL until it is needed */
    bool gives_address;
};

struct evidence {
    GArray *sources;
    struct locale locale;
    const Turn *turn;
    guint question; /* the source that is the customer's message */

    /* Each is worked out when first needed. */
    Stances *known, *asked;
    enum footing footing;
    bool has_footing, is_translated;
};

static void add_source(Evidence *evidence, struct source source)
{
    if (source.text)
        g_array_append_val(evidence->sources, source);
}

static void add_steps(Evidence *evidence, const GPtrArray *steps)
{
    for (guint i = steps ? steps->len : 0; i-- > 0;) {
        const Step *step = steps->pdata[i];

        add_source(evidence, (struct source){step->output, step,
                                             .is_general = json_get(step->result, "confident") ||
                                                           json_get(step->result, "products")});
    }
}

static void clear_source(struct source *source)
{
    g_clear_pointer(&source->scan, scan_free);
}

Evidence *evidence_new(const Turn *turn)
{
    Evidence *evidence = g_new0(Evidence, 1);
    json_object *shop = json_get(turn->context, "shop");

    evidence->locale =
        (struct locale){json_get_text(shop, "currency"), json_get_text(shop, "time_zone")};
    evidence->sources = g_array_new(false, false, sizeof(struct source));
    g_array_set_clear_func(evidence->sources, (GDestroyNotify)clear_source);

    evidence->turn = turn;
    add_steps(evidence, turn->steps);
    evidence->question = evidence->sources->len;
    add_source(evidence, (struct source){turn->message ?: "", .by_customer = true});
    for (guint i = turn->history ? turn->history->len : 0; i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        if (g_str_equal(message->role, "assistant"))
            add_steps(evidence, message->steps);
        else
            add_source(evidence, (struct source){message->content, .by_customer = g_str_equal(
                                                                       message->role, "user")});
    }
    add_source(evidence, (struct source){json_get_text(shop, "name")});
    add_source(evidence, (struct source){json_get_text(shop, "house_rules"), .is_general = true});
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    g_array_unref(evidence->sources);
    g_clear_pointer(&evidence->known, g_hash_table_unref);
    g_clear_pointer(&evidence->asked, g_hash_table_unref);
    g_free(evidence);
}

/* Echoes */

static void append_values(GString *out, json_object *value)
{
    if (json_object_is_type(value, json_type_array)) {
        JSON_FOREACH (item, value)
            append_values(out, item);
    } else if (json_object_is_type(value, json_type_object)) {
        json_object_object_foreach (value, key, member) {
            (void)key;
            append_values(out, member);
        }
    } else if (value) {
        g_string_append_printf(out, "%s\n", json_object_get_string(value));
    }
}

/* Whether a member of the result hands an argument back: under its name, or under another. */
static bool is_echo(const Step *step, const char *name, json_object *member)
{
    if (!json_object_is_type(member, json_type_string))
        return false;
    json_object_object_foreach (step->input, key, argument) {
        if (g_str_equal(key, name) || (argument && strcasestr(json_object_get_string(member),
                                                              json_object_get_string(argument))))
            return true;
    }
    return g_str_equal(name, "error");
}

static Scan *scan_shop_data(const Step *step)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (json_object_is_type(step->result, json_type_object)) {
        json_object_object_foreach (step->result, name, member) {
            if (!is_echo(step, name, member))
                append_values(text, member);
        }
    }
    return scan_text(text->str);
}

static bool holds(const Scan *scan, const struct fact *fact)
{
    SCAN_FOREACH (other, scan) {
        if (match_loosely(fact, other))
            return true;
    }
    return false;
}

/* A fact that the model put into the call counts only if the shop's own data has it too. */
static void drop_echoes(Scan *output, const Step *step)
{
    g_autoptr(GString) arguments = g_string_new(NULL);

    append_values(arguments, step->input);

    g_autoptr(Scan) input = scan_text(arguments->str);
    g_autoptr(Scan) data = NULL;

    for (guint i = output->facts->len; i-- > 0;) {
        const struct fact *fact = &g_array_index(output->facts, struct fact, i);

        if (!holds(input, fact))
            continue;
        data = data ?: scan_shop_data(step);
        if (!holds(data, fact))
            g_array_remove_index_fast(output->facts, i);
    }
}

/* Reading a source */

static bool mentions(const Scan *scan, const char *words)
{
    for (guint i = 0; i < scan->tokens->list->len; i++) {
        if (token_is(token_at(scan->tokens, i), words))
            return true;
    }
    return false;
}

static const struct source *read_source(Evidence *evidence, guint index)
{
    struct source *source = &g_array_index(evidence->sources, struct source, index);

    if (source->scan)
        return source;
    source->scan = scan_text(source->text);
    if (source->step)
        drop_echoes(source->scan, source->step);
    source->gives_address = source->by_customer && mentions(source->scan, WORDS("${address}"));
    return source;
}

/* Deeds */

static enum deed deeds_of_step(const Turn *turn, const Step *step)
{
    const struct tool *tool = tool_find(turn->tools, step->tool);
    const char *status = json_get_text(step->result, "status");

    if (tool && tool->traits & TOOL_HANDS_OVER && !json_get(step->result, "error"))
        return DEED_ESCALATION;
    if (json_length(json_get(step->result, "requests")) || !g_strcmp0(status, "returned") ||
        (json_get_bool(step->result, "agreed") && !json_get(step->result, "refusal")))
        return DEED_REQUEST | (g_strcmp0(status, "cancelled") ? 0 : DEED_CANCELLED);
    if (!g_strcmp0(status, "cancelled"))
        return DEED_CANCELLED;
    return g_strcmp0(status, "refunded") ? 0 : DEED_REFUNDED;
}

/* A reference proves that a ticket exists, unless it is only an example in the FAQ. */
static enum deed deeds_of(const Turn *turn, const struct source *source)
{
    enum deed deeds = 0;

    if (source->by_customer || source->is_general)
        return 0;
    SCAN_FOREACH (fact, source->scan) {
        if (fact->kind == FACT_REFERENCE && g_str_has_prefix(fact->key, "tkt"))
            deeds |= DEED_TICKET;
        if (fact->kind == FACT_REFERENCE && g_str_has_prefix(fact->key, "esc"))
            deeds |= DEED_ESCALATION;
    }
    if (source->step)
        return deeds | deeds_of_step(turn, source->step);
    return deeds | (mentions(source->scan, "cancelled canceled") ? DEED_CANCELLED : 0) |
           (mentions(source->scan, "refunded") ? DEED_REFUNDED : 0);
}

static bool was_done(Evidence *evidence, enum deed deed)
{
    for (guint i = 0; i < evidence->sources->len; i++) {
        if (deed & deeds_of(evidence->turn, read_source(evidence, i)))
            return true;
    }
    return false;
}

/* Support */

/* Where a source counts the same noun, the count must match: "40 in stock" is not "40 ports". */
static bool settle_count(Evidence *evidence, const struct fact *said, bool *supported)
{
    bool counted = false;

    for (guint i = 0; i < evidence->sources->len && !*supported; i++) {
        const struct source *source = read_source(evidence, i);

        SCAN_FOREACH (known, source->scan) {
            if (!source->by_customer && !known->casual && !known->in_name &&
                match_noun(said, known)) {
                counted = true;
                *supported |= said->value == known->value;
            }
        }
    }
    return counted;
}

bool evidence_supports(Evidence *evidence, const struct fact *fact)
{
    bool supported = false;

    if (fact->kind == FACT_CLAIM)
        return was_done(evidence, fact->deed);
    if (fact->kind == FACT_NUMBER && fact->unit && !fact->in_name &&
        settle_count(evidence, fact, &supported))
        return supported;
    if (fact->casual || fact->kind == FACT_AVAILABILITY)
        return true;

    for (guint i = 0; i < evidence->sources->len; i++) {
        const struct source *source = read_source(evidence, i);

        SCAN_FOREACH (known, source->scan) {
            if (source->by_customer ? match_customer_fact(fact, known, source->gives_address)
                                    : match_shop_fact(fact, known, evidence->locale))
                return true;
        }
    }
    return false;
}

bool evidence_was_typed(Evidence *evidence, const struct fact *fact)
{
    if (fact->kind != FACT_MONEY && fact->kind != FACT_QUANTITY)
        return false;
    for (guint i = 0; i < evidence->sources->len; i++) {
        const struct source *source = read_source(evidence, i);

        SCAN_FOREACH (typed, source->scan) {
            if (source->by_customer && typed->kind != FACT_PERCENT && match_loosely(fact, typed))
                return true;
        }
    }
    return false;
}

/* Words */

struct stretch evidence_question(Evidence *evidence)
{
    return stretch_of(read_source(evidence, evidence->question)->scan->tokens);
}

static bool asks_nothing(struct stretch message)
{
    STRETCH_FOREACH (at, message) {
        if (token_has_subject(token_at(message.tokens, at)))
            return false;
    }
    return true;
}

static enum footing find_footing(Evidence *evidence)
{
    const Turn *turn = evidence->turn;
    bool has_found = false, has_missed = false;

    if (!turn->steps->len && asks_nothing(evidence_question(evidence)))
        return FOOTING_SMALL_TALK;
    for (guint i = 0; i < turn->steps->len; i++) {
        const Step *step = turn->steps->pdata[i];
        const struct tool *tool = tool_find(turn->tools, step->tool);

        has_missed |= finding_is_empty(step->result);
        has_found |= tool->traits & TOOL_LOOKS_UP && !finding_is_empty(step->result) &&
                     !json_get(step->result, "error");
    }
    return !has_found ? FOOTING_NONE : has_missed ? FOOTING_PART : FOOTING_FULL;
}

enum footing evidence_footing(Evidence *evidence)
{
    if (!evidence->has_footing) {
        evidence->footing = find_footing(evidence);
        evidence->is_translated = translation_needed(evidence->turn) != NULL;
        evidence->has_footing = true;
    }
    return evidence->footing;
}

bool evidence_is_translated(Evidence *evidence)
{
    evidence_footing(evidence);
    return evidence->is_translated;
}

/* A category is evidence too: a mouse's description may never use the word "mouse". */
static void add_categories(Stances *stances, const Step *step)
{
    JSON_FOREACH (product, step ? json_get(step->result, "products") : NULL) {
        g_autoptr(Scan) category = scan_text(json_get_text(product, "category") ?: "");

        stances_add(stances, stretch_of(category->tokens));
    }
}

enum stance evidence_stance(Evidence *evidence, const char *word)
{
    if (!evidence->known) {
        evidence->known = stances_new();
        for (guint i = 0; i < evidence->sources->len; i++) {
            const struct source *source = read_source(evidence, i);

            /* A search that found nothing may quote the question. */
            if (!source->by_customer && !(source->step && finding_is_empty(source->step->result)))
                stances_add(evidence->known, stretch_of(source->scan->tokens));
            add_categories(evidence->known, source->step);
        }
    }
    return stances_on(evidence->known, word);
}

bool evidence_was_asked(Evidence *evidence, const char *word)
{
    if (!evidence->asked) {
        evidence->asked = stances_new();
        stances_add(evidence->asked, evidence_question(evidence));
    }
    return stances_on(evidence->asked, word) != STANCE_NONE;
}
