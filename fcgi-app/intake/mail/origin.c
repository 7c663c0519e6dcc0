#include "intake/mail/origin.h"

#include <string.h>

#include "base/text.h"
#include "intake/mail/headers.h"
#include "text/email.h"
#include "text/wordlist.h"

#define MOST_COPIES 10
#define LONGEST_NAME 80

/* All but `own` are from the headers. Any may be NULL. */
struct addresses {
    const char *own, *to, *list, *sender, *reply_to;
};

static bool share_domain(const char *a, const char *b)
{
    return a && b && g_strcmp0(strchr(a, '@'), strchr(b, '@')) == 0;
}

static bool is_report(GMimeMessage *message, const char *sender)
{
    GMimeObject *body = g_mime_message_get_mime_part(message);

    return header_matches(message, "Return-Path", "^\\s*<>") ||
           (sender && text_matches(sender, "^(mailer-daemon|postmaster)@")) ||
           (body && g_mime_content_type_is_type(g_mime_object_get_content_type(body), "multipart",
                                                "report"));
}

/* RFC 3834, and common practice. */
static bool is_auto_reply(GMimeMessage *message)
{
    return header_matches(message, "Auto-Submitted", "auto-replied") ||
           header_matches(message, "Precedence", "auto.reply") ||
           header_matches(message, "X-Autoreply", "") ||
           header_matches(message, "X-Autorespond", "") ||
           header_matches(message, "Subject", wordlist_pattern("mail", "^\\s*(${away})\\s*(:|$)"));
}

static bool is_from_list(GMimeMessage *message)
{
    return header_matches(message, "List-Id", "") || header_matches(message, "Precedence", "list");
}

static bool is_generated(GMimeMessage *message)
{
    return header_matches(message, "Auto-Submitted", "^(?!\\s*no\\b)") ||
           header_matches(message, "Precedence", "bulk|junk");
}

/* A shop's address is often a list of its staff. Nobody can post to a newsletter. */
static bool is_own_list(GMimeMessage *message, const struct addresses *a)
{
    if (!a->list)
        return header_matches(message, "X-Original-Sender", "@");
    return !a->own || share_domain(a->list, a->own) ||
           strncmp(a->list, a->own, strcspn(a->own, "@") + 1) == 0;
}

/* A contact form sends from its own address, with the customer's as Reply-To. */
static bool is_from_form(GMimeMessage *message, const struct addresses *a)
{
    return a->reply_to && !share_domain(a->reply_to, a->sender) &&
           !header_matches(message, "List-Unsubscribe", "");
}

/* Why no person is taken to have written the mail; NULL if one is. */
static const char *why_automatic(GMimeMessage *message, const struct addresses *a)
{
    if (is_report(message, a->sender))
        return "a delivery report";
    if (is_auto_reply(message))
        return "an automatic reply";
    if (is_from_list(message) && !is_own_list(message, a))
        return "list mail";
    /* Some lists call all their mail bulk. */
    if (is_from_list(message) && !header_matches(message, "Auto-Submitted", "^\\s*auto"))
        return NULL;
    return is_generated(message) && !is_from_form(message, a) ? "sent by a machine" : NULL;
}

static bool is_shops(const char *address, const struct addresses *a)
{
    return g_strcmp0(address, a->own) == 0 || g_strcmp0(address, a->list) == 0 ||
           g_strcmp0(address, a->to) == 0;
}

static json_object *read_copies(GMimeMessage *message, const struct addresses *a, const char *from)
{
    g_auto(GStrv) listed = header_addresses(message, "Cc");
    json_object *copies = json_object_new_array();

    for (char **address = listed; *address && json_length(copies) < MOST_COPIES; address++) {
        if (!is_shops(*address, a) && g_strcmp0(*address, from) != 0)
            json_object_array_add(copies, json_object_new_string(*address));
    }
    return copies;
}

void origin_read(json_object *letter, GMimeMessage *message, const char *own_address)
{
    g_autofree char *post = header_text(message, "List-Post");
    g_autofree char *list = post ? email_find(post) : NULL;
    g_autofree char *to = header_address(message, "To");
    g_autofree char *given = header_address(message, "From");
    g_autofree char *reply_to = header_address(message, "Reply-To");
    g_autofree char *original =
        header_address(message, "X-Original-Sender") ?: header_address(message, "X-Original-From");
    struct addresses a = {.own = own_address, .to = to, .list = list, .sender = given};

    /* A list may put its own address in place of the writer's, in either header. */
    if (original && given && is_shops(given, &a))
        a.sender = original;
    if (reply_to && !is_shops(reply_to, &a))
        a.reply_to = reply_to;

    const char *from = a.reply_to ?: a.sender;
    g_autofree char *person = g_strcmp0(from, given) == 0 ? header_person(message, "From")
                              : a.reply_to                ? header_person(message, "Reply-To")
                                                          : NULL;
    g_autofree char *name = person ? text_shorten(person, LONGEST_NAME) : NULL;

    json_set_text(letter, "from", from);
    json_set_text(letter, "name", name);
    json_set_text(letter, "sender", a.sender);
    json_set(letter, "cc", read_copies(message, &a, from));
    json_set_text(letter, "automatic", why_automatic(message, &a));
    json_set_bool(letter, "is_direct",
                  g_strcmp0(from, a.sender) == 0 && !is_generated(message) &&
                      !is_from_list(message) && g_strcmp0(from, own_address) != 0 &&
                      !header_matches(message, "Authentication-Results", "\\bdmarc=fail"));
}
