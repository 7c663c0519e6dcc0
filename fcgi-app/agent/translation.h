/* Whether a customer writes in another language than the shop's own texts. */
#pragma once

#include "agent/turn.h"

/* A code such as "en". */
const char *translation_shop_language(const Turn *turn);

/* The customer's language as language_foreign() names it, or NULL if it is the shop's. */
const char *translation_needed(const Turn *turn);
