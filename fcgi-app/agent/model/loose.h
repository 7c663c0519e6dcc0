/* Reads what a model meant as JSON. It repairs slips of syntax, but never completes a cut value. */
#pragma once

#include "base/json.h"

/*
 * The object, list or quoted string that the text begins with, or NULL. Keys come in lower case,
 * and every scalar but null as a string.
 */
json_object *loose_value(const char *text);

/* The arguments of a call such as ("a", key="b"), where those without a key go under "0", "1"... */
json_object *loose_arguments(const char *text);
