/* A mail as a mail server hands it over. */
#pragma once

#include "base/json.h"

/*
 * Gives:
 *   id, references   Message-IDs: its own, and those that it answers
 *   from, name       whom a reply should go to, which may be the Reply-To
 *   sender, cc       the address that sent it, and a list of those in copy
 *   is_direct        `from` sent it by hand, as far as the headers tell
 *   automatic        null, or what kind of mail it is that no person wrote
 *   bounce           null, or the {id, cause} of a mail that came back
 *   written_at       its Date, in seconds since the epoch, or null
 *   subject, text    with `new_text`, which lacks what was quoted
 *   files            a list of {name, type, base64}
 *   original         the mail itself, in base64
 * Card numbers are masked throughout. `own_address` is the shop's, or NULL if it is not known.
 */
json_object *letter_read(GBytes *raw, const char *own_address, GError **error);
