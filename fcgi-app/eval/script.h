/* Scripted conversations, as in data/eval.json, and the judging of a turn against its script. */
#pragma once

#include "base/json.h"

/* The file's conversations whose id starts with `prefix`. An error says what is wrong, and where.
 */
json_object *script_load(const char *path, const char *prefix, GError **error);

bool script_is_text_list(json_object *value);

/* How the turn that took place falls short of the scripted one, or NULL. */
char *script_judge(json_object *scripted, json_object *played);
