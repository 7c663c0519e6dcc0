/* Tells a message that is not in English, by its script and its common words. */
#pragma once

#include <stdbool.h>

/* A group of data/words/languages.txt, such as "de", or "other". NULL for English, or in doubt. */
const char *language_foreign(const char *text);

/* Whether a text in one of those languages mentions a member of staff. */
bool language_mentions_person(const char *text);

/* Whether a text that is not foreign is surely English, and not just too short to tell. */
bool language_is_english(const char *text);
