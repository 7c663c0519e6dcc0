/* Reads a bill's text with the RECEIPT_BACKEND, and matches its rows to the catalogue. */
#include <string.h>

#include "agent/stock/agent.h"
#include "clients/bill_model.h"
#include "intake/bill/bill.h"
#include "intake/stock/catalogue.h"

static json_object *read_bill(const Turn *turn, const char *text)
{
    const Settings *settings = turn->services->settings;
    const char *backend = settings->receipt_backend;
    g_autoptr(GError) failure = NULL;
    json_object *bill = NULL;

    if (!g_str_equal(backend, "deterministic")) {
        g_autofree char *answer = bill_model_ask(turn->services->http, settings, bill_instructions,
                                                 text, turn->deadline, &failure);

        bill = answer ? bill_from_answer(answer, text, &failure) : NULL;
    }

    g_autofree char *account =
        failure ? g_strdup_printf("The %s model failed (%s). Fallback to the deterministic parser.",
                                  backend, failure->message)
                : g_strdup_printf("Read by the %s %s.", backend, bill ? "model" : "parser");

    bill = bill ?: bill_parse(text, turn->attachment != NULL);
    json_set_text(bill, "account", account);
    return bill;
}

/* The whole description may be a name or an alias, and any word with a digit or dash an SKU. */
static json_object *search_terms(const char *description, const char *whole)
{
    g_auto(GStrv) words = g_strsplit_set(description, " ()[],", -1);
    json_object *terms = json_object_new_object();
    json_object *names = json_object_new_array(), *phrases = json_object_new_array();

    json_object_array_add(names, json_object_new_string(description));
    json_object_array_add(names, json_object_new_string(whole));
    for (char **word = words; *word; word++)
        if (strlen(*word) >= 5 && strpbrk(*word, "0123456789-_"))
            json_object_array_add(names, json_object_new_string(*word));
    json_object_array_add(phrases, json_object_new_string(description));
    json_set(terms, "names", names);
    json_set(terms, "phrases", phrases);
    return terms;
}

static bool match_row(const struct tool_call *call, json_object *row, GError **error)
{
    const char *description = json_get_text(row, "description");
    json_object *otherwise = json_get(row, "otherwise");
    const char *whole = json_get_text(otherwise, "description") ?: description;
    g_autoptr(json_object) terms = search_terms(description, whole);
    g_autoptr(json_object) shortlist = stock_shortlist(call, terms, error);

    if (!shortlist)
        return false;

    g_autoptr(GPtrArray) catalogue = catalogue_new(json_get(shortlist, "products"));
    double confidence, whole_confidence = 0;
    const Product *product = catalogue_match(catalogue, description, &confidence);
    const Product *longer =
        whole == description ? NULL : catalogue_match(catalogue, whole, &whole_confidence);

    /* What looked like the quantity is the end of the name. */
    if (longer && whole_confidence > confidence) {
        product = longer;
        confidence = whole_confidence;
        json_object_object_foreach (otherwise, key, value)
            json_set(row, key, json_object_get(value));
    }
    if (product) {
        json_set_int(row, "product_id", json_get_int(product->row, "id"));
        json_set_double(row, "confidence", confidence);
    }
    return true;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    g_autoptr(json_object) bill = read_bill(call->turn, stock_turn_text(call->turn));
    json_object *rows = json_get(bill, "rows");

    if (json_length(rows) > MAX_BILL_ROWS)
        return fail(error, ERROR_TOO_LARGE, "A bill may have at most %d rows. Enter it in parts.",
                    MAX_BILL_ROWS);
    if (json_length(rows) == 0 && !json_get(bill, "total"))
        json_set_text(bill, "question",
                      "I found no rows and no total there. Is it a bill? A row reads like “USB "
                      "cable 4 x 2.50 = 10.00”.");
    JSON_FOREACH (row, rows)
        if (!match_row(call, row, error))
            return NULL;
    return g_steal_pointer(&bill);
}

static void describe(json_object *bill, GString *out)
{
    size_t count = json_length(json_get(bill, "rows")), matched = 0;

    JSON_FOREACH (row, json_get(bill, "rows"))
        matched += json_get(row, "product_id") != NULL;
    g_string_append_printf(out, "%s Found %zu row%s, %zu matched to the catalogue. Total: %s.",
                           json_get_text(bill, "account"), count, count == 1 ? "" : "s", matched,
                           json_get_text(bill, "total") ?: "not stated");
}

const struct tool tool_parse_receipt_text = {
    .name = "parse_receipt_text",
    .about = "Find the supplier, number, date, rows and total in the text of a bill.",
    .agents = AGENT_STOCK,
    .run = run,
    .describe = describe,
};
