/* What a mail program adds to a reply: the quoted message, the line that introduces it, a
 * signature. */
#pragma once

/* The writer's own words, trimmed. Answers between quoted lines are kept. */
char *quotes_strip(const char *text);

/* Where the quoted message begins in the markup of the common mail programs, or NULL. */
const char *quotes_find_in_html(const char *html);
