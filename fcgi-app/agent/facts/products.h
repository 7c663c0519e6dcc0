/* What is said of a product by name, against what the catalogue said of that product. */
#pragma once

#include "agent/facts/scan.h"
#include "agent/turn.h"

/*
 * Whether `said`, a fact among the answer's `tokens`, gives a product another's price, or calls it
 * in stock when it is out or the reverse.
 */
bool products_contradict(const Turn *turn, Tokens *tokens, const struct fact *said);
