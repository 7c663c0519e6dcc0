/* Reads a bill's text with the RECEIPT_BACKEND, and matches its rows to the catalogue. */
#include <string.h>

#include "clients/bill_model.h"
#include "intake/bill/answer.h"
#include "tools/stock/agent.h"

struct look_up {
    const struct tool_call *call;
    GError *error;
};

/* The whole description may be a name or an alias, and any word with a digit or dash an SKU. */
static json_object *shortlist(const char *description, void *data)
{
    struct look_up *look_up = data;
    g_auto(GStrv) words = g_strsplit_set(description, " ()[],|", -1);
    g_autoptr(json_object) terms = json_object_new_object();
    json_object *names = json_object_new_array(), *phrases = json_object_new_array();

    json_object_array_add(names, json_object_new_string(description));
    for (char **word = words; *word; word++)
        if (strlen(*word) >= 5 && strpbrk(*word, "0123456789-_"))
            json_object_array_add(names, json_object_new_string(*word));
    json_object_array_add(phrases, json_object_new_string(description));
    json_set(terms, "names", names);
    json_set(terms, "phrases", phrases);

    g_autoptr(json_object) found =
        look_up->error ? NULL : stock_shortlist(look_up->call, terms, &look_up->error);

    return json_object_get(json_get(found, "products"));
}

static json_object *read_bill(const Turn *turn, const struct bill_shop *shop)
{
    const Settings *settings = turn->services->settings;
    const char *backend = settings->receipt_backend, *text = stock_turn_text(turn);
    bool is_scanned = stock_turn_is_scanned(turn);
    g_autoptr(GError) failure = NULL;
    json_object *bill = NULL;

    if (!g_str_equal(backend, "deterministic")) {
        g_autofree char *answer = bill_model_ask(
            turn->services->http, settings, answer_instructions, text, turn->deadline, &failure);

        bill = answer ? answer_parse(answer, text, is_scanned, shop, &failure) : NULL;
    }

    g_autofree char *account =
        failure ? g_strdup_printf("The %s model failed (%s). Fallback to the deterministic parser.",
                                  backend, failure->message)
                : g_strdup_printf("Read by the %s %s.", backend, bill ? "model" : "parser");

    bill = bill ?: bill_parse(text, is_scanned, shop);
    json_set_text(bill, "account", account);
    return bill;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    struct look_up look_up = {call};
    g_autoptr(json_object) bill = read_bill(call->turn, &(struct bill_shop){shortlist, &look_up});
    json_object *rows = json_get(bill, "rows");

    if (look_up.error) {
        g_propagate_error(error, look_up.error);
        return NULL;
    }
    if (json_length(rows) > MAX_BILL_ROWS)
        return fail(error, ERROR_TOO_LARGE, "A bill may have at most %d rows. Enter it in parts.",
                    MAX_BILL_ROWS);
    if (json_length(rows) == 0 && !json_get(bill, "total"))
        json_set_text(bill, "question",
                      "I found no rows and no total there. Is it a bill? A row reads like “USB "
                      "cable 4 x 2.50 = 10.00”, or just “4 x USB cable”.");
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
