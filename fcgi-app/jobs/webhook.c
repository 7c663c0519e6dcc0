#include "jobs/webhook.h"

#include "base/address.h"
#include "base/secret.h"
#include "base/text.h"

/* Within Discord's 2,000 characters and ntfy's 4,096 bytes, even when escaped. */
#define LONGEST_TEXT 500

/* docs/alerts.md tells how to check the signature. */
static void send_signed(Courier *courier, json_object *delivery)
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

/* An alert has its own words. Of any other event, what its payload names. */
static char *in_words(json_object *event)
{
    json_object *data = json_get(event, "data");
    const char *title = json_get_text(data, "title");
    const char *about = json_get_text(data, "order") ?: json_get_text(data, "id");
    const char *text = json_get_text(data, "text")
                           ?: json_get_text(json_get(data, "reply"), "message")
                           ?: json_get_text(data, "issue") ?: json_get_text(data, "reason");
    g_autofree char *name = g_strdelimit(g_strdup(json_get_text(event, "event")), "._", ' ');
    g_autofree char *heading = title ? g_strdup(title) : g_strjoin(": ", name, about, NULL);
    g_autofree char *whole = g_strjoin("\n", heading, text, NULL);

    *whole = g_ascii_toupper(*whole);
    return text_shorten(whole, LONGEST_TEXT);
}

/* A customer's words must not mention anyone, or hide a link behind other words. */
static json_object *for_slack(const char *words, const char *link)
{
    g_autoptr(GString) text = g_string_new(words);

    g_string_replace(text, "&", "&amp;", 0);
    g_string_replace(text, "<", "&lt;", 0);
    g_string_replace(text, ">", "&gt;", 0);
    g_string_append_printf(text, "\n<%s>", link);

    json_object *message = json_texts("text", text->str, NULL);
    json_set_bool(message, "unfurl_links", false);
    return message;
}

static json_object *for_discord(const char *words, const char *link)
{
    g_autoptr(GString) text = g_string_new(NULL);

    text_append_literal(text, words);
    g_string_append_printf(text, "\n<%s>", link);

    json_object *message = json_texts("content", text->str, NULL);
    json_set(message, "allowed_mentions", json_parse("{\"parse\": []}", -1, NULL));
    return message;
}

void webhook_send(Courier *courier, const Settings *settings, json_object *delivery)
{
    const char *format = json_get_text(delivery, "format");
    if (g_str_equal(format, "shopdesk")) {
        send_signed(courier, delivery);
        return;
    }

    const char *id = json_get_text(delivery, "id"), *url = json_get_text(delivery, "url");
    g_autoptr(json_object) event = json_parse(json_get_text(delivery, "body"), -1, NULL);
    g_autofree char *words = in_words(event), *site = address_site_url(settings);
    g_autofree char *link =
        g_strconcat(site, json_get_text(json_get(event, "data"), "link") ?: "/staff", NULL);

    if (g_str_equal(format, "ntfy")) {
        g_autofree char *click = g_strconcat("Click: ", link, NULL);
        const char *const headers[] = {"Content-Type: text/plain; charset=utf-8", click, NULL};
        courier_post(courier, id, url, headers, words);
    } else {
        g_autoptr(json_object) message =
            g_str_equal(format, "slack") ? for_slack(words, link) : for_discord(words, link);
        const char *const headers[] = {"Content-Type: application/json", NULL};
        courier_post(courier, id, url, headers, json_dump(message));
    }
}
