/* Shows what the FAQ and the pages say. */
#include "agent/search/search.h"
#include "search/excerpt.h"

#define CLOSE_RATIO 7    /* of the odds, within which a second passage is shown too */
#define FRAME_WORDS 6    /* a passage's heading and source */
#define TABLE_WORDS 62   /* where a row answers, little else is wanted */
#define EXTRA_PASSAGES 4 /* for a model, in all */
#define EXTRA_RATIO 20   /* to the best of all candidates: remoter ones mislead a small model */
#define EXTRA_WORDS 60

void search_show_passage(Search *search, guint32 number, int *words, bool is_extra)
{
    const Index *index = search->texts;
    const struct unit *unit = &index->units[number];
    const struct source *source = &index->sources[unit->source];
    const char *title = index_text(index, source->title);
    g_autofree char *text = excerpt_of(index, number, words);
    bool is_page = source->kind == SOURCE_PAGE;
    json_object *passage = json_texts("heading", is_page ? index_text(index, unit->heading) : title,
                                      "text", text, "source", is_page ? title : NULL, "url",
                                      source->url ? index_text(index, source->url) : NULL, "entry",
                                      is_page ? NULL : index_text(index, source->key), NULL);

    json_set_int(passage, "digest", (gint64)unit->digest);
    json_set_bool(passage, "is_row", unit->kind == UNIT_ROW);
    json_set_bool(passage, "is_extra", is_extra);
    json_object_array_add(json_get(search->result, "passages"), passage);
}

/* An item of a list is shown with its neighbours, among which may be a later candidate. */
bool search_shows(const Search *search, guint32 unit)
{
    int none = 0;
    g_autofree char *text = excerpt_of(search->texts, unit, &none);

    JSON_FOREACH (passage, json_get(search->result, "passages"))
        if (strstr(json_get_text(passage, "text"), text))
            return true;
    return search_has_shown(search, "passages", "text", text);
}

static bool has_rival(const Search *self, const GArray *candidates, const struct candidate *best)
{
    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *other = candidate_at(candidates, i);

        if (other->index == self->texts && search_is_close(other, best, CLOSE_RATIO) &&
            candidate_unit(other)->block != candidate_unit(best)->block)
            return true;
    }
    return false;
}

/* The fewest words in which the candidate can be shown. */
static int least_words(const Search *self, const struct candidate *candidate)
{
    int words = 0;

    g_free(excerpt_of(self->texts, candidate->unit, &words));
    return FRAME_WORDS - words;
}

/* Beyond what a customer would be shown. The vote leaves an FAQ's runner-up almost no chance. */
static bool is_for_model_too(const GArray *candidates, const struct candidate *candidate,
                             size_t shown)
{
    return (shown == 1 && candidate->outvoted > 0) ||
           (shown < EXTRA_PASSAGES && candidate->chance >= DOUBTFUL / 2 &&
            search_is_close(candidate, candidate_at(candidates, 0), EXTRA_RATIO));
}

int search_show_passages(Search *search, const GArray *candidates, int words, guint most)
{
    const struct candidate *best = search_best_of(candidates, search->texts);
    json_object *passages = json_get(search->result, "passages");
    int left =
        best->index && candidate_unit(best)->kind == UNIT_ROW ? MIN(words, TABLE_WORDS) : words;
    int given = left;

    for (guint i = 0; i < candidates->len; i++) {
        const struct candidate *candidate = candidate_at(candidates, i);

        if (candidate->index != search->texts || search_shows(search, candidate->unit))
            continue;
        if (json_length(passages) < most &&
            (candidate == best ||
             (search_is_close(candidate, best, CLOSE_RATIO) && candidate->chance >= DOUBTFUL &&
              least_words(search, candidate) <= left))) {
            bool shares = candidate == best && most > 1 && has_rival(search, candidates, best);
            int share = (shares ? left * 3 / 5 : left) - FRAME_WORDS;

            left -= share + FRAME_WORDS;
            search_show_passage(search, candidate->unit, &share, false);
            left += share;
        } else if (search->is_for_model &&
                   is_for_model_too(candidates, candidate, json_length(passages))) {
            search_show_passage(search, candidate->unit, &(int){EXTRA_WORDS}, true);
        }
    }
    return given - left;
}
