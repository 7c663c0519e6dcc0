/* What a mail program adds to a reply: the quoted message, the line that introduces it, a
 * signature. */
#pragma once

/* The writer's own words, trimmed. Answers between quoted lines are kept. */
char *quotes_strip(const char *text);

/* The markup with each quote reduced to a line of ">", as plain text would mark it. */
char *quotes_fold_html(const char *html);
