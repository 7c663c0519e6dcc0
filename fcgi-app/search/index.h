/*
 * A searchable copy of some texts, in one file that every worker maps. A source is an FAQ entry, a
 * page or a product, and a unit is the smallest part of it that can be found: about a sentence.
 *
 * The file never changes once it is in place, except that missing vectors are filled in.
 */
#pragma once

#include "base/error.h"
#include "search/vector.h"

enum source_kind {
    SOURCE_FAQ,
    SOURCE_PAGE,
    SOURCE_PRODUCT
};

enum unit_kind {
    UNIT_TITLE,    /* a product's name */
    UNIT_LABELS,   /* its category, tags and options */
    UNIT_PHRASING, /* a way of asking for its source */
    UNIT_SENTENCE, /* this and those below can be shown as an answer */
    UNIT_ITEM,
    UNIT_ROW,
};

/* Texts are offsets, for index_text(). */
struct source {
    enum source_kind kind;
    guint32 key, title, url;
    guint32 body; /* an FAQ entry's answer as it was written */
    guint32 first_unit, end_unit;
    float least_price, most_price; /* NAN if it has none */
    guint32 is_on_sale;
};

struct unit {
    guint64 digest; /* of index_unit_text(): what its vector is stored under */
    enum unit_kind kind;
    guint32 source;
    guint32 block; /* the units of one paragraph, list or table share it */
    guint32 heading, text;
    guint32 word_count;
    guint32 wording; /* of a phrasing: its place in `features` */
};

/* A wording is a run of these, which ends at one of no weight: see wording.h. */
struct feature {
    guint16 bucket, weight;
};

/* What an index was made from. */
struct index_stamp {
    gint64 version;
    guint32 model; /* a hash of the name of whatever makes the vectors */
    guint32 width; /* of those */
};

struct index_head {
    guint64 format, size;
    struct index_stamp stamp;
    guint32 source_count, unit_count, term_count, posting_count;
    guint64 text_size, feature_count;
};

/* Its postings run up to the next term's. A term with none is a spelling or a code. */
struct index_term {
    guint32 hash, first_posting;
};

/* A posting is a unit's number, with this bit set if only its heading has the term. */
#define POSTING_IN_HEADING 0x80000000U

typedef struct index {
    const struct index_head *head;
    const struct unit *units;
    const struct source *sources;
    const struct index_term *terms; /* in order of hash, and one more to end the last */
    const guint32 *postings;
    const struct feature *features;
    const float *centre; /* the mean of the phrasings' unit vectors */
    const float *scales; /* for each unit; 0 while it has no vector */
    const char *texts;
    const gint8 *vectors;
    int file;
} Index;

/* Takes over the descriptor, which may be -1. NULL unless it is a whole index in this format. */
Index *index_map(int file);
void index_free(Index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, index_free)

/* Whether the path still names the file of this index, which may be NULL. */
bool index_is_at(const Index *index, const char *path);

/* Whether its file has lost its name, as when a newer one is renamed over it. */
bool index_is_replaced(const Index *index);

/* Points the members at their parts of a file that starts at `head`, and returns its size. */
size_t index_lay_out(Index *index, const struct index_head *head);

/* A stamp for `format`, which changes with the layout and with the way that texts are cut up. */
#define INDEX_FORMAT 0x3430584449445353U

static inline const char *index_text(const Index *index, guint32 offset)
{
    return index->texts + offset;
}

/* The unit under its heading, as the models read it. */
char *index_unit_text(const char *heading, const char *text);

char *index_read_unit(const Index *index, guint32 unit);

struct vector index_vector(const Index *index, guint32 unit);

struct postings {
    const guint32 *units;
    size_t count;
    bool is_known; /* also true of a spelling */
};

struct postings index_postings(const Index *index, guint32 term);
