/* Stock commands in plain English: "received two dozen chargers and sold 3 TabPro 12". */
#pragma once

#include "base/json.h"

#define MAX_COMMAND_CHARS 1000

/* What to ask the catalogue about: {names: [runs of words], phrases: [runs without grammar]}. */
json_object *command_search_terms(const char *text);

/*
 * Reads the command against a shortlist of products, as intake/stock/catalogue.h wants them.
 * Gives {rows: [{product_id, product, op, quantity, cause, unit_cost, confidence, raw}]}, or
 * {question} if any part is in doubt.
 */
json_object *command_parse(const char *text, json_object *products);
