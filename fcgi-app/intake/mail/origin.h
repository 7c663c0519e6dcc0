/* Who wrote a mail: a person, a person by way of a form or a list, or nobody. */
#pragma once

#include "base/json.h"
#include "base/mime.h"

/*
 * Adds `from`, `name`, `sender`, `cc`, `is_direct` and `automatic`, as letter.h describes them.
 * `own_address` is the shop's, or NULL if it is not known.
 */
void origin_read(json_object *letter, GMimeMessage *message, const char *own_address);
