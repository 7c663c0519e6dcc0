/* A message played through the built-in planner in a transaction that is then rolled back. */
#pragma once

#include "agent/tool.h"

/*
 * {answer, sources: [{kind, title, url, entry}], effects}. A source's kind is "entry", "page" or
 * "product". `effects` are what a real turn would leave behind: see agent.turn_effects().
 */
json_object *preview_answer(Services *services, const struct tool *const *tools,
                            const char *message, GError **error);
