/* The one reader of postal addresses in what customers write. */
#pragma once

#include <stdbool.h>

/*
 * The address as it was typed, without the talk around it, or NULL. One that `is_awaited` needs no
 * number: "Rose Cottage, Little Snoring".
 */
char *postal_find(const char *text, bool is_awaited);

/*
 * The address as the text corrects it, or NULL if that cannot be told. The text may give a whole
 * address, or another house number: "14 Elm St", "it's 14, not 12".
 */
char *postal_correct(const char *address, const char *text);
