/*
 * A word names a product as far as the shop uses it for nothing else. Where "Derwent" stands in one
 * title only it is a sure name, while "coffee", which is on every page, is hardly one.
 */
#include "search/naming.h"

#include <math.h>

#include "search/terms.h"
#include "text/wordlist.h"
#include "text/words.h"

#define SURE_ENOUGH 0.45F
#define ONLY_A_NAME 0.7F
#define UNLIKE 0.1F
#define ALIKE 0.42F
#define MOST_GROUPS 3
/* Against one use in running text. */
#define TITLE_USES 3.0F
#define LABEL_USES 1.5F
#define LABEL_WEIGHT 0.7F

struct match {
    guint64 words; /* a bit for each word of the query */
    float doubt;   /* that it is meant */
    bool is_titled;
    float fit; /* tells apart the products that share a word */
};

struct reading {
    Query *query;
    const Index *products, *texts;
    struct match *matches; /* for each product */
    float purity[64];      /* for each word: the share of its uses that are as a name */
};

static float find_purity(const struct reading *self, guint32 term)
{
    struct postings postings = index_postings(self->products, term);
    float naming = 0, other = (float)index_postings(self->texts, term).count;
    guint32 last = G_MAXUINT32;

    /* A product's title is its first unit and its labels the next, so its first posting tells. */
    for (const guint32 *at = postings.units; postings.count-- > 0; at++) {
        const struct unit *unit = &self->products->units[*at & ~POSTING_IN_HEADING];

        if (unit->source == last)
            continue;
        last = unit->source;
        if (*at & POSTING_IN_HEADING || unit->kind > UNIT_LABELS)
            other += 1;
        else
            naming += unit->kind == UNIT_TITLE ? TITLE_USES : LABEL_USES;
    }
    return naming > 0 ? naming / (naming + other + 0.2F) : 0;
}

/* "The kettle", "your big kettle". */
static bool is_definite(const Query *query, guint number)
{
    for (guint back = 1; back <= MIN(number, 4); back++) {
        const struct query_word *word = query_word(query, number - back);

        if (word->is_common)
            return g_str_equal(word->word, "the") || g_str_equal(word->word, "your");
    }
    return false;
}

/* Whether the title has the word itself or its singular, and not just one of the same stem. */
static bool is_in_title(const char *word, const char *title)
{
    size_t length = strlen(word);
    g_autofree char *singular = g_strndup(word, length > 4 ? length - 1 : length);

    return !g_str_is_ascii(title) || strcasestr(title, singular);
}

/* One word is a name only if the question means something like the title too: not "we live way
 * out". */
static float discount_chance(const struct reading *self, guint32 product)
{
    const struct match *match = &self->matches[product];
    const struct source *source = &self->products->sources[product];
    struct vector title = index_vector(self->products, source->first_unit);
    struct vector labels =
        index_vector(self->products, MIN(source->first_unit + 1, source->end_unit - 1));
    float likeness = MAX(vector_likeness(self->query->meaning, title),
                         vector_likeness(self->query->meaning, labels));
    guint word = g_bit_nth_lsf(match->words, -1);

    if (match->words & (match->words - 1) || is_definite(self->query, word))
        return 1;

    float share = !match->is_titled || is_in_title(query_word(self->query, word)->word,
                                                   index_text(self->products, source->title))
                      ? 1
                      : 0.6F;

    if (self->query->meaning.scale == 0 || title.scale == 0)
        return share;
    return share * CLAMP((likeness - UNLIKE) / (ALIKE - UNLIKE), 0.3F, 1);
}

static bool word_is(const Query *query, guint number, const char *word)
{
    return number < query->words->len && g_str_equal(query_word(query, number)->word, word);
}

/* In "the phone or the tablet", a word is as good a name as the one that it is set against. */
static float find_rival_purity(const struct reading *self, guint number)
{
    const Query *query = self->query;
    guint first = word_is(query, number + 1, "or") ? number : number - 3;
    guint rival = first == number ? number + 3 : first;

    return rival < query->words->len && word_is(query, first - 1, "the") &&
                   word_is(query, first + 1, "or") && word_is(query, first + 2, "the")
               ? find_purity(self, query_word(query, rival)->term)
               : 0;
}

static void match_word(struct reading *self, guint number)
{
    const struct query_word *word = query_word(self->query, number);
    struct postings postings = index_postings(self->products, word->term);
    float purity = self->purity[number] =
        fmaxf(find_purity(self, word->term), find_rival_purity(self, number));
    guint32 last = G_MAXUINT32;

    /* "Stock", "long" or "large" names nothing, but may still tell a stock pot from another pot. */
    if (!query_is_open(word) || wordlist_group_of("search", word->word) ||
        !g_ascii_isalpha(*word->word) || strlen(word->word) < 3)
        purity = MIN(purity, 0.1F);
    else if (is_definite(self->query, number))
        purity = 1 - (1 - purity) * (purity > 0.15F ? 0.55F : 1);
    else
        purity *= 0.85F;

    for (const guint32 *at = postings.units; purity > 0 && postings.count-- > 0; at++) {
        const struct unit *unit = &self->products->units[*at & ~POSTING_IN_HEADING];
        struct match *match = &self->matches[unit->source];
        bool is_title = unit->kind == UNIT_TITLE;

        if (*at & POSTING_IN_HEADING || unit->kind > UNIT_LABELS || unit->source == last)
            continue;
        last = unit->source;
        /* Two words of a title in a row are seldom chance. */
        if (is_title && number > 0 && match->words >> (number - 1) & 1)
            match->doubt *= 0.5F;
        match->is_titled |= is_title;
        match->words |= (guint64)1 << number;
        match->doubt *= 1 - (is_title ? purity : MIN(purity, LABEL_WEIGHT));
        match->fit += (is_title ? 1 : LABEL_WEIGHT) * (0.2F + purity);
    }
}

/* The product that fits best among those named by none of the `taken` words alone; or -1. */
static gint64 find_best(const struct reading *self, guint64 taken)
{
    gint64 best = -1;

    for (guint32 product = 0; product < self->products->head->source_count; product++) {
        const struct match *match = &self->matches[product];
        guint64 fresh = match->words & ~taken;
        float purest = 0;

        for (guint i = 0; taken && fresh >> i; i++)
            if (fresh >> i & 1 && query_is_open(query_word(self->query, i)) &&
                (query_has(self->query, "joins") ||
                 (i > 0 && g_str_equal(query_word(self->query, i - 1)->word, "the"))))
                purest = MAX(purest, self->purity[i]);
        if (fresh && 1 - match->doubt >= SURE_ENOUGH && (!taken || purest >= SURE_ENOUGH) &&
            (best < 0 || match->fit > self->matches[best].fit))
            best = product;
    }
    return best;
}

/* Adds the products that fit as well as `best` does, by the same words. */
static void add_group(const struct reading *self, const struct match *best, GArray *products)
{
    for (guint32 product = 0; product < self->products->head->source_count; product++)
        if (self->matches[product].words == best->words &&
            self->matches[product].fit >= 0.69F * best->fit)
            g_array_append_val(products, product);
}

/* The question with "item" for the product's name. With `title`, common words of it go too. */
static char *leave_unnamed(const struct reading *self, guint64 taken, const char *title)
{
    g_auto(GStrv) pieces = g_strsplit(self->query->text, " ", -1);
    GString *text = g_string_new(NULL);
    bool follows_name = false;

    for (char **piece = pieces; *piece; piece++) {
        g_auto(GStrv) words = words_split(*piece);
        bool is_name = false;

        for (guint i = 0; *words && i < self->query->words->len; i++)
            is_name |= taken >> i & 1 &&
                       (self->purity[i] >= ONLY_A_NAME || (title && is_in_title(*words, title))) &&
                       query_word(self->query, i)->term == term_of(*words);
        if (!is_name || !follows_name)
            g_string_append_printf(text, "%s ", is_name ? "item" : *piece);
        follows_name = is_name;
    }
    return g_strchomp(g_string_free(text, FALSE));
}

Naming *naming_read(Query *query, const Index *products, const Index *texts, bool asks_offer)
{
    guint32 count = products->head->source_count;
    g_autofree struct match *matches = g_new(struct match, count + 1);
    struct reading self = {query, products, texts, matches};
    Naming *naming = g_new0(Naming, 1);
    g_autoptr(GString) named = g_string_new(NULL);
    guint64 taken = 0, open = 0, listed = 0;

    for (guint32 product = 0; product < count; product++)
        matches[product] = (struct match){.doubt = 1};
    for (guint i = 0; i < MIN(query->words->len, G_N_ELEMENTS(self.purity) - 1); i++) {
        open |= (guint64)query_is_open(query_word(query, i)) << i;
        listed |= (guint64)(wordlist_group_of("search", query_word(query, i)->word) != NULL) << i;
        if (!query_word(query, i)->is_common && !query_word(query, i)->is_spent)
            match_word(&self, i);
    }

    naming->strengths = g_new(float, count + 1);
    for (guint32 product = 0; product < count; product++) {
        struct match *match = &matches[product];

        naming->strengths[product] =
            (1 - match->doubt) * (match->words ? discount_chance(&self, product) : 0);
        /* "How much is the hub?", in a shop whose pages speak of hubs throughout. */
        if (asks_offer && match->is_titled && !(open & ~match->words) && open & ~listed)
            naming->strengths[product] = MAX(naming->strengths[product], ONLY_A_NAME);
        match->doubt = 1 - naming->strengths[product];
    }
    naming->products = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (gint64 best; naming->groups < MOST_GROUPS && (best = find_best(&self, taken)) >= 0;) {
        add_group(&self, &matches[best], naming->products);
        naming->strength = MAX(naming->strength, naming->strengths[best]);
        naming->groups++;
        taken |= matches[best].words;
    }
    naming->unnamed = leave_unnamed(&self, taken, NULL);
    naming->bare = leave_unnamed(
        &self, taken,
        naming->products->len == 1
            ? index_text(products,
                         products->sources[g_array_index(naming->products, guint32, 0)].title)
            : NULL);
    for (guint i = 0; i < query->words->len; i++) {
        query_word(query, i)->is_spent |= taken >> i & 1;
        if (taken >> i & 1)
            g_string_append_printf(named, "%s ", query_word(query, i)->word);
    }
    naming->named = g_strdup(named->str);
    return naming;
}

static void mention(const Index *texts, const char *word, float strength, float *mentions)
{
    struct postings postings = index_postings(texts, term_of(word));

    for (const guint32 *at = postings.units; postings.count-- > 0; at++)
        if (!(*at & POSTING_IN_HEADING))
            mentions[*at] = MAX(mentions[*at], strength);
}

static void mention_name(const Index *texts, const char *name, float *mentions)
{
    g_auto(GStrv) words = words_split(name);

    for (char **word = words; *word; word++)
        if (g_ascii_isalpha(**word) && !wordlist_group_of("search", *word))
            mention(texts, *word, query_rarity((const Index *[]){texts, NULL}, term_of(*word)),
                    mentions);
}

float *naming_mentions(const Naming *naming, const GArray *subject, const Index *products,
                       const Index *texts)
{
    float *mentions = g_new0(float, texts->head->unit_count + 1);

    if (subject && subject->len != 1)
        mention_name(texts, naming->named, mentions);
    if (!subject || subject->len != 1)
        return mentions;

    const struct source *product = &products->sources[g_array_index(subject, guint32, 0)];

    for (guint32 unit = product->first_unit;
         unit < product->end_unit && products->units[unit].kind <= UNIT_LABELS; unit++)
        mention_name(texts, index_text(products, products->units[unit].text), mentions);
    for (const char *const *word = wordlist_phrases("search", "marked down");
         product->is_on_sale && *word; word++)
        mention(texts, *word, 1, mentions);
    return mentions;
}

void naming_free(Naming *naming)
{
    g_array_unref(naming->products);
    g_free(naming->strengths);
    g_free(naming->bare);
    g_free(naming->named);
    g_free(naming->unnamed);
    g_free(naming);
}
