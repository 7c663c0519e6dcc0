/* Shopify's and WooCommerce's order webhooks. Each delivery is an import of one order. */
#include <string.h>

#include "shop/load.h"
#include "shop/spool.h"
#include "base/secret.h"
#include "intake/import/platform.h"
#include "server/route.h"

struct platform {
    const char *name;
    const char *setting;
    const char *signature_header;
    const char *topic_header;
    const char *order_topics; /* the prefix of the topics whose body is an order */
};

static const struct platform shopify = {
    "shopify", "SHOPIFY_WEBHOOK_SECRET", "X-Shopify-Hmac-SHA256", "X-Shopify-Topic", "orders/",
};
static const struct platform woocommerce = {
    "woocommerce", "WOOCOMMERCE_WEBHOOK_SECRET", "X-WC-Webhook-Signature", "X-WC-Webhook-Topic",
    "order.",
};

static bool is_signed(const struct request *req, const struct platform *platform,
                      const char *secret)
{
    size_t size;
    const char *body = g_bytes_get_data(req->body, &size);
    guchar signature[SIGNATURE_SIZE];

    secret_sign(secret, body ?: "", size, signature);
    g_autofree char *expected = g_base64_encode(signature, sizeof signature);
    return secret_equal(expected, request_header(req, platform->signature_header));
}

static bool load_order(struct request *req, const struct platform *platform, GError **error)
{
    size_t size;
    const char *body = g_bytes_get_data(req->body, &size);
    g_autoptr(Spool) file = spool_new(error);
    g_autoptr(json_object) report = json_object_new_object();
    const struct load load = {
        .kind = import_kind_find("orders", NULL),
        .begin = "select intake.begin_webhook($1)",
        .begin_args = DB_ARGS(platform->name),
    };

    return file && spool_write(file, body, size, error) &&
           load_file(req->db, &load, fileno(file), report, error);
}

/* Whatever is not a placed order is acknowledged, or the platform would give up on us. */
static const char *take_delivery(struct request *req, const struct platform *platform,
                                 GError **error)
{
    size_t size;
    const char *body = g_bytes_get_data(req->body, &size);
    const char *topic = request_header(req, platform->topic_header) ?: platform->order_topics;
    g_autoptr(json_object) entry = json_parse(body ?: "", size, error);

    if (!entry)
        return NULL;

    g_autoptr(json_object) order = platform_order(json_get(entry, "order") ?: entry);
    if (g_str_has_prefix(topic, platform->order_topics) && json_get(order, "number"))
        return load_order(req, platform, error) ? "ok" : NULL;
    return db_run(req->db, "select intake.hear($1, 'A delivery that was not a placed order')",
                  DB_ARGS(platform->name), error)
               ? "ignored"
               : NULL;
}

static json_object *receive(struct request *req, const struct platform *platform,
                            const char *secret, GError **error)
{
    const char *status = NULL;

    if (!secret)
        return fail(error, ERROR_NOT_FOUND, "This webhook is off. Set %s to turn it on.",
                    platform->setting);
    if (is_signed(req, platform, secret))
        status = take_delivery(req, platform, error);
    else
        g_set_error(error, SHOPDESK_ERROR, ERROR_UNAUTHENTICATED,
                    "The signature does not match %s.", platform->setting);

    if (!status && error_is_refusal(*error))
        db_run(req->db, "select intake.note_refusal($1, $2)",
               DB_ARGS(platform->name, (*error)->message), NULL);
    return status ? json_texts("status", status, NULL) : NULL;
}

static json_object *receive_shopify(struct request *req, GError **error)
{
    return receive(req, &shopify, req->settings->shopify_webhook_secret, error);
}

/* WooCommerce tests a new webhook with an unsigned "webhook_id=N", and wants exactly 200. */
static json_object *receive_woocommerce(struct request *req, GError **error)
{
    const char *secret = req->settings->woocommerce_webhook_secret;
    size_t size;
    const char *body = g_bytes_get_data(req->body, &size);

    if (secret && size > 11 && size < 32 && memcmp(body, "webhook_id=", 11) == 0)
        return json_texts("status", "ok", NULL);
    return receive(req, &woocommerce, secret, error);
}

static json_object *list_sources(struct request *req, GError **error)
{
    json_object *reply =
        db_call(req->db, "select staff.import_sources($1)", DB_ARGS(req->session), error);

    JSON_FOREACH (source, json_get(reply, "sources")) {
        const char *name = json_get_text(source, "name");
        bool is_off =
            (g_str_equal(name, shopify.name) && !req->settings->shopify_webhook_secret) ||
            (g_str_equal(name, woocommerce.name) && !req->settings->woocommerce_webhook_secret);
        json_set_bool(source, "is_on", !is_off);
    }
    return reply;
}

const struct route platform_routes[] = {
    {"POST", "/api/webhooks/shopify", ACCESS_PUBLIC, receive_shopify, .body = BODY_RAW,
     .max_body = 2 * MIB},
    {"POST", "/api/webhooks/woocommerce", ACCESS_PUBLIC, receive_woocommerce, .body = BODY_RAW,
     .max_body = 2 * MIB},
    {"GET", "/api/staff/sources", ACCESS_STAFF, list_sources},
    {0},
};
