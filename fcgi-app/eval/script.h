/* Scripted conversations, as in data/eval.json, and the judging of a turn against its script. */
#pragma once

#include "base/json.h"

/* The file's conversations whose id starts with `prefix`. An error says where the fault is. */
json_object *script_load(const char *path, const char *prefix, GError **error);

/* A file's text, without the byte order mark that Notepad writes. */
char *script_read(const char *path, GError **error);

/* Checks what any conversation needs, and with `check` each member of each turn. */
typedef bool script_check_fn(const char *key, json_object *value, GError **error);
bool script_check(json_object *conversation, script_check_fn *check, GError **error);

bool script_is_text_list(json_object *value);

/* How the turn that took place falls short of the scripted one, or NULL. */
char *script_judge(json_object *scripted, json_object *played);
