/*
 * The readers behind scan_step(). Each tries the text at scan->at and, if it knows the phrase, adds
 * its facts and returns the token after it; otherwise it returns 0. A reader may look ahead freely:
 * what it made of unfinished text is thrown away.
 */
#pragma once

#include "agent/facts/scan.h"

int read_calendar(Scan *scan);
int read_address(Scan *scan);
int read_phone(Scan *scan);
int read_measure(Scan *scan);
int read_reference(Scan *scan);
int read_number(Scan *scan);
int read_availability(Scan *scan);
int read_claim(Scan *scan);

/* Adds a fact that reaches from scan->at up to `end`, and returns `end`. */
static inline int scan_add(Scan *scan, struct fact fact, int end)
{
    fact.first = scan->at;
    fact.end = end;
    g_array_append_val(scan->facts, fact);
    return end;
}

struct numeral numeral_at(Tokens *tokens, int at);

/* The value of a token of `fewest` to `most` digits, or -1. */
int digits_value(const struct token *token, size_t fewest, size_t most);
