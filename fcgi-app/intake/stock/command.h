/* Stock commands in plain English: "received two dozen chargers and sold 3 TabPro 12". */
#pragma once

#include "base/json.h"

#define MAX_COMMAND_CHARS 1000

/* What to ask the catalogue about: {names: [runs of words], phrases: [runs without grammar]}. */
json_object *command_search_terms(const char *text);

/*
 * Reads the command against the shop's {products, suppliers}: a shortlist as catalogue.h wants it,
 * and a list of names. Gives {rows: [{product_id, product, op, quantity, cause, unit_cost,
 * confidence, raw}]}, or {question, is_beyond_parser} if any part is in doubt.
 *
 * If only the direction is, there are also `choices` of {op, label}, and the `op` of one settles
 * it. `is_beyond_parser` says that unknown words are in the way, which a language model might know.
 */
json_object *command_parse(const char *text, json_object *shop, const char *op);
