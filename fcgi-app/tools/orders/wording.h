/* The results of the order tools, in words. Most of these suit the hooks of `struct tool`. */
#pragma once

#include "agent/tool.h"

/* Repeats neither the number asked for nor an address: a claim must not become a fact. */
void wording_describe(json_object *result, GString *out);

void wording_answer(json_object *result, const Turn *turn, GString *out);

/* A customer must confirm what will really be asked for, not a model's account of it. */
bool wording_is_binding(json_object *result);

/* Just the question that a result asks. */
char *wording_question(json_object *result);

/* "cancel order 1042", to follow "to". */
void wording_add_change(json_object *request, GString *out);

/* How each of the result's `requests` stands, a paragraph each. */
void wording_add_requests(json_object *result, GString *out);
