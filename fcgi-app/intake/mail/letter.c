#include "intake/mail/letter.h"

#include <string.h>

#include "base/cards.h"
#include "base/mime.h"
#include "base/text.h"
#include "intake/import/html.h"
#include "intake/mail/quotes.h"

#define MOST_PHOTOS 10
#define LONGEST_ID 400
#define BOUNCE_BYTES 65536
/* Ample for LETTER_MAX_CHARS, and a bound on the time spent looking for quotes. */
#define MOST_PLAIN_BYTES 100000
#define MOST_HTML_BYTES 200000

struct contents {
    char *plain, *html;
    json_object *photos;
    GString *left_out; /* names the attachments that are not kept */
};

static const char *header(GMimeMessage *message, const char *name)
{
    return g_mime_object_get_header(GMIME_OBJECT(message), name);
}

/* A shop's address is often a Google group, which passes customers' mail on as list mail. */
static bool is_from_list(GMimeMessage *message)
{
    const char *precedence = header(message, "Precedence");

    return (header(message, "List-Id") || (precedence && strcasestr(precedence, "list"))) &&
           !header(message, "X-Original-Sender");
}

/* Bounces, out-of-office notes, lists, and our own mail come back. RFC 3834 and common practice. */
static bool is_automatic(GMimeMessage *message, const char *from)
{
    static const struct {
        const char *name, *pattern;
    } signs[] = {
        {"Auto-Submitted", "^(?!\\s*no\\b)"},
        {"Precedence", "bulk|junk|auto.reply"},
        {"Return-Path", "^\\s*<>"},
        {"X-Autoreply", ""},
        {"X-Autorespond", ""},
        {"Subject",
         "^\\s*(out of (the )?office( auto.?reply)?|auto(matic|mated)?[- ]?(reply|response)|"
         "automatische antwort|abwesenheitsnotiz|réponse automatique|"
         "respuesta automática)\\s*(:|$)"},
    };
    GMimeObject *body = g_mime_message_get_mime_part(message);

    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        const char *value = header(message, signs[i].name);
        g_autofree char *text = value ? g_utf8_make_valid(value, -1) : NULL;
        if (text && text_matches(text, signs[i].pattern))
            return true;
    }
    return is_from_list(message) || (from && text_matches(from, "^(mailer-daemon|postmaster)@")) ||
           (body && g_mime_content_type_is_type(g_mime_object_get_content_type(body), "multipart",
                                                "report"));
}

static char *first_address(InternetAddressList *list)
{
    InternetAddress *address =
        internet_address_list_length(list) > 0 ? internet_address_list_get_address(list, 0) : NULL;
    if (!INTERNET_ADDRESS_IS_MAILBOX(address))
        return NULL;

    g_autofree char *text =
        g_utf8_make_valid(internet_address_mailbox_get_addr(INTERNET_ADDRESS_MAILBOX(address)), -1);
    return text_find_email(text);
}

static void add_attachment(struct contents *contents, GMimePart *part, const char *type)
{
    const char *given = g_mime_part_get_filename(part);
    g_autofree char *name = g_utf8_make_valid(given ? given : "attachment", -1);

    if (!text_matches(type, "^image/(jpeg|png|gif|webp)$") ||
        json_length(contents->photos) == MOST_PHOTOS) {
        g_string_append_printf(contents->left_out, "\n[Attachment not kept: %s]", name);
        return;
    }

    g_autoptr(GBytes) bytes = mime_content(part);
    g_autofree char *base64 =
        g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    json_object_array_add(contents->photos,
                          json_texts("name", name, "type", type, "base64", base64, NULL));
}

static bool has_parameter(GMimeObject *part, const char *name, const char *value)
{
    const char *given = g_mime_object_get_content_type_parameter(part, name);

    return given && g_ascii_strcasecmp(given, value) == 0;
}

static char *read_text(GMimeObject *part, size_t max_bytes)
{
    /* Mail programs write the wider character set under the narrower one's name. */
    if (has_parameter(part, "charset", "iso-8859-1"))
        g_mime_text_part_set_charset(GMIME_TEXT_PART(part), "windows-1252");
    else if (has_parameter(part, "charset", "us-ascii"))
        g_mime_text_part_set_charset(GMIME_TEXT_PART(part), "utf-8");

    g_autofree char *raw = g_mime_text_part_get_text(GMIME_TEXT_PART(part)) ?: g_strdup("");
    g_autofree char *decoded = g_mime_utils_decode_8bit(NULL, raw, strlen(raw));
    char *text = g_utf8_make_valid(decoded, strnlen(decoded, max_bytes));
    if (!has_parameter(part, "format", "flowed"))
        return text;

    /* RFC 3676: a line that ends in a space goes on in the next. Quotes are left as they are. */
    return text_rewrite(text, "^(?!>|-- \\r?$)(.+) \\r?\\n(?=[^>\\r\\n]) ?",
                        has_parameter(part, "delsp", "yes") ? "\\1" : "\\1 ");
}

static void collect(GMimeObject *parent G_GNUC_UNUSED, GMimeObject *part, void *data)
{
    struct contents *contents = data;

    if (GMIME_IS_MESSAGE_PART(part))
        g_string_append(contents->left_out, "\n[Attachment not kept: a mail]");
    if (!GMIME_IS_PART(part))
        return;

    g_autofree char *given =
        g_mime_content_type_get_mime_type(g_mime_object_get_content_type(part));
    g_autofree char *type = g_str_to_ascii(g_utf8_validate(given, -1, NULL) ? given : "", "C");
    char **slot = g_ascii_strcasecmp(type, "text/html") == 0 ? &contents->html : &contents->plain;
    if (!GMIME_IS_TEXT_PART(part) || g_mime_part_is_attachment(GMIME_PART(part))) {
        add_attachment(contents, GMIME_PART(part), type);
        return;
    }

    /* Apple Mail splits the text around each picture. */
    size_t used = *slot ? strlen(*slot) : 0;
    size_t room = slot == &contents->html ? MOST_HTML_BYTES : MOST_PLAIN_BYTES;
    if (used >= room)
        return;
    g_autofree char *earlier = *slot, *text = read_text(part, room - used);
    *slot = earlier ? g_strjoin("\n", earlier, text, NULL) : g_steal_pointer(&text);
}

static char *from_html(const char *html)
{
    /* A line break in markup is a space, and Outlook puts one in every long line. */
    g_autofree char *joined = text_rewrite(
        g_strdup(html), "(?is)<pre\\b.*?(?:</pre>|\\z)(*SKIP)(*FAIL)|\\r?\\n\\s*", " ");
    GString *text = g_string_new(joined);

    html_to_text(text);
    return g_strstrip(text_rewrite(g_string_free(text, false), "^\\h+", ""));
}

static void set_text(json_object *letter, const char *key, const char *text, const char *suffix)
{
    g_autoptr(GString) whole = g_string_append(g_string_new(text), suffix);
    g_string_replace(whole, "\r\n", "\n", 0);

    g_autofree char *masked = g_strstrip(cards_mask(whole->str));
    g_autofree char *cut = text_shorten(masked, LETTER_MAX_CHARS);
    json_set_text(letter, key, cut);
}

static void add_contents(json_object *letter, GMimeMessage *message)
{
    struct contents contents = {.photos = json_object_new_array(), .left_out = g_string_new(NULL)};
    g_mime_message_foreach(message, collect, &contents);

    g_autofree char *plain = contents.plain, *html = contents.html;
    g_autofree char *left_out = g_string_free(contents.left_out, false);
    bool use_html = html && text_is_blank(plain);
    g_autofree char *whole = use_html ? from_html(html) : g_strdup(plain ? plain : "");
    g_autofree char *folded = use_html ? quotes_fold_html(html) : NULL;
    g_autofree char *top = use_html ? from_html(folded) : g_strdup(whole);
    g_autofree char *own = quotes_strip(top);

    set_text(letter, "text", whole, left_out);
    set_text(letter, "new_text", own, left_out);
    json_set(letter, "photos", contents.photos);
}

/* An id goes back out in a header, so only printable ASCII will do. */
static bool is_usable_id(const char *id)
{
    return id && strlen(id) <= LONGEST_ID && g_str_is_ascii(id) &&
           text_matches(id, "^[!-;=?-~]+\\z");
}

static void add_references(json_object *ids, const char *text)
{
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

json_object *letter_read(GBytes *raw, GError **error)
{
    g_autoptr(GMimeParser) parser = mime_parser_new("", raw);
    g_autoptr(GMimeMessage) message = g_mime_parser_construct_message(parser, NULL);
    if (!message)
        return fail(error, ERROR_INVALID, "This is not a mail: it does not begin with headers.");

    /* A shop's contact form sends from its own address, with the customer's as Reply-To. */
    g_autofree char *from = first_address(g_mime_message_get_from(message));
    g_autofree char *reply_to = first_address(g_mime_message_get_reply_to(message));
    bool automatic = is_automatic(message, from);
    if (!from && !reply_to && !automatic)
        return fail(error, ERROR_INVALID, "The mail has no sender's address.");

    const char *id = g_mime_message_get_message_id(message);
    const char *given = g_mime_message_get_subject(message);
    g_autofree char *subject = g_utf8_make_valid(given ? given : "", -1);
    g_autofree char *checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, raw);
    g_autofree char *stand_in = g_strconcat(checksum, "@unnamed.invalid", NULL);
    json_object *letter = json_texts("id", is_usable_id(id) ? id : stand_in, "from",
                                     reply_to ? reply_to : from, NULL);

    json_set_bool(letter, "is_automatic", automatic);
    json_set(letter, "bounce", automatic ? read_bounce(raw) : NULL);
    json_set(letter, "references", json_object_new_array());
    add_references(json_get(letter, "references"), header(message, "In-Reply-To"));
    add_references(json_get(letter, "references"), header(message, "References"));
    set_text(letter, "subject", subject, "");
    add_contents(letter, message);
    return letter;
}
