/* Ranks the entries of an FAQ for a query. */
#pragma once

#include "base/json.h"

typedef struct faq_index FaqIndex;

/* Copies what it needs of [{id, question, answer, keywords, examples, embedding}]. */
FaqIndex *faq_index_new(json_object *entries);
void faq_index_free(FaqIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FaqIndex, faq_index_free)

/* Whether the embedding of a query would be of any use. */
bool faq_index_has_embeddings(const FaqIndex *index);

/* {results: [{id, question, answer, score}], confident}, best first. `embedding` may be NULL. */
json_object *faq_index_search(const FaqIndex *index, const char *query, const GArray *embedding,
                              size_t limit);
