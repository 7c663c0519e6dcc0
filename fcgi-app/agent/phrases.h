/* Finds the phrases of data/words/dialogue.txt in a text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* How many words the group's longest phrase at the head of `words` has; 0 if none is there. */
int phrases_at(char **words, const char *group);

bool phrases_occur(const char *text, const char *group);

/* Whether the text is put as a question, with or without the mark. */
bool phrases_ask(const char *text);

/*
 * The words that say what the text is about: not the common ones, nor numbers or e-mail addresses,
 * nor those of the group `usual`, which may be NULL.
 */
GStrv phrases_subject(const char *text, const char *usual);
bool phrases_have_subject(const char *text, const char *usual);
