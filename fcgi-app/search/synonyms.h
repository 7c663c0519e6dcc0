/* Words that mean the same to any shop's customers. */
#pragma once

/* NULL-terminated. Each is a list of words with spaces between; other forms of them count too. */
extern const char *const synonym_groups[];
