/* A worker's searchable copy of the FAQ, rebuilt when the database's has changed. */
#pragma once

#include "agent/turn.h"

typedef struct faq_library FaqLibrary;

/* Empty until its first use. */
FaqLibrary *faq_library_new(void);
void faq_library_free(FaqLibrary *library);

/* Brings services->faq up to date, in one round trip. Done before a fork, workers share the index.
 */
bool faq_library_refresh(Services *services, GError **error);

/* The same, but with no round trip if the turn's context shows that nothing has changed. */
bool faq_library_refresh_for(const Turn *turn, GError **error);

/* Whether a forked process has loaded another version since this was last asked. */
bool faq_library_was_overtaken(FaqLibrary *library);

/* {results: [{id, question, answer, score}], confident}, best first. Refresh beforehand. */
json_object *faq_library_search(Services *services, const char *query, size_t limit);

/* The best entry by wording alone, in the same form. It waits on nothing. */
json_object *faq_library_match(const FaqLibrary *library, const char *query);
