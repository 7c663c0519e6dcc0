/* What a mail program adds to a reply: the quoted message, the line that introduces it, a
 * signature. */
#pragma once

#include <stdbool.h>

/* The writer's own words, trimmed. Answers between quoted lines are kept. */
char *quotes_strip(const char *text);

/* The markup with each quote reduced to one line, marked with ">" as in plain text. */
char *quotes_fold_html(const char *html);

/* Whether the subject marks a forward, whose old text is new to the shop. */
bool quotes_is_forward(const char *subject);
