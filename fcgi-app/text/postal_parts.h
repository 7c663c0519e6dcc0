/* A postal address in the parts that a platform wants. */
#pragma once

#include "base/json.h"

/*
 * A guess at {address1, address2, city, region, postcode, country}, for a person to check. The
 * country is a two-letter code; if the text names none, it is that of `former`, which may be NULL.
 */
json_object *postal_split(const char *text, const char *former);
