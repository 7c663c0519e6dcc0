#include "jobs/webhook.h"

#include "base/secret.h"

void webhook_send(Courier *courier, json_object *delivery)
{
    const char *body = json_get_text(delivery, "body");
    /* The time is signed too, so that a receiver can refuse a recording. */
    g_autofree char *now = g_strdup_printf("%" G_GINT64_FORMAT, g_get_real_time() / G_USEC_PER_SEC);
    g_autofree char *signed_text = g_strjoin(".", now, body, NULL);
    g_autofree char *signature = secret_sign_text(json_get_text(delivery, "secret"), signed_text);
    g_autofree char *lines = g_strdup_printf(
        "Content-Type: application/json\nX-Shopdesk-Event: %s\nX-Shopdesk-Delivery: %s\n"
        "X-Shopdesk-Signature: t=%s,v1=%s",
        json_get_text(delivery, "subject"), json_get_text(delivery, "key"), now, signature);
    g_auto(GStrv) headers = g_strsplit(lines, "\n", -1);

    courier_post(courier, json_get_text(delivery, "id"), json_get_text(delivery, "url"),
                 (const char *const *)headers, body);
}
