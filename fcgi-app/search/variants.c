#include "search/variants.h"

#include <math.h>

#include "base/text.h"
#include "search/terms.h"
#include "text/wordlist.h"
#include "text/words.h"

/* Words between spaces, with figures parted from units and each size spelt one way: " 1 kg xl ". */
static char *spell(const char *text)
{
    char *parted = text_rewrite(g_strdup(text), "(?<=\\d)[xX×](?=\\d)", " ");

    parted = text_rewrite(parted, "(?<=\\d)(?=\\pL)(?![xX][lL]\\b)", " ");
    parted = text_rewrite(parted, "(?i)\\bno\\. ?(?=\\d)", ""); /* a number, and no refusal */
    parted = text_rewrite(parted, "\\b0+(?=\\d)", "");
    parted = text_rewrite(parted, "(?<=\\d)[.,](?=\\d)", "p");

    g_auto(GStrv) words = words_split(parted);
    g_autofree char *joined = g_strjoinv(" ", words);
    GString *spelt = g_string_new(NULL);

    g_string_printf(spelt, " %s ", joined);
    for (int by_length = 1; by_length >= 0; by_length--) {
        for (const char *const *pair = wordlist_phrases("search", "spellings"); *pair; pair++) {
            const char *other = strchr(*pair, '=') + 1;

            if ((strchr(other, ' ') != NULL) != by_length || !strstr(spelt->str, other))
                continue;

            g_autofree char *from = g_strdup_printf(" %s ", other);
            g_autofree char *to = g_strdup_printf(" %.*s ", (int)(other - 1 - *pair), *pair);

            g_string_replace(spelt, from, to, 0);
        }
    }
    g_free(parted);
    return g_string_free(spelt, FALSE);
}

static GStrv split_spelt(const char *text)
{
    g_autofree char *spelt = spell(text);

    return words_split(spelt);
}

static bool has_word(char **words, const char *word)
{
    while (*words && term_of(*words) != term_of(word))
        words++;
    return *words != NULL;
}

const char *variants_value(json_object *variant, const char *option)
{
    JSON_FOREACH (each, json_get(variant, "options"))
        if (g_strcmp0(json_get_text(each, "name") ?: "", option) == 0)
            return json_get_text(each, "value");
    return NULL;
}

static bool is_listed(json_object *list, const char *text)
{
    JSON_FOREACH (each, list)
        if (g_strcmp0(json_object_get_string(each), text) == 0)
            return true;
    return false;
}

json_object *variants_list_options(json_object *variants)
{
    json_object *options = json_object_new_object();

    JSON_FOREACH (variant, variants) {
        JSON_FOREACH (option, json_get(variant, "options")) {
            const char *name = json_get_text(option, "name") ?: "";
            const char *value = json_get_text(option, "value");

            if (!json_get(options, name))
                json_set(options, name, json_object_new_array());
            if (value && !is_listed(json_get(options, name), value))
                json_object_array_add(json_get(options, name), json_object_new_string(value));
        }
    }
    return options;
}

/* The values that have the most of the asked words, not counting a word that they all have. */
static json_object *choose_by_name(char **asked, char **title, json_object *values)
{
    g_autoptr(GPtrArray) spelt = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    json_object *chosen = json_object_new_array();
    double most = 0;

    JSON_FOREACH (value, values)
        g_ptr_array_add(spelt, split_spelt(json_object_get_string(value)));
    JSON_FOREACH (value, values) {
        double score = 0, missing = 0;

        for (char **word = spelt->pdata[value_index]; *word; word++) {
            guint having = 0;

            for (guint other = 0; other < spelt->len; other++)
                having += has_word(spelt->pdata[other], *word);
            if (having == spelt->len || words_is_common(*word) || has_word(title, *word))
                continue;
            *(has_word(asked, *word) ? &score : &missing) += 1;
        }
        /* A figure alone is a quantity, unless the rest of the value is there too. */
        score = score > 0 ? score - 0.01 * MIN(missing, 1) : 0;
        if (score > most && json_length(chosen) > 0)
            json_object_array_del_idx(chosen, 0, json_length(chosen));
        if (score > 0 && score >= most)
            json_object_array_add(chosen, json_object_get(value));
        most = MAX(most, score);
    }
    return chosen;
}

/* Whether the value is named only to turn it down: "rather than loose", "not the blue". */
static bool is_declined(char **asked, json_object *value)
{
    g_auto(GStrv) words = split_spelt(json_object_get_string(value));
    bool declines = false;

    for (char **word = asked; *word; word++) {
        if (declines && has_word(words, *word))
            return true;
        if (!g_str_equal(*word, "the"))
            declines =
                wordlist_has("search", "declines", *word) &&
                (!g_str_equal(*word, "of") || (word > asked && g_str_equal(word[-1], "instead")));
    }
    return false;
}

static void choose_others(json_object *values, json_object *unwanted, json_object *chosen)
{
    JSON_FOREACH (value, values)
        if (!is_listed(unwanted, json_object_get_string(value)))
            json_object_array_add(chosen, json_object_get(value));
}

static double least_price(json_object *variants, const char *option, json_object *value)
{
    double least = INFINITY;

    JSON_FOREACH (variant, variants)
        if (g_strcmp0(variants_value(variant, option), json_object_get_string(value)) == 0)
            least = MIN(least, json_get_double(variant, "price"));
    return least;
}

/* The bigger size is the dearer one. An option whose values cost the same is not a size. */
static void choose_by_size(int direction, json_object *variants, const char *option,
                           json_object *values, json_object *chosen)
{
    json_object *best = json_at(values, 0);
    bool differs = false;

    JSON_FOREACH (value, values) {
        double more = least_price(variants, option, value) - least_price(variants, option, best);

        differs |= more != 0;
        if (more * direction > 0)
            best = value;
    }
    if (differs)
        json_object_array_add(chosen, json_object_get(best));
}

static void spend_text(Query *query, const char *text)
{
    g_auto(GStrv) known = split_spelt(text);

    for (guint i = 0; i < query->words->len; i++) {
        struct query_word *word = query_word(query, i);
        g_auto(GStrv) parts = word->is_common ? NULL : split_spelt(word->word);

        for (char **part = parts; part && *part; part++)
            word->is_spent |= has_word(known, *part);
    }
}

json_object *variants_choose(Query *query, const char *title, json_object *variants,
                             json_object *earlier)
{
    g_autoptr(json_object) options = variants_list_options(variants);
    g_auto(GStrv) asked = split_spelt(query->text);
    g_auto(GStrv) titled = split_spelt(title);
    json_object *choice = json_object_new_object();
    int size = query_has(query, "larger") - query_has(query, "smaller");

    json_object_object_foreach (options, option, values) {
        g_autoptr(json_object) chosen = choose_by_name(asked, titled, values);
        g_auto(GStrv) name = split_spelt(option);
        bool is_named = *name && has_word(asked, *name);

        if (json_length(chosen) == 0 && size != 0) {
            choose_by_size(size, variants, option, values, chosen);
            if (json_length(chosen) > 0)
                query_spend_group(query, size > 0 ? "larger" : "smaller");
        }
        /* "The other colour". */
        if (json_length(chosen) == 0 && is_named && has_word(asked, "other"))
            choose_others(values, json_get(earlier, option), chosen);
        JSON_FOREACH (value, chosen)
            spend_text(query, json_object_get_string(value));
        if (json_length(chosen) == 1 && is_declined(asked, json_at(chosen, 0))) {
            g_autoptr(json_object) unwanted = chosen;

            choose_others(values, unwanted, chosen = json_object_new_array());
        }
        spend_text(query, option);
        if (json_length(chosen) > 0)
            json_set(choice, option, json_object_get(chosen));
        else if (!is_named && json_get(earlier, option))
            json_set(choice, option, json_object_get(json_get(earlier, option)));
    }
    return choice;
}

bool variants_is_chosen(json_object *variant, json_object *choice)
{
    json_object_object_foreach (choice, option, values) {
        if (!is_listed(values, variants_value(variant, option)))
            return false;
    }
    return true;
}
