/* Where one sentence ends and the next begins. */
#pragma once

#include <glib.h>

/* The text's sentences, trimmed, none of them empty. A line break also ends one. */
GStrv sentences_split(const char *text);
