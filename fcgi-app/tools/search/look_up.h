/* The two search tools differ only in what they tell a model: both run one search and word it
 * alike. */
#pragma once

#include "agent/tool.h"

json_object *look_up_run(const struct tool_call *call, const char *question, GError **error);
void look_up_describe(json_object *result, GString *out);
void look_up_answer(json_object *result, const Turn *turn, GString *out);
