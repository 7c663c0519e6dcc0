/* A shop's own conversations, as in tests/shops/README.md, and whether each went right. */
#pragma once

#include "base/json.h"

/* Those of a conversations.jsonl whose id starts with `prefix`. An error names the line. */
json_object *verdict_load(const char *path, const char *prefix, GError **error);

/* How the turn that took place falls short of the scripted one, or NULL. */
char *verdict_judge(json_object *scripted, json_object *played);

/* "right"; "miss" if its first failing turn only admits that and offers help; or "wrong". */
const char *verdict_of(json_object *trial);

/* Counts the trials' verdicts by category. The last line has the totals, as JSON. */
void verdict_print(json_object *trials);
