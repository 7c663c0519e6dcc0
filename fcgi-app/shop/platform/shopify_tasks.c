#include "shop/platform/shopify_tasks.h"

#include <math.h>
#include <string.h>

#include "intake/import/platform_entry.h"
#include "shop/platform/shopify_api.h"

#define JOB_POLLS 20
#define JOB_POLL_MS 500

/* The variables {id} of a task's order. */
static json_object *about_order(json_object *task)
{
    json_object *variables = json_object_new_object();

    json_set(variables, "id", shopify_gid("Order", json_get_text(task, "order")));
    return variables;
}

/* Shopify cancels and refunds in a job of its own, and refuses to cancel twice. */
bool shopify_cancel(Platform *platform, json_object *task, GError **error)
{
    json_object *variables = about_order(task);
    json_set_bool(variables, "refund", json_get(task, "amount"));

    g_autoptr(json_object) begun = shopify_call(platform, "Cancel", variables, error);
    if (!begun)
        return false;
    for (int polls = 0; polls < JOB_POLLS && connector_pause(platform, polls ? JOB_POLL_MS : 0);
         polls++) {
        g_autoptr(GError) failure = NULL;

        variables = about_order(task);
        json_set_text(variables, "job", shopify_text(begun, "result.job.id"));
        g_autoptr(json_object) data = shopify_call(platform, "Cancellation", variables, &failure);
        if (!data)
            return fail(error, ERROR_UNAVAILABLE, "%s", failure->message);
        if (json_get_bool(json_get(data, "job"), "done"))
            return shopify_at(data, "order.cancelledAt") ||
                   fail(error, ERROR_UNAVAILABLE, "Shopify's job did not cancel the order.");
    }
    return fail(error, ERROR_UNAVAILABLE, "Shopify has not yet cancelled the order.");
}

/* The address is replaced whole, so whom it is for is sent again. */
bool shopify_readdress(Platform *platform, json_object *task, GError **error)
{
    g_autoptr(json_object) data = shopify_call(platform, "Recipient", about_order(task), error);
    if (!data)
        return false;

    json_object *variables = about_order(task), *address = json_object_new_object();
    COPY(address, shopify_at(data, "order.shippingAddress"), "firstName", "firstName", "lastName",
         "lastName", "company", "company", "phone", "phone");
    json_set_text(address, "address2", "");
    COPY(address, json_get(task, "address"), "address1", "address1", "address2", "address2", "city",
         "city", "provinceCode", "region", "zip", "postcode", "countryCode", "country");
    json_set(variables, "address", address);
    return shopify_mutate(platform, "Readdress", variables, error);
}

/* Shopify would answer a person's "try again" with the first refusal, so each round has a key. */
static json_object *with_key(json_object *task)
{
    g_autofree char *key =
        g_strdup_printf("%s-%s", json_get_text(task, "key"), json_get_text(task, "round"));

    return json_texts("key", key, NULL);
}

/* No currency has more than three decimals. */
static gint64 thousandths(json_object *holder, const char *key)
{
    return llround(json_get_double(holder, key) * 1000);
}

static bool has_failed(json_object *transaction)
{
    return entry_says(transaction, "status", "failure") ||
           entry_says(transaction, "status", "error");
}

/* What has gone back, or is on its way: of one payment or, given NULL, of all. */
static gint64 taken_back(json_object *payment, json_object *transactions)
{
    gint64 sum = 0;

    JSON_FOREACH (each, transactions) {
        if (entry_says(each, "kind", "refund") && !has_failed(each) &&
            (!payment ||
             entry_says(json_get(each, "parentTransaction"), "id", json_get_text(payment, "id"))))
            sum += thousandths(each, "amount");
    }
    return sum;
}

static gint64 left_of(json_object *payment, json_object *transactions)
{
    if (!entry_says(payment, "status", "success") ||
        !(entry_says(payment, "kind", "sale") || entry_says(payment, "kind", "capture")))
        return 0;
    return thousandths(payment, "amount") - taken_back(payment, transactions);
}

/* The money goes back to the payments that it came from, in their order. */
static bool send_refund(Platform *platform, json_object *task, json_object *transactions,
                        GError **error)
{
    g_autofree char *note = g_strdup_printf("Customer service, %s", json_get_text(task, "mark"));
    g_autoptr(json_object) order = shopify_gid("Order", json_get_text(task, "order"));
    g_autoptr(json_object) variables = with_key(task);
    json_object *input = json_texts("orderId", json_object_get_string(order), "note", note,
                                    "currency", json_get_text(task, "currency"), NULL);
    gint64 due = thousandths(task, "amount");

    json_set(variables, "input", input);
    JSON_FOREACH (payment, transactions) {
        gint64 part = MIN(due, left_of(payment, transactions));
        g_autofree char *amount =
            g_strdup_printf("%" G_GINT64_FORMAT ".%03d", part / 1000, (int)(part % 1000));

        if (part <= 0)
            continue;
        entry_append(input, "transactions",
                     json_texts("orderId", json_object_get_string(order), "kind", "REFUND",
                                "parentId", json_get_text(payment, "id"), "gateway",
                                json_get_text(payment, "gateway"), "amount", amount, NULL));
        due -= part;
    }
    if (due || !json_get(input, "transactions"))
        return fail(error, ERROR_UNREADABLE, "The order's payments cannot take this much back.");
    return shopify_mutate(platform, "Refund", g_steal_pointer(&variables), error);
}

enum outcome {
    NOT_SHOWN,
    DECLINED,
    MADE
};

/* Shopify keeps a refund that its gateway has declined, so a task may have several. */
static enum outcome outcome_of(json_object *task, json_object *data)
{
    enum outcome outcome = NOT_SHOWN;

    JSON_FOREACH (refund, shopify_at(data, "order.refunds")) {
        bool is_declined = false;

        if (!strstr(json_get_text(refund, "note") ?: "", json_get_text(task, "mark")))
            continue;
        JSON_FOREACH (transaction, shopify_at(refund, "transactions.nodes"))
            is_declined |= has_failed(transaction);
        outcome = MAX(outcome, is_declined ? DECLINED : MADE);
    }
    return outcome;
}

/* The transactions are asked, since an order's totals may leave out a refund that is pending. */
bool shopify_refund(Platform *platform, json_object *task, GError **error)
{
    g_autoptr(json_object) before = shopify_call(platform, "Payments", about_order(task), error);
    json_object *transactions = shopify_at(before, "order.transactions");

    if (!before || outcome_of(task, before) == MADE)
        return before;
    if (taken_back(NULL, transactions) > thousandths(task, "refunded_before"))
        return fail(error, ERROR_UNREADABLE,
                    "Another refund of this order has been made, or is on its way.");
    if (!send_refund(platform, task, transactions, error))
        return false;

    g_autoptr(json_object) after = shopify_call(platform, "Payments", about_order(task), NULL);
    enum outcome outcome = outcome_of(task, after);

    if (outcome == NOT_SHOWN)
        return fail(error, ERROR_UNAVAILABLE, "Shopify has not yet shown the refund.");
    return outcome == MADE ||
           fail(error, ERROR_UNREADABLE,
                "The payment provider declined the refund, or a part of it. Look in your shop.");
}

/* At the shop's primary location if that stocks the item, and otherwise at the first that does. */
bool shopify_move_stock(Platform *platform, json_object *task, GError **error)
{
    const char *item = json_get_text(task, "holder"), *location = NULL;
    g_autoptr(json_object) data =
        shopify_call(platform, "Shelves", json_texts("id", item, NULL), error);
    if (!data)
        return false;

    JSON_FOREACH (level, shopify_at(data, "inventoryItem.inventoryLevels.nodes")) {
        if (!location ||
            !g_strcmp0(shopify_text(level, "location.id"), shopify_text(data, "location.id")))
            location = shopify_text(level, "location.id");
    }
    if (!location || !json_get_bool(json_get(data, "inventoryItem"), "tracked"))
        return fail(error, ERROR_UNREADABLE, "Shopify no longer counts this stock.");

    json_object *variables = with_key(task);
    json_set_text(variables, "item", item);
    json_set_text(variables, "location", location);
    json_set_int(variables, "delta", json_get_int(task, "quantity"));
    return shopify_mutate(platform, "MoveStock", variables, error);
}
