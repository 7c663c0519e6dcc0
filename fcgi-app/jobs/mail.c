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

static GMimeObject *file_part(Db *db, json_object *file, GError **error)
{
    g_autoptr(GBytes) bytes =
        db_bytes(db, "select jobs.get_reply_file($1)", DB_ARGS(json_get_text(file, "id")), error);
    if (!bytes)
        return NULL;

    g_auto(GStrv) type = g_strsplit(json_get_text(file, "type"), "/", 2);
    GMimePart *part = g_mime_part_new_with_type(type[0], type[1]);
    g_autoptr(GMimeStream) stream =
        g_mime_stream_mem_new_with_buffer(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    GMimeDataWrapper *content =
        g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);

    g_mime_part_set_content(part, content);
    g_object_unref(content);
    g_mime_part_set_filename(part, json_get_text(file, "name"));
    g_mime_part_set_content_encoding(part, GMIME_CONTENT_ENCODING_BASE64);
    return GMIME_OBJECT(part);
}

static GMimeObject *body_of(const Settings *settings, Db *db, json_object *delivery, GError **error)
{
    g_autoptr(GMimeObject) text = text_part(settings, delivery);
    if (json_length(json_get(delivery, "files")) == 0)
        return g_steal_pointer(&text);

    g_autoptr(GMimeObject) mixed = GMIME_OBJECT(g_mime_multipart_new());
    g_mime_multipart_add(GMIME_MULTIPART(mixed), text);
    JSON_FOREACH (file, json_get(delivery, "files")) {
        g_autoptr(GMimeObject) part = file_part(db, file, error);
        if (!part)
            return NULL;
        g_mime_multipart_add(GMIME_MULTIPART(mixed), part);
    }
    return g_steal_pointer(&mixed);
}

/* The customer and each address in copy get a mail of their own, all under the same headers. */
static void set_addresses(GMimeMessage *message, json_object *delivery, const char *from)
{
    g_autofree char *shop = g_strdelimit(g_strdup(json_get_text(delivery, "shop")), "\r\n", ' ');

    g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_FROM, shop, from);
    g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_TO, NULL,
                               json_get_text(delivery, "to")
                                   ?: json_get_text(delivery, "recipient"));
    JSON_FOREACH (copy, json_get(delivery, "cc"))
        g_mime_message_add_mailbox(message, GMIME_ADDRESS_TYPE_CC, NULL,
                                   json_object_get_string(copy));
}

bool mail_send(Courier *courier, const MailAccount *account, Db *db, json_object *delivery,
               GError **error)
{
    g_autoptr(GMimeObject) body = body_of(account->settings, db, delivery, error);
    if (!body)
        return false;

    const char *at = strrchr(account->address, '@');
    g_autoptr(GMimeMessage) message = g_mime_message_new(TRUE);
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(json_get_int(delivery, "created_at"));

    set_addresses(message, delivery, account->address);
    g_mime_message_set_subject(message, json_get_text(delivery, "subject"), "UTF-8");
    g_mime_message_set_date(message, date);
    set_thread(message, delivery, at ? at + 1 : "localhost");
    /* Asks auto-responders to keep quiet, and marks a mail of ours that comes back. */
    g_mime_object_set_header(GMIME_OBJECT(message), "Auto-Submitted", "auto-generated", NULL);
    g_mime_object_set_header(GMIME_OBJECT(message), "X-Auto-Response-Suppress", "All", NULL);
    g_mime_message_set_mime_part(message, body);

    g_autoptr(GBytes) bytes = mime_write(message);
    courier_mail(courier, json_get_text(delivery, "id"), &account->smtp, account->address,
                 json_get_text(delivery, "recipient"), bytes);
    return true;
}
