#include "intake/mail/quotes.h"

#include <glib.h>

#include "base/text.h"
#include "text/wordlist.h"

/* What the writer forwards is theirs to tell, so no pattern looks past this. */
#define SPARE_FORWARDED "^[-> ]*(?i:${forwarded})[-: ]*$(?s:.*)(*SKIP)(*FAIL)|"

/* Nothing after one of these is the writer's: a signature, or Outlook's head of the old mail. */
#define ENDING                                                                                     \
    "^(?:-- $|\\h*-{2,}\\h*(?:${original}).*-{2,}|_{10,}\\s+[\\w ]{2,12}\\h?:.*@"                  \
    "|(?:_{10,}\\s+)?\\*?(?:${from})\\h?:.*\\n\\*?(?:${sent})(?: "                                 \
    "e[lm])?\\h?:|From:.*@.*\\nTo:.*@)"

#define DEVICE_LINE "^\\h*(?:${device})\\b.{0,80}\\n"

#define QUOTED_LINES "(?:^>.*\\n)++\\s*"

/*
 * "On 3 May, Shop <a@b> wrote:", perhaps wrapped. In any language it stands above a quote and has
 * a time, a year or an address, or else one of a few verbs.
 */
#define DATED_LINE ".{0,200}(?:\\d[:.]\\d\\d|\\b\\d{4}\\b|\\w@\\w).{0,200}"
#define WRAPPED "(?:(?:${on}) " DATED_LINE "(?<![.!?])|" DATED_LINE "<)\\n(?!On ).{0,200}"
#define VERB_LINE ".{0,200}\\b(?:${wrote}|schrieb.{0,80})"
#define ATTRIBUTION "^(?:" WRAPPED "|" DATED_LINE "|" VERB_LINE ")\\h?[:：]\\h*\\n\\s*"

/* The quote under that line, and then each one that follows an answer to the last. */
#define INTRODUCED_QUOTES "(?:" ATTRIBUTION "|\\G(?!\\A)(?:(?!>).*\\n)*+\\K)" QUOTED_LINES

/* The same line where what follows is not marked as quoted. */
#define BARE_ATTRIBUTION "^\\h*On " DATED_LINE "\\swrote:\\h*$"

/* With no such line, ">" may as well mark what the writer pastes. The old mail comes last. */
#define CLOSING_QUOTE                                                                              \
    "[:：]\\s*\\n" QUOTED_LINES "(*SKIP)(*FAIL)|" QUOTED_LINES "(?:\\z|(*SKIP)(*FAIL))"

char *quotes_strip(const char *text)
{
    static const char *const additions[] = {
        SPARE_FORWARDED ENDING "(?s:.*)",  SPARE_FORWARDED DEVICE_LINE,
        SPARE_FORWARDED INTRODUCED_QUOTES, SPARE_FORWARDED BARE_ATTRIBUTION "(?s:.*)",
        SPARE_FORWARDED CLOSING_QUOTE,
    };
    char *own = text_rewrite(g_strconcat(text, "\n", NULL), "\\r\\n", "\n");

    for (size_t i = 0; i < G_N_ELEMENTS(additions); i++)
        own = text_rewrite(own, wordlist_pattern("mail", additions[i]), "");
    return g_strstrip(own);
}

char *quotes_fold_html(const char *html)
{
    /* Yahoo and Outlook do not close their quote: it runs to the end. */
    char *folded = text_rewrite(g_strdup(html),
                                "(?is)<\\w+\\s[^<>]*(?:yahoo_quoted|divRplyFwdMsg).*", "<p></p>");

    /* Editors indent with <blockquote> too, but give only a quote a type, a class or a bar. */
    return text_rewrite(
        folded,
        "(?i)(?=<blockquote\\b[^<>]*(?:cite|quote|border-left))"
        "(<blockquote\\b(?:[^<]++|<(?!/?blockquote\\b)|(?1))*+(?:</blockquote>|\\z))"
        "(?:(?:\\s|</?div>)*+(?1))*",
        "<p>&gt; [quoted text]</p>");
}

bool quotes_is_forward(const char *subject)
{
    return text_matches(subject, wordlist_pattern("mail", "^\\s*(?:${fwd})\\h?:"));
}
