#include "search/query.h"

#include <math.h>

#include "search/terms.h"
#include "text/speller.h"
#include "text/wordlist.h"
#include "text/words.h"

#define MOST_WORDS 60
#define COMMON_WEIGHT 0.15F /* of a word like "the" */
#define HEADING_WEIGHT 0.8F /* of a word that is only in the heading */
#define UNKNOWN_WEIGHT 0.5F /* of a word that no unit has: it is often only chatter */
#define MEANING_SHARE 0.7F

static bool knows_term(const Index *const *indexes, guint32 term)
{
    while (*indexes && !index_postings(*indexes, term).is_known)
        indexes++;
    return *indexes != NULL;
}

static bool knows_spelling(const char *word, const void *indexes)
{
    return knows_term(indexes, term_of_spelling(word));
}

float query_rarity(const Index *const *indexes, guint32 term)
{
    /* The start keeps a word from seeming common because there are few units. */
    float units = 20, having = 0;

    for (; *indexes; indexes++) {
        units += (float)(*indexes)->head->unit_count;
        having += (float)index_postings(*indexes, term).count;
    }
    return logf((units + 1) / (having + 1)) / logf(units + 1);
}

static void clear_word(void *word)
{
    g_free(((struct query_word *)word)->word);
}

/* Whether the indexes have the word or an inflection: "installation" is none of "instalment". */
static bool knows_form(const Index *const *indexes, const char *word)
{
    static const char *const endings[] = {"",  "s",   "e",   "es", "d",   "ed", "ing",
                                          "y", "ies", "ied", "er", "est", "ly"};
    size_t length = strlen(word);

    for (size_t cut = 0; cut < G_N_ELEMENTS(endings); cut++) {
        if (!g_str_has_suffix(word, endings[cut]))
            continue;
        for (size_t added = 0; added < G_N_ELEMENTS(endings); added++) {
            g_autofree char *form = g_strdup_printf("%.*s%s", (int)(length - strlen(endings[cut])),
                                                    word, endings[added]);

            if (knows_spelling(form, indexes) && term_of(form) == term_of(word))
                return true;
        }
    }
    return false;
}

/* "Pro book" and "key board" may be one word to the shop. */
static char *join_if_one(char **word, const Index *const *indexes)
{
    g_autofree char *joined = g_strconcat(word[0], word[1], NULL);
    bool is_one = word[1] && !words_is_common(word[0]) && !words_is_common(word[1]) &&
                  knows_spelling(joined, indexes) &&
                  !(knows_term(indexes, term_of(word[0])) && knows_term(indexes, term_of(word[1])));

    return is_one ? g_steal_pointer(&joined) : NULL;
}

/* The words as they were meant. Each that is mended is mended in the text too, for the models. */
static GPtrArray *read_words(GString *text, const Index *const *indexes, const Encoder *dictionary)
{
    g_auto(GStrv) typed = words_split(text->str);
    GPtrArray *meant = g_ptr_array_new();

    for (char **word = typed; *word && meant->len < MOST_WORDS; word++) {
        char *joined = join_if_one(word, indexes);

        if (joined) {
            g_ptr_array_add(meant, joined);
            word++;
        } else if (wordlist_group_of("search", *word) || knows_term(indexes, term_of(*word)) ||
                   (dictionary && encoder_knows_word(dictionary, *word))) {
            g_ptr_array_add(meant, g_strdup(*word));
        } else {
            guint count = meant->len;
            const char *at = strcasestr(text->str, *word);

            speller_mend(*word, knows_spelling, indexes, meant);
            if (at && meant->len == count + 1 && !g_str_equal(meant->pdata[count], *word)) {
                gssize place = at - text->str;

                g_string_insert(g_string_erase(text, place, (gssize)strlen(*word)), place,
                                meant->pdata[count]);
            }
        }
    }
    return meant;
}

Query *query_new(const char *text, const Index *const *indexes, const Encoder *dictionary)
{
    GString *mended = g_string_new(text), *plain = g_string_new(" ");
    g_autoptr(GPtrArray) meant = read_words(mended, indexes, dictionary);
    Query *query = g_new0(Query, 1);

    query->words = g_array_new(FALSE, FALSE, sizeof(struct query_word));
    g_array_set_clear_func(query->words, clear_word);
    for (guint i = 0; i < meant->len; i++) {
        char *spelling = meant->pdata[i];
        guint32 term = term_of(spelling);
        struct query_word word = {spelling, term, query_rarity(indexes, term),
                                  words_is_common(spelling),
                                  knows_term(indexes, term) && knows_form(indexes, spelling)};

        g_array_append_val(query->words, word);
        g_string_append_printf(plain, "%s ", spelling);
    }
    query->text = g_string_free(mended, FALSE);
    query->plain = g_string_free(plain, FALSE);
    return query;
}

bool query_has(const Query *query, const char *group)
{
    const char *const *phrase = wordlist_phrases("search", group);

    while (*phrase && !words_find(query->plain, *phrase))
        phrase++;
    return *phrase != NULL;
}

void query_spend(Query *query, const char *word)
{
    guint32 term = term_of(word);

    for (guint i = 0; i < query->words->len; i++)
        query_word(query, i)->is_spent |= query_word(query, i)->term == term;
}

bool query_spend_group(Query *query, const char *group)
{
    for (const char *const *phrase = wordlist_phrases("search", group); *phrase; phrase++) {
        g_auto(GStrv) words = words_find(query->plain, *phrase) ? words_split(*phrase) : NULL;

        for (char **word = words; word && *word; word++)
            query_spend(query, *word);
    }
    return query_has(query, group);
}

bool query_is_open(const struct query_word *word)
{
    return !word->is_spent && !word->is_common && !wordlist_has("search", "shopping", word->word);
}

guint query_count_open(const Query *query)
{
    guint count = 0;

    for (guint i = 0; i < query->words->len; i++)
        count += query_is_open(query_word(query, i));
    return count;
}

bool query_asks_only_measures(const Query *query)
{
    for (guint i = 0; i < query->words->len; i++)
        if (query_is_open(query_word(query, i)) &&
            !wordlist_has("search", "measures", query_word(query, i)->word))
            return false;
    return true;
}

void query_set_meaning(Query *query, GBytes *packed)
{
    query->packed = packed;
    query->meaning = vector_of(packed);
}

void query_free(Query *query)
{
    g_clear_pointer(&query->packed, g_bytes_unref);
    g_array_unref(query->words);
    g_free(query->plain);
    g_free(query->text);
    g_free(query);
}

static float weight_of(const Query *query, guint number, bool spares_spent)
{
    const struct query_word *word = query_word(query, number);

    for (guint earlier = 0; earlier < number; earlier++)
        if (query_word(query, earlier)->term == word->term)
            return 0;
    return word->rarity * (word->is_common || (word->is_spent && spares_spent) ? COMMON_WEIGHT
                           : word->is_known                                    ? 1
                                                                               : UNKNOWN_WEIGHT);
}

static float *match(const Query *query, const Index *index, bool spares_spent)
{
    float *shares = g_new0(float, index->head->unit_count + 1), total = FLT_MIN;

    for (guint i = 0; i < query->words->len; i++)
        total += weight_of(query, i, spares_spent);
    for (guint i = 0; i < query->words->len; i++) {
        struct postings postings = index_postings(index, query_word(query, i)->term);
        float share = weight_of(query, i, spares_spent) / total;

        for (const guint32 *at = postings.units; share > 0 && postings.count-- > 0; at++)
            shares[*at & ~POSTING_IN_HEADING] +=
                *at & POSTING_IN_HEADING ? HEADING_WEIGHT * share : share;
    }
    return shares;
}

float *query_match_words(const Query *query, const Index *index)
{
    return match(query, index, false);
}

float *query_match_unspent_words(const Query *query, const Index *index)
{
    return match(query, index, true);
}

float query_blend(const Query *query, const Index *index, guint32 unit, float words)
{
    struct vector vector = index_vector(index, unit);

    /* Of two units with the same words, the shorter is more about them. */
    words *= 1 - 0.3F * (float)MIN(index->units[unit].word_count, 60) / 60;
    if (query->meaning.scale == 0 || vector.scale == 0)
        return words;
    return MEANING_SHARE * vector_likeness(query->meaning, vector) + (1 - MEANING_SHARE) * words;
}

void hits_offer(struct hit *hits, size_t *count, size_t most, struct hit hit)
{
    size_t at = *count < most ? (*count)++ : most;

    for (; at > 0 && hits[at - 1].score < hit.score; at--)
        if (at < most)
            hits[at] = hits[at - 1];
    if (at < most)
        hits[at] = hit;
}
