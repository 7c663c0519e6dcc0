#include "search/places.h"

#include "base/text.h"
#include "search/terms.h"
#include "text/wordlist.h"
#include "text/words.h"

#define LIST "places"
#define LONGEST_NAME 3 /* in words */
#define LONGEST_FOLLOW_UP 5
#define NOT_A_PART "(?<!northern |western |south |new )" /* as Ireland is of Northern Ireland */

/* Capitals are kept, which tells the US from us. */
static bool is_named(const Index *index, const char *name)
{
    g_auto(GStrv) words = words_split(name);
    g_autofree char *upper = g_ascii_strup(name, -1);
    g_autofree char *pattern =
        g_strdup_printf(NOT_A_PART "%s\\b%s\\b", g_str_equal(upper, name) ? "(?-i)" : "", name);
    struct postings postings = index_postings(index, term_of(*words));

    for (const guint32 *at = postings.units; postings.count-- > 0; at++) {
        g_autofree char *text = index_read_unit(index, *at & ~POSTING_IN_HEADING);

        if (text_matches(text, pattern))
            return true;
    }
    return false;
}

/* The texts' name for the narrowest region around the place, or NULL. */
static char *find_region(const Index *texts, const char *place)
{
    const char *group = wordlist_group_of(LIST, place);
    g_auto(GStrv) names = group ? g_strsplit(group, " / ", -1) : NULL;

    if (!names)
        return NULL;
    for (char **name = names; *name; name++)
        if (is_named(texts, *name))
            return g_strdup(*name);

    g_autofree char *wider = g_ascii_strdown(*names, -1);

    return g_strcmp0(wordlist_group_of(LIST, wider), group) != 0 ? find_region(texts, wider) : NULL;
}

/* The longest place that the words begin with, or NULL. */
static char *place_at(char **words)
{
    g_autoptr(GString) phrase = g_string_new(NULL);
    char *place = NULL;

    for (int i = 0; i < LONGEST_NAME && words[i]; i++) {
        g_string_append(i > 0 ? g_string_append_c(phrase, ' ') : phrase, words[i]);
        if (wordlist_group_of(LIST, phrase->str)) {
            g_free(place);
            place = g_strdup(phrase->str);
        }
    }
    return place;
}

/* The place after "to" or else the first one; and of "Dublin, Ohio" the second. */
static char *find_destination(char **words, bool is_bare)
{
    char *destination = NULL;
    bool follows_it = false;

    for (char **word = words; *word; word++) {
        const char *before = word > words ? word[-1] : "";
        g_autofree char *place = place_at(word);
        bool is_led = wordlist_has("search", "before a place", before) || (is_bare && !*before);

        follows_it = place && (follows_it || g_str_equal(before, "to") || (is_led && !destination));
        if (follows_it) {
            for (const char *space = place; (space = strchr(space + 1, ' '));)
                word++;
            g_free(destination);
            destination = g_steal_pointer(&place);
        }
    }
    return destination;
}

char *places_rename(const char *question, struct placing *placing)
{
    g_auto(GStrv) words = words_split(question);
    bool is_bare = placing->follows_passage && g_strv_length(words) <= LONGEST_FOLLOW_UP;
    bool is_of_postage = is_bare;

    for (char **word = words; *word; word++)
        is_of_postage |= wordlist_has("search", "postage", *word);

    g_autofree char *place = is_of_postage ? find_destination(words, is_bare) : NULL;

    if (!place || is_named(placing->texts, place) ||
        index_postings(placing->products, term_of(place)).count > 0)
        return g_strdup(question);

    g_autofree char *region = find_region(placing->texts, place);
    g_autofree char *pattern = g_strdup_printf("(?i)\\b%s\\b", place);

    placing->is_unplaced = !region;
    return region ? text_rewrite(g_strdup(question), pattern, region) : g_strdup(question);
}
