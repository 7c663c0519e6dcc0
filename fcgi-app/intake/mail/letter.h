/* A mail as the host's mail server hands it over. */
#pragma once

#include "base/json.h"

#define LETTER_MAX_CHARS 20000

/*
 * Gives {id, from, subject, references, text, new_text, photos, is_automatic, bounce}. `new_text`
 * lacks what was quoted; a photo is {name, type, base64}; `bounce` is null, or the {id, cause} of
 * a mail that came back. Card numbers are masked.
 */
json_object *letter_read(GBytes *raw, GError **error);
