#include "intake/mail/quotes.h"

#include <glib.h>
#include <string.h>

/* Nothing after one of these is the writer's. */
#define ENDING                                                                                     \
    "^(?:-- \\r?$"                                                                                 \
    "|\\h*-{2,}\\h*(?:Original|Ursprüngliche|Message d'origine|Mensaje original).*-{2,}"          \
    "|(?:_{10,}\\s+)?\\*?(?:From|Von|De|Da|Van)\\h?:.*\\R"                                         \
    "\\*?(?:Sent|Date|To|Gesendet|Envoyé|Enviado|Inviato|Verzonden)\\h?:"                         \
    "|(?:Sent from my|Get Outlook for) \\w.{0,40}$)"

/* "On 3 May, Shop <a@b> wrote:", perhaps wrapped, in any language: it has a time or an address. */
#define DATED_LINE ".{0,200}(?:\\d[:.]\\d\\d|\\b\\d{4}\\b|\\w@\\w).{0,200}"
#define ATTRIBUTION                                                                                \
    "^(?:(?:On|Am|Le|El|Il|Op|Em) " DATED_LINE "\\R.{0,200}|" DATED_LINE "):\\h*\\R\\s*(?=>|\\z)"

/* The same line where what follows is not marked as quoted. */
#define BARE_ATTRIBUTION "^On " DATED_LINE "\\swrote:\\h*\\r?$"

#define QUOTED_LINES "(?:^>.*\\R?)++\\s*"

static char *remove_all(char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    char *rest = g_regex_replace_literal(regex, text, -1, 0, "", 0, NULL);

    if (!rest) /* The text is beyond the matcher's limits: better whole than lost. */
        return text;
    g_free(text);
    return rest;
}

char *quotes_strip(const char *text)
{
    char *own = g_strconcat(text, "\n", NULL);

    own = remove_all(own, ENDING "(?s:.*)");
    own = remove_all(own, ATTRIBUTION);
    own = remove_all(own, BARE_ATTRIBUTION "(?s:.*)");
    return g_strstrip(remove_all(own, QUOTED_LINES));
}

const char *quotes_find_in_html(const char *html)
{
    const char *const marks[] = {"<blockquote", "gmail_quote", "yahoo_quoted", "divRplyFwdMsg"};
    const char *first = NULL;

    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        const char *found = strcasestr(html, marks[i]);
        if (found && (!first || found < first))
            first = found;
    }
    return first ? memrchr(html, '<', first - html + 1) : NULL;
}
