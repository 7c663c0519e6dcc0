/* Currencies, by sign, ISO code or name. Codes are in lower case here. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * What a word in lower case says of the currency, or NULL if it names none: a code stands for
 * itself, "dollars" for "$" and "rm" for "myr". The result is borrowed for good.
 */
const char *money_currency(const char *word);

/* Whether the word is the ISO code of a currency in use, and not a word such as "all" or "top". */
bool money_is_code(const char *word);

/* The bytes of a sign or abbreviation at the start of the text ("€", "US$", "Rs.", "EUR"), or 0. */
size_t money_sign_length(const char *text);

/* Whether prices in the currency with this code may be written with this sign or code. */
bool money_may_mean(const char *sign, const char *code);

/* The code that a sign most often stands for, "usd" for "$"; a code for itself; else NULL. */
const char *money_likeliest_code(const char *sign);

/* The first currency in the text, as a code in capitals, or NULL. "$" and "¥" have too many users.
 */
const char *money_find_code(const char *text);
