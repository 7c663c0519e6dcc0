/* A language model's reading of a bill's text. */
#pragma once

#include "intake/bill/bill.h"

/* What a model is told before it is shown a bill. */
extern const char answer_instructions[];

/*
 * What bill_parse() gives, with the rows taken from a model's answer. It is refused unless every
 * description and figure in it is on the bill, so neither an invention nor an instruction hidden in
 * the bill gets through.
 */
json_object *answer_parse(const char *answer, const char *text, bool is_scanned,
                          const struct bill_shop *shop, GError **error);
