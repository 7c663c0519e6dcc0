/* Gathers a conversation's sources. A model's own words, even echoed by a tool, are not one. */
#include "agent/facts/evidence.h"

#include <string.h>

#include "agent/facts/match.h"

struct source {
    const char *text;
    const Step *step; /* if it is a tool's output */
    bool by_customer;
    Scan *scan; /* NULL until it is needed */
    bool gives_address;
};

struct evidence {
    GArray *sources;
    struct locale locale;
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

        add_source(evidence, (struct source){step->output, step});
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

    add_steps(evidence, turn->steps);
    add_source(evidence, (struct source){turn->message, .by_customer = true});
    for (guint i = turn->history ? turn->history->len : 0; i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        if (g_str_equal(message->role, "assistant"))
            add_steps(evidence, message->steps);
        else
            add_source(evidence, (struct source){message->content, .by_customer = g_str_equal(
                                                                       message->role, "user")});
    }
    add_source(evidence, (struct source){json_get_text(shop, "name")});
    return evidence;
}

void evidence_free(Evidence *evidence)
{
    g_array_unref(evidence->sources);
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
    g_autoptr(Scan) data = input->facts->len ? scan_shop_data(step) : NULL;

    for (guint i = data ? output->facts->len : 0; i-- > 0;) {
        const struct fact *fact = &g_array_index(output->facts, struct fact, i);

        if (holds(input, fact) && !holds(data, fact))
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
    source->gives_address =
        source->by_customer && mentions(source->scan, "address street st road rd avenue ave lane "
                                                      "boulevard blvd apartment apt zip postcode");
    return source;
}

/* Deeds */

static enum deed deeds_of_step(const Step *step)
{
    const char *status = json_get_text(step->result, "status");

    if (g_str_equal(step->tool, "escalate_to_human") && !json_get(step->result, "error"))
        return DEED_ESCALATION;
    if (!g_strcmp0(status, "cancelled"))
        return DEED_CANCELLED;
    return g_strcmp0(status, "refunded") ? 0 : DEED_REFUNDED;
}

/* Only a row has a reference, but the FAQ may show what one looks like. */
static enum deed deeds_of(const struct source *source)
{
    enum deed deeds = 0;

    if (source->by_customer || (source->step && g_str_equal(source->step->tool, "search_faq")))
        return 0;
    SCAN_FOREACH (fact, source->scan) {
        if (fact->kind == FACT_REFERENCE && g_str_has_prefix(fact->key, "tkt"))
            deeds |= DEED_TICKET;
        if (fact->kind == FACT_REFERENCE && g_str_has_prefix(fact->key, "esc"))
            deeds |= DEED_ESCALATION;
    }
    if (source->step)
        return deeds | deeds_of_step(source->step);
    return deeds | (mentions(source->scan, "cancelled canceled") ? DEED_CANCELLED : 0) |
           (mentions(source->scan, "refunded") ? DEED_REFUNDED : 0);
}

static bool was_done(Evidence *evidence, enum deed deed)
{
    for (guint i = 0; i < evidence->sources->len; i++) {
        if (deed & deeds_of(read_source(evidence, i)))
            return true;
    }
    return false;
}

/* Support */

/* Where the shop counts the same noun it settles the matter: 40 in stock are not 40 ports. */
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
