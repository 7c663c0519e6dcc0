#include "intake/mail/gist.h"

#include <string.h>

#include "base/text.h"
#include "intake/mail/quotes.h"
#include "text/order_number.h"
#include "text/wordlist.h"
#include "text/words.h"

#define MOST_GREETING_WORDS 6
#define MOST_SIGNATURE_WORDS 8 /* on a line */
#define MOST_CHARS 2000

static guint count_words(const char *text)
{
    g_auto(GStrv) words = words_split(text);

    return g_strv_length(words);
}

static bool is_phrase(const char *group, const char *text, size_t length)
{
    g_autofree char *phrase = g_utf8_strdown(text, length);

    return wordlist_has("mail", group, g_strstrip(phrase));
}

/* "Hi there, where is…" goes on after the comma. */
static const char *after_greeting(const char *line)
{
    size_t end = strcspn(line, ",.!:;?");
    g_autofree char *head = g_strndup(line, end);

    if (line[end] == '?' || count_words(head) > MOST_GREETING_WORDS)
        return line;
    for (const char *const *word = wordlist_phrases("mail", "greeting"); *word; word++) {
        size_t length = strlen(*word);

        if (g_ascii_strncasecmp(line, *word, length) != 0 || g_ascii_isalpha(line[length]))
            continue;
        /* With no mark, only "Hi Ann" is all greeting, and "hi is it in stock" is not. */
        bool is_whole = count_words(head + length) <= (line[end] ? 3 : 2);
        return is_whole ? line + end + (line[end] != '\0') : line + length;
    }
    return line;
}

/* NULL for a line of a form that only says who is writing. */
static const char *after_label(const char *line)
{
    size_t length = strcspn(line, ":");

    if (line[length] && is_phrase("about the writer", line, length))
        return NULL;
    return line[length] && is_phrase("message", line, length) ? line + length + 1 : line;
}

static bool signs_off(const char *line)
{
    return count_words(line) <= MOST_SIGNATURE_WORDS &&
           is_phrase("sign-off", line, strcspn(line, ",.!"));
}

static bool has_order_number(const char *text, enum order_context context)
{
    g_autofree char *number = order_number(text, context);

    return number != NULL;
}

/* A postscript, or the order's number under the name. */
static bool outlasts_signature(const char *line)
{
    return strchr(line, '?') || text_matches(line, "^P\\.?S\\b") ||
           has_order_number(line, ORDER_UNEXPECTED);
}

/* A name by itself may end a letter too. */
static bool is_bare_name(const char *line)
{
    return g_regex_match_simple("^[-– ]*\\p{Lu}[\\p{L}.'-]*( \\p{Lu}[\\p{L}'-]*){0,2}( x+)?$", line,
                                0, 0) &&
           !g_str_has_suffix(line, ".");
}

static char *own_words(const char *text)
{
    g_autofree char *trimmed = quotes_strip(text);
    g_auto(GStrv) lines = g_strsplit(trimmed, "\n", -1);
    GString *words = g_string_new(NULL);
    bool has_ended = false, is_first = true;

    for (char **next = lines; *next; next++) {
        const char *line = after_label(g_strstrip(*next));

        line = line && !words->len ? after_greeting(line) : line;
        if (!line || text_is_blank(line)) {
            is_first = true;
            continue;
        }
        has_ended |= words->len && (signs_off(line) || (!next[1] && is_bare_name(line)));
        if (has_ended && !outlasts_signature(line))
            continue;
        /* Within a paragraph, a mail program broke the lines. */
        g_string_append_printf(words, "%s%s", is_first || has_ended ? "\n" : " ", line);
        is_first = false;
    }
    return g_strstrip(g_string_free(words, false));
}

/* "I was wondering whether you ship to Spain." ends in a question mark. Takes `words`. */
static char *with_plain_questions(char *words)
{
    const char *pattern = wordlist_pattern(
        "mail", "(?i)\\b(?:${wonders}),?(?: if| whether)? ((?:[^.?!\\n]|\\.\\w)+)[.?!]*");

    return text_rewrite(text_rewrite(words, "’", "'"), pattern, "\\1?");
}

static bool tells_something(const char *subject)
{
    g_auto(GStrv) words = words_split(subject);

    for (char **word = words; *word; word++) {
        if (!wordlist_has("mail", "no subject", *word))
            return true;
    }
    return false;
}

/* "Is it waterproof?" */
static bool leans_on_subject(const char *words)
{
    return text_matches(words, wordlist_pattern("mail", "^(\\W*\\w+){0,7}?\\W+(${it})\\b"));
}

char *gist_of_letter(const char *subject, const char *text)
{
    g_autofree char *words = with_plain_questions(own_words(text));
    g_autofree char *number =
        has_order_number(words, ORDER_IN_MIND) ? NULL : order_number(subject, ORDER_IN_MIND);
    g_autofree char *gist = NULL;

    if (!*words)
        gist = g_strdup(subject);
    else if (number)
        gist = g_strdup_printf("Order %s: %s", number, words);
    else if (tells_something(subject) && leans_on_subject(words))
        gist = g_strdup_printf("%s: %s", subject, words);
    return text_shorten(gist ?: words, MOST_CHARS);
}
