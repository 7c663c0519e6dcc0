#include "intake/mail/headers.h"

#include <string.h>

#include "base/text.h"
#include "text/email.h"

#define MOST_ADDRESSES 50

G_DEFINE_AUTOPTR_CLEANUP_FUNC(InternetAddressList, g_object_unref)

char *header_text(GMimeMessage *message, const char *name)
{
    const char *value = g_mime_object_get_header(GMIME_OBJECT(message), name);

    return value ? g_utf8_make_valid(value, -1) : NULL;
}

bool header_matches(GMimeMessage *message, const char *name, const char *pattern)
{
    g_autofree char *text = header_text(message, name);

    return text && text_matches(text, pattern);
}

static InternetAddressList *parse_addresses(GMimeMessage *message, const char *name)
{
    GMimeHeader *header =
        g_mime_header_list_get_header(g_mime_object_get_header_list(GMIME_OBJECT(message)), name);
    const char *raw = header ? g_mime_header_get_raw_value(header) : NULL;

    return raw ? internet_address_list_parse(NULL, raw) : NULL;
}

static void add_addresses(InternetAddressList *list, GPtrArray *found)
{
    for (int i = 0; list && i < internet_address_list_length(list); i++) {
        InternetAddress *entry = internet_address_list_get_address(list, i);

        if (INTERNET_ADDRESS_IS_GROUP(entry)) {
            add_addresses(internet_address_group_get_members(INTERNET_ADDRESS_GROUP(entry)), found);
        } else if (found->len < MOST_ADDRESSES) {
            g_autofree char *text = g_utf8_make_valid(
                internet_address_mailbox_get_addr(INTERNET_ADDRESS_MAILBOX(entry)), -1);
            char *address = email_find(text);
            if (address)
                g_ptr_array_add(found, address);
        }
    }
}

char **header_addresses(GMimeMessage *message, const char *name)
{
    g_autoptr(InternetAddressList) list = parse_addresses(message, name);
    GPtrArray *found = g_ptr_array_new();

    add_addresses(list, found);
    g_ptr_array_add(found, NULL);
    return (char **)g_ptr_array_free(found, false);
}

char *header_address(GMimeMessage *message, const char *name)
{
    g_auto(GStrv) addresses = header_addresses(message, name);

    return g_strdup(addresses[0]);
}

char *header_person(GMimeMessage *message, const char *name)
{
    g_autoptr(InternetAddressList) list = parse_addresses(message, name);
    const char *person = list && internet_address_list_length(list) > 0
                             ? internet_address_get_name(internet_address_list_get_address(list, 0))
                             : NULL;

    return person && *person ? g_utf8_make_valid(person, -1) : NULL;
}

static gboolean spell_in_hex(const GMatchInfo *word, GString *out, void *data G_GNUC_UNUSED)
{
    g_autofree char *charset = g_match_info_fetch(word, 1), *base64 = g_match_info_fetch(word, 2);
    size_t size;
    g_autofree guchar *bytes = g_base64_decode(base64, &size);

    g_string_append_printf(out, "=?%s?Q?", charset);
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(out, "=%02X", bytes[i]);
    g_string_append(out, "?=");
    return false;
}

/*
 * GMime 3.2 reads a run of base64 words as one, and so stops at the first that is padded. It reads
 * the same words whole in the other encoding of RFC 2047.
 */
void headers_prepare(GMimeObject *object)
{
    static const char *const names[] = {"Subject", "From", "Reply-To", "Content-Type",
                                        "Content-Disposition"};

    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        GMimeHeader *header =
            g_mime_header_list_get_header(g_mime_object_get_header_list(object), names[i]);
        const char *raw = header ? g_mime_header_get_raw_value(header) : NULL;
        if (!raw || !strstr(raw, "=?="))
            continue;

        g_autoptr(GRegex) word =
            g_regex_new("=\\?([^?\\s]+)\\?[Bb]\\?([A-Za-z0-9+/=]+)\\?=", G_REGEX_RAW, 0, NULL);
        g_autofree char *spelt =
            g_regex_replace_eval(word, raw, -1, 0, 0, spell_in_hex, NULL, NULL);
        if (spelt)
            g_mime_header_set_raw_value(header, spelt);
    }
}
