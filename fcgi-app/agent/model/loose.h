/* Reads what a model meant as JSON. It repairs slips of syntax, but never completes a cut value. */
#pragma once

#include "base/json.h"

/*
 * The object, list or quoted string that the text begins with, or NULL. Keys come in lower case,
 * and every scalar but null as a string.
 */
json_object *loose_value(const char *text);

/* The arguments of a call such as ("a", key="b"), where one without a key goes under "". */
json_object *loose_arguments(const char *text);
