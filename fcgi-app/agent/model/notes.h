/* What code knows of a turn, and tells the model beside the customer's message. */
#pragma once

#include "agent/turn.h"

#define LANGUAGE_NAME_SIZE 64

/* "German" for "de". */
const char *notes_language_name(const char *code, char name[LANGUAGE_NAME_SIZE]);

/* For the instructions: the shop's name and language, and the owner's house rules. */
void notes_add_shop(GString *out, const Turn *turn);

/* For this message: where the talk stands, and which tool may be called for. Often nothing. */
void notes_add_turn(GString *out, const Turn *turn);

bool notes_wants_person(const Turn *turn);

/*
 * For the end of a search's result: the message once more. Many chat templates show a result as the
 * user's words, and a small model then answers the last heading in it.
 */
void notes_add_question(GString *out, const Turn *turn);

/* For the very end, where a small model heeds it: the language to answer in, if not the shop's. */
void notes_add_language(GString *out, const Turn *turn);
