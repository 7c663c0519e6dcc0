/*
 * Cosines are taken about the mean of all entries. That discards what the whole FAQ has in common,
 * and puts models whose cosines all lie near 0.8 on the same scale as the others.
 */
#include "search/meanings.h"

#include <math.h>

#define SHARE_OF_SCORE 0.6F
#define FEWEST_ENTRIES 4 /* the mean of fewer is too like each of them */

struct meaning {
    gint8 *vector;  /* NULL if the entry has none */
    float scale;    /* makes it a unit vector */
    float distance; /* of that unit vector from the centre */
};

struct meanings {
    size_t count, dimensions;
    struct meaning *entries;
    float *centre;
};

char *meanings_pack(const GPtrArray *vectors)
{
    guint dimensions = ((const GArray *)vectors->pdata[0])->len;
    g_autofree float *sum = g_new0(float, dimensions);
    g_autofree gint8 *bytes = g_new(gint8, dimensions);
    float largest = FLT_MIN;

    for (guint v = 0; v < vectors->len; v++) {
        const GArray *vector = vectors->pdata[v];

        for (guint d = 0; d < MIN(dimensions, vector->len); d++)
            sum[d] += g_array_index(vector, float, d);
    }
    for (guint d = 0; d < dimensions; d++)
        largest = MAX(largest, fabsf(sum[d]));
    for (guint d = 0; d < dimensions; d++)
        bytes[d] = (gint8)lrintf(sum[d] / largest * G_MAXINT8);
    return g_base64_encode((const guchar *)bytes, dimensions);
}

static bool unpack(Meanings *self, const char *packed, struct meaning *meaning)
{
    gsize dimensions = 0;
    g_autofree gint8 *vector = packed ? (gint8 *)g_base64_decode(packed, &dimensions) : NULL;
    float squares = 0;

    for (size_t d = 0; d < dimensions; d++)
        squares += (float)(vector[d] * vector[d]);
    if (squares == 0 || (self->dimensions && dimensions != self->dimensions))
        return false;
    self->dimensions = dimensions;
    *meaning = (struct meaning){g_steal_pointer(&vector), 1 / sqrtf(squares)};
    return true;
}

static void find_centre(Meanings *self, size_t embedded)
{
    struct meaning *end = self->entries + self->count;

    self->centre = g_new0(float, self->dimensions);
    for (struct meaning *each = self->entries; each < end; each++)
        for (size_t d = 0; each->vector && d < self->dimensions; d++)
            self->centre[d] += each->scale * (float)each->vector[d] / (float)embedded;
    for (struct meaning *each = self->entries; each < end; each++) {
        float squares = FLT_EPSILON;

        for (size_t d = 0; each->vector && d < self->dimensions; d++) {
            float offset = each->scale * (float)each->vector[d] - self->centre[d];

            squares += offset * offset;
        }
        each->distance = sqrtf(squares);
    }
}

Meanings *meanings_new(json_object *entries)
{
    Meanings *self = g_new0(Meanings, 1);
    size_t embedded = 0;

    self->count = json_length(entries);
    self->entries = g_new0(struct meaning, self->count);
    JSON_FOREACH (entry, entries)
        embedded += unpack(self, json_get_text(entry, "embedding"), &self->entries[entry_index]);
    if (embedded < FEWEST_ENTRIES) {
        meanings_free(self);
        return NULL;
    }
    find_centre(self, embedded);
    return self;
}

void meanings_free(Meanings *meanings)
{
    if (!meanings)
        return;
    for (size_t i = 0; i < meanings->count; i++)
        g_free(meanings->entries[i].vector);
    g_free(meanings->entries);
    g_free(meanings->centre);
    g_free(meanings);
}

bool meanings_blend(const Meanings *meanings, const GArray *query, float *scores)
{
    if (query->len != meanings->dimensions)
        return false;

    g_autofree float *offset = g_new(float, query->len);
    float squares = FLT_EPSILON, along_centre = 0;

    for (guint d = 0; d < query->len; d++) {
        offset[d] = g_array_index(query, float, d) - meanings->centre[d];
        squares += offset[d] * offset[d];
        along_centre += offset[d] * meanings->centre[d];
    }
    for (size_t i = 0; i < meanings->count; i++) {
        const struct meaning *entry = &meanings->entries[i];
        float dot = 0;

        if (!entry->vector)
            continue;
        for (guint d = 0; d < query->len; d++)
            dot += offset[d] * (float)entry->vector[d];

        float cosine = (entry->scale * dot - along_centre) / (entry->distance * sqrtf(squares));

        scores[i] += SHARE_OF_SCORE * (cosine - scores[i]);
    }
    return true;
}
