/* A letter as its writer would have put it in a chat. */
#pragma once

/*
 * The text without its greeting, signature and form labels. The subject is added where the text
 * needs it: for the order's number, or to say what a short text is about.
 */
char *gist_of_letter(const char *subject, const char *text);
