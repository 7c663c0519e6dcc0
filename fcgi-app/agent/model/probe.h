/* Tries the configured models, for the console and for `shopdesk doctor`. */
#pragma once

#include "agent/tool.h"

/*
 * Plays a whole turn with each model, a call and its result included, taking about `seconds` at
 * most in all. Returns {ok, models: [{id, ok, latency_ms, mode, quirks, warning, error}]}, with no
 * models if none is configured. A model that answers is put back in service, and its quirks are
 * learnt afresh.
 */
json_object *model_probe(const Settings *settings, Db *db, const struct tool *const *tools,
                         int seconds);

/* For start-up: asks the default model for one word. If it refuses, says why in log and console. */
void model_greet(const Settings *settings, Db *db);
