/* Payment card numbers, which must reach neither the database nor a model. */
#pragma once

/* A copy of the text in which each card number keeps only its last four digits. */
char *cards_mask(const char *text);
