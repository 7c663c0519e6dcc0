#include "intake/mail/letter.h"

#include <string.h>

#include "base/text.h"
#include "intake/mail/contents.h"
#include "intake/mail/headers.h"
#include "intake/mail/limits.h"
#include "intake/mail/origin.h"

#define LONGEST_ID 400
#define BOUNCE_BYTES 65536

/* An id goes back out in a header, so only printable ASCII will do. */
static bool is_usable_id(const char *id)
{
    return id && strlen(id) <= LONGEST_ID && g_str_is_ascii(id) &&
           text_matches(id, "^[!-;=?-~]+\\z");
}

static void add_references(json_object *ids, GMimeMessage *message, const char *header)
{
    g_autofree char *text = header_text(message, header);
    GMimeReferences *references = text ? g_mime_references_parse(NULL, text) : NULL;
    if (!references)
        return;

    for (int i = 0; i < g_mime_references_length(references); i++) {
        const char *id = g_mime_references_get_message_id(references, i);
        if (is_usable_id(id))
            json_object_array_add(ids, json_object_new_string(id));
    }
    g_mime_references_free(references);
}

/* A failure report of RFC 3464 quotes the headers of the mail that it is about. */
static json_object *read_bounce(GBytes *raw)
{
    g_autofree char *text =
        g_utf8_make_valid(g_bytes_get_data(raw, NULL), MIN(g_bytes_get_size(raw), BOUNCE_BYTES));
    g_autofree char *id =
        text_find(text, "(?ms)^Action:\\h*failed.*?^Message-ID:\\s*<([!-;=?-~]+)>");
    if (!id)
        return NULL;

    g_autofree char *cause =
        text_find(text, "(?m)^Diagnostic-Code:[^;\\n]*;\\s*(.{1,300}(?:\\R\\h.{1,300})?)");
    return json_texts("id", id, "cause", cause ? cause : "no reason given", NULL);
}

static void add_identity(json_object *letter, GMimeMessage *message, GBytes *raw)
{
    const char *id = g_mime_message_get_message_id(message);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, raw);
    g_autofree char *stand_in = g_strconcat(checksum, "@unnamed.invalid", NULL);
    GDateTime *date = g_mime_message_get_date(message);

    json_set_text(letter, "id", is_usable_id(id) ? id : stand_in);
    json_set(letter, "written_at", date ? json_object_new_int64(g_date_time_to_unix(date)) : NULL);
    json_set(letter, "references", json_object_new_array());
    add_references(json_get(letter, "references"), message, "In-Reply-To");
    add_references(json_get(letter, "references"), message, "References");
}

json_object *letter_read(GBytes *raw, const char *own_address, GError **error)
{
    g_autoptr(GMimeMessage) message = limits_parse(raw, error);
    if (!message)
        return NULL;

    g_autoptr(json_object) letter = json_object_new_object();
    bool had_card = contents_read(letter, message);
    origin_read(letter, message, own_address);
    if (!json_get(letter, "from") && !json_get(letter, "automatic"))
        return fail(error, ERROR_INVALID, "The mail has no sender's address.");

    g_autoptr(GBytes) original = had_card ? mime_write(message) : g_bytes_ref(raw);
    g_autofree char *base64 = mime_base64(original);
    json_set_text(letter, "original", base64);
    json_set(letter, "bounce", json_get(letter, "automatic") ? read_bounce(raw) : NULL);
    add_identity(letter, message, raw);
    return g_steal_pointer(&letter);
}
