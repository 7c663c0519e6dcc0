#include "jobs/mail.h"

#include <string.h>

#include "base/address.h"
#include "base/mime.h"

static GMimeObject *text_part(const Settings *settings, json_object *delivery)
{
    const char *link = json_get_text(delivery, "link");
    g_autofree char *site = address_site_url(settings);
    g_autofree char *text =
        g_strconcat(json_get_text(delivery, "body"), "\n", link ? site : NULL, link, "\n", NULL);
    GMimeTextPart *part = g_mime_text_part_new_with_subtype("plain");

    g_mime_text_part_set_text(part, text);
    g_mime_object_encode(GMIME_OBJECT(part), GMIME_ENCODING_CONSTRAINT_7BIT);
    return GMIME_OBJECT(part);
}

/*
 * Every mail of a ticket carries the thread's key in its Message-ID and refers to the same root,
 * so mail programs group them, and a reply to any of them names its ticket.
 */
static void set_thread(GMimeMessage *message, json_object *delivery, const char *domain)
{
    const char *key = json_get_text(delivery, "key"), *thread = json_get_text(delivery, "thread");
    const char *received = json_get_text(delivery, "in_reply_to");
    g_autofree char *id = g_strdup_printf("%.8s.%s@%s", key, thread ? thread : key, domain);

    g_mime_message_set_message_id(message, id);
    if (!thread)
        return;

    g_autofree char *root = g_strdup_printf("<%s@%s>", thread, domain);
    g_autofree char *parent = received ? g_strdup_printf("<%s>", received) : NULL;
    g_autofree char *references = g_strjoin(" ", root, parent, NULL);
    g_mime_object_set_header(GMIME_OBJECT(message), "In-Reply-To", parent ? parent : root, NULL);
    g_mime_object_set_header(GMIME_OBJECT(message), "References", references, NULL);
}

static char *compose(const Settings *settings, json_object *delivery, const char *from)
{
    const char *at = strrchr(from, '@');
    g_autoptr(GMimeMessage) message = g_mime_message_new(TRUE);
    g_autoptr(GMimeObject) body = text_part(settings, delivery);
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(json_get_int(delivery, "created_at"));
    g_autofree char *shop = g_strdelimit(g_strdup(json_get_text(delivery, "shop")), "\r\n", ' ');

    g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_FROM, shop, from);
    g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_TO, NULL,
                               json_get_text(delivery, "recipient"));
    g_mime_message_set_subject(message, json_get_text(delivery, "subject"), "UTF-8");
    g_mime_message_set_date(message, date);
    set_thread(message, delivery, at ? at + 1 : "localhost");
    /* Asks auto-responders to keep quiet, and lets mail-in know a mail of ours that comes back. */
    g_mime_object_set_header(GMIME_OBJECT(message), "Auto-Submitted", "auto-generated", NULL);
    g_mime_object_set_header(GMIME_OBJECT(message), "X-Auto-Response-Suppress", "All", NULL);
    g_mime_message_set_mime_part(message, body);

    GMimeFormatOptions *format = g_mime_format_options_new();
    g_mime_format_options_set_newline_format(format, GMIME_NEWLINE_FORMAT_DOS);
    char *text = g_mime_object_to_string(GMIME_OBJECT(message), format);
    g_mime_format_options_free(format);
    return text;
}

void mail_send(Courier *courier, const Settings *settings, json_object *delivery)
{
    g_mime_init();

    /* MAIL_FROM may be "Name <address>". The name shown is always the shop's. */
    const char *open = strrchr(settings->mail_from, '<');
    const char *start = open ? open + 1 : settings->mail_from;
    g_autofree char *from = g_strndup(start, strcspn(start, ">"));
    g_autofree char *message = compose(settings, delivery, from);

    courier_mail(courier, json_get_text(delivery, "id"), settings->smtp_url, from,
                 json_get_text(delivery, "recipient"), message);
}
