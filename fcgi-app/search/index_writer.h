/* Makes an index, and fills in its vectors. */
#pragma once

#include "search/index.h"

typedef struct index_writer IndexWriter;

IndexWriter *index_writer_new(void);
void index_writer_free(IndexWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IndexWriter, index_writer_free)

/*
 * The units that follow are this source's. Any text may be NULL. The caller may set its other
 * members until the next call.
 */
struct source *index_writer_begin_source(IndexWriter *writer, enum source_kind kind,
                                         const char *key, const char *title, const char *url);

/* Stores a text, and returns its offset. */
guint32 index_writer_keep(IndexWriter *writer, const char *text);

/* The units that follow are a paragraph, list or table of their own. */
void index_writer_begin_block(IndexWriter *writer, const char *heading);

void index_writer_add(IndexWriter *writer, enum unit_kind kind, const char *text);

/* The last unit is also found by the words of this text, as if they were in its heading. */
void index_writer_add_words(IndexWriter *writer, const char *text);

/* Makes term_of_code() of the text known. */
void index_writer_add_code(IndexWriter *writer, const char *text);

/*
 * Writes the index to an empty file, which it takes over. Units that are also in `previous`, which
 * may be NULL, keep their vectors.
 */
Index *index_writer_finish(IndexWriter *writer, struct index_stamp stamp, const Index *previous,
                           int file, GError **error);

/* An index of nothing, in memory. */
Index *index_new_empty(GError **error);

/* For an index whose file is open for writing. Readers see the vector whole or not at all. */
bool index_set_vector(Index *index, guint32 unit, struct vector vector, GError **error);

/* Call this after setting vectors. */
bool index_find_centre(Index *index, GError **error);
