/* A language model's reading of a command that the parser could not read. */
#pragma once

#include "base/json.h"

/* What a model is told before it is shown the command. */
extern const char gloss_instructions[];

/*
 * The rows of a model's answer, as command_parse() gives them. The model supplies only the
 * directions, and which number goes with which product. The answer is refused unless it uses each
 * product that the command names, and no product or number that it does not.
 */
json_object *gloss_parse(const char *answer, const char *text, json_object *shop, GError **error);
