/* Checks a JSON body against the fields that its route declares. */
#pragma once

#include "server/route.h"

/* `fields` may be NULL. A null member counts as absent. */
bool fields_check(const struct field *fields, json_object *body, GError **error);
