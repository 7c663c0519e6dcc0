/* What is said of a product, against what the catalogue said of that very variant. */
#pragma once

#include "agent/facts/scan.h"
#include "agent/facts/stretch.h"
#include "agent/turn.h"

/*
 * Whether `said`, a price or a word on stock in the sentence, is untrue of every variant that it
 * could be about. If so, `truth` is set to what the catalogue says of one of them.
 */
bool products_contradict(const Turn *turn, struct stretch sentence, const struct fact *said,
                         char **truth);

/* Whether the sentence says that a product is within the customer's `budget`, and it costs more. */
bool products_exceed(const Turn *turn, struct stretch sentence, const struct fact *budget);
