/* Cuts text into the pieces that an uncased BERT knows. */
#pragma once

#include "base/error.h"

enum {
    PIECE_COUNT = 30522,
    PIECE_UNKNOWN = 100,
    PIECE_START = 101,
    PIECE_SEPARATOR = 102,
};

typedef struct wordpiece Wordpiece;

/* The file has one piece a line. */
Wordpiece *wordpiece_open(const char *path, GError **error);
void wordpiece_free(Wordpiece *wordpiece);

bool wordpiece_has(const Wordpiece *wordpiece, const char *word);

/* Writes the ids of the text's first pieces, at most `room` of them, and returns how many. */
size_t wordpiece_cut(const Wordpiece *wordpiece, const char *text, int *ids, size_t room);
