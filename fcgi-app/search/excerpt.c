#include "search/excerpt.h"

#include "base/text.h"

#define LONGEST_WHOLE_ANSWER 160

static int count_words(const Index *index, guint32 first, guint32 end)
{
    int count = 0;

    for (guint32 unit = first; unit < end; unit++)
        if (index->units[unit].kind >= UNIT_SENTENCE)
            count += (int)index->units[unit].word_count;
    return count;
}

/* A list ends with its block, but the paragraphs under one heading belong together. */
static bool belongs_with(const struct unit *unit, const struct unit *found)
{
    return unit->block == found->block ||
           (found->kind == UNIT_SENTENCE && unit->kind == UNIT_SENTENCE &&
            unit->source == found->source && unit->heading == found->heading);
}

/* Takes the unit's words off the budget, if it belongs with the one that was found and they fit. */
static bool afford(const Index *index, guint32 unit, const struct unit *found, int *words)
{
    if (unit >= index->head->unit_count || !belongs_with(&index->units[unit], found) ||
        (int)index->units[unit].word_count > *words)
        return false;
    *words -= (int)index->units[unit].word_count;
    return true;
}

char *excerpt_of(const Index *index, guint32 unit, int *words)
{
    const struct source *source = &index->sources[index->units[unit].source];
    int length = source->body ? count_words(index, source->first_unit, source->end_unit) : 0;
    GString *text = g_string_new(NULL);

    if (source->body && length <= LONGEST_WHOLE_ANSWER) {
        *words -= length;
        return g_string_free(g_string_append(text, index_text(index, source->body)), FALSE);
    }
    while (index->units[unit].kind < UNIT_SENTENCE && unit + 1 < source->end_unit)
        unit++;

    const struct unit *found = &index->units[unit];
    guint32 first = unit, end = unit + 1;

    *words -= (int)found->word_count;
    for (bool grew = found->kind != UNIT_ROW; grew;) {
        /* A section tends to begin with its main point. */
        bool before = afford(index, first - 1, found, words);
        bool after = afford(index, end, found, words);

        end += after;
        first -= before;
        grew = after || before;
    }
    for (unit = first; unit < end; unit++) {
        const char *piece = index_text(index, index->units[unit].text);

        if (unit > first)
            g_string_append_c(text, found->kind == UNIT_SENTENCE ? ' ' : '\n');
        if (found->kind != UNIT_SENTENCE)
            g_string_append(text, "- ");
        if (source->body)
            g_string_append(text, piece);
        else
            text_append_literal(text, piece);
    }
    return g_string_free(text, FALSE);
}

char *excerpt_of_product(const Index *index, guint32 product, const GArray *units, int words)
{
    const struct source *source = &index->sources[product];
    g_autofree bool *is_shown = g_new0(bool, source->end_unit - source->first_unit);
    GString *text = g_string_new(NULL);
    bool is_first = true;

    for (guint i = 0; i < units->len; i++) {
        guint32 unit = g_array_index(units, guint32, i);
        bool *shown = &is_shown[unit - source->first_unit];

        if (index->units[unit].kind < UNIT_SENTENCE || *shown)
            continue;
        *shown = is_first || (int)index->units[unit].word_count <= words;
        words -= *shown ? (int)index->units[unit].word_count : 0;
        is_first = false;
    }
    for (guint32 unit = source->first_unit; unit < source->end_unit; unit++) {
        if (!is_shown[unit - source->first_unit])
            continue;
        if (text->len > 0)
            g_string_append(text, strchr(".!?:", text->str[text->len - 1]) ? " " : ". ");
        g_string_append(text, index_text(index, index->units[unit].text));
    }
    return g_string_free(text, FALSE);
}
