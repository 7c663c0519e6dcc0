/* What a row's goods are called, and which product that is. */
#pragma once

#include "intake/bill/row.h"

/* Gives each row the lines without figures that its description runs over. */
void names_gather(GArray *lines, GArray *rows);

/*
 * Describes and matches each of the row's readings, and weighs them by what the shop knows of the
 * product: its name, its last cost and how many usually come.
 */
void names_match(Row *row, const struct bill_shop *shop);

/* Whether the text is, beyond doubt, the name of one of the shop's products. */
bool names_a_product(const char *text, const struct bill_shop *shop);

/* Whether a price is about what the shop last paid for `count` of the product. */
bool is_usual_cost(const Product *product, double price, double count);
