#include "intake/mail/contents.h"

#include <string.h>

#include "base/cards.h"
#include "base/text.h"
#include "intake/file_type.h"
#include "intake/mail/headers.h"
#include "intake/mail/quotes.h"
#include "text/html.h"

#define MOST_FILES 20
#define LONGEST_FILE_NAME 100
#define LETTER_MAX_CHARS 20000
/* Ample for LETTER_MAX_CHARS, and a bound on the time spent looking for quotes. */
#define MOST_PLAIN_BYTES 100000
#define MOST_HTML_BYTES 200000

/* Of the mail with all those attached to it. */
struct gathered {
    json_object *files;
    bool had_card;
};

/* Of one mail. Apple Mail splits the text around each picture, and gateways add parts. */
struct contents {
    struct gathered *all;
    GString *plain, *html;
    GString *enclosed; /* the text of attached mails */
};

static char *read_body(GMimeMessage *message, struct gathered *all, char **own_words);

static void add_file(struct contents *contents, GMimePart *part)
{
    const char *given = g_mime_part_get_filename(part);
    g_autofree char *valid = g_utf8_make_valid(given && *given ? given : "attachment", -1);
    g_autofree char *name = text_shorten(valid, LONGEST_FILE_NAME);

    if (json_length(contents->all->files) == MOST_FILES) {
        g_string_append_printf(contents->enclosed, "\n[Only in the original mail: %s]", name);
        return;
    }

    g_autoptr(GBytes) bytes = mime_content(part);
    g_autofree char *base64 = mime_base64(bytes);
    json_object_array_add(contents->all->files, json_texts("name", name, "type", file_type(bytes),
                                                           "base64", base64, NULL));
}

static bool has_parameter(GMimeObject *part, const char *name, const char *value)
{
    const char *given = g_mime_object_get_content_type_parameter(part, name);

    return given && g_ascii_strcasecmp(given, value) == 0;
}

static char *decode(GMimeTextPart *part, size_t max_bytes)
{
    /* Mail programs write the wider character set under the narrower one's name. */
    if (has_parameter(GMIME_OBJECT(part), "charset", "iso-8859-1"))
        g_mime_text_part_set_charset(part, "windows-1252");
    else if (has_parameter(GMIME_OBJECT(part), "charset", "us-ascii"))
        g_mime_text_part_set_charset(part, "utf-8");

    g_autofree char *text = g_mime_text_part_get_text(part) ?: g_strdup("");
    return g_utf8_make_valid(text, strnlen(text, max_bytes));
}

static void add_text(struct contents *contents, GMimeObject *part, bool is_html)
{
    GString *slot = is_html ? contents->html : contents->plain;
    size_t room = is_html ? MOST_HTML_BYTES : MOST_PLAIN_BYTES;
    if (slot->len >= room)
        return;

    g_autofree char *given = decode(GMIME_TEXT_PART(part), room - slot->len);
    g_autofree char *text = cards_mask(given);
    if (!g_str_equal(text, given)) {
        g_autofree char *whole = decode(GMIME_TEXT_PART(part), G_MAXSSIZE);
        g_autofree char *masked = cards_mask(whole);
        g_mime_text_part_set_text(GMIME_TEXT_PART(part), masked);
        contents->all->had_card = true;
    }

    /* RFC 3676: a line that ends in a space goes on in the next. Quotes are left as they are. */
    if (has_parameter(part, "format", "flowed"))
        text = text_rewrite(text, "^(?!>|-- \\r?$)(.+) \\r?\\n(?=[^>\\r\\n]) ?",
                            has_parameter(part, "delsp", "yes") ? "\\1" : "\\1 ");
    g_string_append_printf(slot, slot->len ? "\n%s" : "%s", text);
}

static void add_enclosed(struct contents *contents, GMimeMessage *inner)
{
    if (contents->enclosed->len >= MOST_PLAIN_BYTES)
        return;

    g_autofree char *text = read_body(inner, contents->all, NULL);
    g_autofree char *from = header_text(inner, "From"), *subject = header_text(inner, "Subject");
    g_string_append_printf(contents->enclosed, "\n\n--- Attached mail from %s: %s ---\n%s",
                           from ?: "an unknown sender", subject ?: "no subject", text);
}

static void collect(GMimeObject *parent G_GNUC_UNUSED, GMimeObject *part, void *contents)
{
    if (GMIME_IS_MESSAGE_PART(part) && g_mime_message_part_get_message(GMIME_MESSAGE_PART(part)))
        add_enclosed(contents, g_mime_message_part_get_message(GMIME_MESSAGE_PART(part)));
    if (!GMIME_IS_PART(part))
        return;

    headers_prepare(part);
    GMimeContentType *type = g_mime_object_get_content_type(part);
    bool is_html = g_mime_content_type_is_type(type, "text", "html");
    if (GMIME_IS_TEXT_PART(part) && !g_mime_part_is_attachment(GMIME_PART(part)) &&
        (is_html || g_mime_content_type_is_type(type, "text", "plain")))
        add_text(contents, part, is_html);
    else
        add_file(contents, GMIME_PART(part));
}

static char *from_html(const char *html)
{
    /* The tag tells the reader that this is markup, even if it is only words. */
    GString *text = g_string_append(g_string_new(html), "<br>");

    html_to_linked_text(text);
    return g_strstrip(g_string_free(text, false));
}

/* Whether `plain` has most of the words of `rendered`, as an alternative to it would. */
static bool says_the_same(const char *plain, const char *rendered)
{
    g_auto(GStrv) known = g_str_tokenize_and_fold(plain, NULL, NULL);
    g_auto(GStrv) words = g_str_tokenize_and_fold(rendered, NULL, NULL);
    g_autoptr(GHashTable) set = g_hash_table_new(g_str_hash, g_str_equal);
    size_t shared = 0;

    for (char **word = known; *word; word++)
        g_hash_table_add(set, *word);
    for (char **word = words; *word; word++)
        shared += g_hash_table_contains(set, *word);
    return 2 * shared >= g_strv_length(words);
}

/* The whole text and, if `own_words` is given, the same without what it quotes. */
static char *read_body(GMimeMessage *message, struct gathered *all, char **own_words)
{
    g_autoptr(GString) plain = g_string_new(NULL), html = g_string_new(NULL);
    g_autoptr(GString) enclosed = g_string_new(NULL);

    headers_prepare(GMIME_OBJECT(message));
    if (g_mime_message_get_mime_part(message))
        g_mime_message_foreach(message, collect, &(struct contents){all, plain, html, enclosed});

    g_autofree char *rendered = from_html(html->str);
    if (says_the_same(plain->str, rendered))
        *rendered = '\0';
    if (own_words) {
        g_autofree char *folded = quotes_fold_html(*rendered ? html->str : "");
        g_autofree char *top = from_html(folded);
        g_autofree char *first = quotes_strip(top), *second = quotes_strip(plain->str);
        *own_words = g_strconcat(first, "\n\n", second, enclosed->str, NULL);
    }
    return g_strstrip(g_strconcat(rendered, "\n\n", plain->str, enclosed->str, NULL));
}

static void set_text(json_object *letter, const char *key, const char *text)
{
    g_autofree char *lines = text_rewrite(cards_mask(text), "\\r\\n", "\n");
    g_autofree char *cut = text_shorten(g_strstrip(lines), LETTER_MAX_CHARS);

    json_set_text(letter, key, cut);
}

bool contents_read(json_object *letter, GMimeMessage *message)
{
    struct gathered all = {.files = json_object_new_array()};
    g_autofree char *own = NULL, *whole = read_body(message, &all, &own);
    g_autofree char *given = header_text(message, "Subject") ?: g_strdup("");
    g_autofree char *subject = cards_mask(given);

    if (!g_str_equal(subject, given)) {
        g_mime_message_set_subject(message, subject, "UTF-8");
        all.had_card = true;
    }
    set_text(letter, "subject", subject);
    set_text(letter, "text", whole);
    set_text(letter, "new_text", quotes_is_forward(subject) ? whole : own);
    json_set(letter, "files", all.files);
    return all.had_card;
}
