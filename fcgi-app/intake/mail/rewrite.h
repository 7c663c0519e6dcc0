/* Search and replace in a mail's text. */
#pragma once

/*
 * Takes `text`, and replaces each match of a multi-line expression. A text beyond the matcher's
 * limits comes back as it is: better whole than lost.
 */
char *rewrite(char *text, const char *pattern, const char *replacement);
