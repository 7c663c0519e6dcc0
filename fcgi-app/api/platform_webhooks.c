/* Shopify's and WooCommerce's webhooks, which are stored and answered without waiting for a lock.
 */
#include <string.h>

#include "base/secret.h"
#include "base/text.h"
#include "server/route.h"
#include "shop/platform/platform.h"
#include "shop/platform/records.h"

struct delivery {
    const struct connector *connector;
    const char *setting, *set_secret;
    const char *own_secret; /* of the webhooks that the connection registered */
    bool is_connected;
};

static bool is_signed(const struct request *req, const struct delivery *delivery,
                      const char *secret)
{
    size_t size;
    const char *body = g_bytes_get_data(req->body, &size);
    guchar signature[SIGNATURE_SIZE];

    if (!secret)
        return false;
    secret_sign(secret, body ?: "", size, signature);
    g_autofree char *expected = g_base64_encode(signature, sizeof signature);
    return secret_equal(expected, request_header(req, delivery->connector->signature_header));
}

/* Applied at once unless an import is in the way; then the jobs process does it. */
static const char *keep(struct request *req, const char *platform, const char *resource,
                        bool is_deletion, json_object *record, GError **error)
{
    g_autoptr(json_object) id =
        db_call(req->db, "select intake.keep_delivery($1, $2, $3, $4)",
                DB_ARGS(platform, resource, DB_FLAG(is_deletion), json_dump(record)), error);
    g_autoptr(GError) failure = NULL;
    bool was_news = true;

    if (!id)
        return NULL;
    if (!records_apply_delivery(req->db, json_object_get_string(id), &was_news, &failure) &&
        error_is_refusal(failure)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return was_news ? "ok" : "ignored";
}

/* Whatever is of no use is acknowledged, or the platform would give up on us. */
static const char *take(struct request *req, const struct delivery *delivery, GError **error)
{
    size_t size;
    const char *text = g_bytes_get_data(req->body, &size), *name = delivery->connector->name;
    const char *topic = request_header(req, delivery->connector->topic_header) ?: "orders/";
    g_autoptr(json_object) body = json_parse(text ?: "", size, error);
    if (!body)
        return NULL;

    const char *resource = text_matches(topic, "^orders?[./]")     ? "orders"
                           : text_matches(topic, "^products?[./]") ? "products"
                                                                   : NULL;
    g_autoptr(json_object) record = resource ? records_of_delivery(resource, body) : NULL;
    bool is_deletion = text_matches(topic, "[./]deleted?$") && json_get_int(record, "id");

    if (delivery->is_connected)
        return db_run(req->db, "select intake.take_hint($1, $2, $3)",
                      DB_ARGS(name, resource ?: "orders",
                              DB_INT(json_get_int(record, "id") ?: json_get_int(body, "order_id"))),
                      error)
                   ? "ok"
                   : NULL;
    if (is_deletion || json_get(record, "rows"))
        return keep(req, name, resource, is_deletion, record, error);
    return db_run(req->db, "select intake.note_delivery($1, 'A delivery that changed nothing')",
                  DB_ARGS(name), error)
               ? "ignored"
               : NULL;
}

/* WooCommerce tests a new webhook with an unsigned "webhook_id=N", and wants exactly 200. */
static bool is_ping(const struct request *req, const struct delivery *delivery)
{
    size_t size;
    const char *body = g_bytes_get_data(req->body, &size);

    return delivery->connector == &connector_woocommerce && size > 11 && size < 32 &&
           memcmp(body, "webhook_id=", 11) == 0;
}

static json_object *receive(struct request *req, struct delivery delivery, GError **error)
{
    g_autoptr(json_object) state = db_call(req->db, "select intake.platform()", DB_NO_ARGS, error);
    const char *status = NULL;
    if (!state)
        return NULL;

    delivery.is_connected = platform_connector(json_get_text(state, "name")) == delivery.connector;
    if (delivery.is_connected)
        delivery.own_secret = json_get_text(state, "webhook_secret");
    if (!delivery.set_secret && !delivery.own_secret)
        return fail(error, ERROR_NOT_FOUND, "This webhook is off. Set %s to turn it on.",
                    delivery.setting);

    if (is_ping(req, &delivery))
        status = "ok";
    else if (is_signed(req, &delivery, delivery.set_secret) ||
             is_signed(req, &delivery, delivery.own_secret))
        status = take(req, &delivery, error);
    else
        g_set_error(error, SHOPDESK_ERROR, ERROR_UNAUTHENTICATED,
                    "The signature does not match %s.", delivery.setting);

    if (!status && error_is_refusal(*error))
        db_run(req->db, "select intake.note_refusal($1, $2)",
               DB_ARGS(delivery.connector->name, (*error)->message), NULL);
    return status ? json_texts("status", status, NULL) : NULL;
}

static json_object *receive_shopify(struct request *req, GError **error)
{
    return receive(req,
                   (struct delivery){&connector_shopify, "SHOPIFY_WEBHOOK_SECRET",
                                     req->settings->shopify_webhook_secret},
                   error);
}

static json_object *receive_woocommerce(struct request *req, GError **error)
{
    return receive(req,
                   (struct delivery){&connector_woocommerce, "WOOCOMMERCE_WEBHOOK_SECRET",
                                     req->settings->woocommerce_webhook_secret},
                   error);
}

static json_object *list_sources(struct request *req, GError **error)
{
    json_object *reply =
        db_call(req->db, "select staff.import_sources($1)", DB_ARGS(req->session), error);

    JSON_FOREACH (source, json_get(reply, "sources")) {
        const struct connector *connector = platform_connector(json_get_text(source, "name"));
        const char *secret = connector == &connector_shopify
                                 ? req->settings->shopify_webhook_secret
                                 : req->settings->woocommerce_webhook_secret;

        json_set_bool(source, "is_on", !connector || secret);
    }
    return reply;
}

const struct route platform_webhook_routes[] = {
    {"POST", "/api/webhooks/shopify", ACCESS_PUBLIC, receive_shopify, .body = BODY_RAW,
     .max_body = 2 * MIB},
    {"POST", "/api/webhooks/woocommerce", ACCESS_PUBLIC, receive_woocommerce, .body = BODY_RAW,
     .max_body = 2 * MIB},
    {"GET", "/api/staff/sources", ACCESS_STAFF, list_sources},
    {0},
};
