/* Picks the variants of a product that a question asks for: "the teal one in the bigger size". */
#pragma once

#include "base/json.h"
#include "search/query.h"

/*
 * `variants` is a list of {name, price, options: [{name, value}]}. `earlier` is what this returned
 * for the question before, or NULL: an option that is not chosen anew stays as it was.
 *
 * Returns {option: [values]}, and marks the words that chose them as spent.
 */
json_object *variants_choose(Query *query, const char *title, json_object *variants,
                             json_object *earlier);

bool variants_is_chosen(json_object *variant, json_object *choice);

/* {option: [values]}: all that the variants have, in their order. */
json_object *variants_list_options(json_object *variants);

/* The variant's value of an option, or NULL. */
const char *variants_value(json_object *variant, const char *option);
