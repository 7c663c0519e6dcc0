/*
 * The word lists in data/words/. The list NAME is the file NAME.txt: "[total]" at the start of a
 * line opens a group, and its phrases follow, in lower case, parted by commas or line breaks. A
 * line that starts with "# " is a comment.
 *
 * The lists are read on first use and kept, so all that these functions return is borrowed for
 * good. A missing list or group is a broken installation, and ends the process.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether the group holds the phrase, exactly as it is spelled there. */
bool wordlist_has(const char *list, const char *group, const char *phrase);

/* The name of the first group that holds the phrase, or NULL. */
const char *wordlist_group_of(const char *list, const char *phrase);

/* The group's phrases in the order of the file, ended by NULL. */
const char *const *wordlist_phrases(const char *list, const char *group);

/* The length in words of the longest phrase that `words` begin with, or 0. A NULL group is any. */
int wordlist_match(const char *list, const char *group, char **words);

/* Whether one of the group's phrases stands anywhere among the words. */
bool wordlist_occurs(const char *list, const char *group, char **words);

/*
 * The text with a group's phrases in place of each ${group}. Each result is kept for good, so
 * `text` must not come from outside.
 */
const char *wordlist_expand(const char *list, const char *text, const char *separator);

/* The same for a regular expression, with "|" between the phrases. They are not escaped. */
#define wordlist_pattern(list, pattern) wordlist_expand(list, pattern, "|")
