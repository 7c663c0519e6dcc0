#include "search/places.h"

#include "base/text.h"
#include "search/terms.h"
#include "text/wordlist.h"
#include "text/words.h"

#define LIST "places"
#define LONGEST_FOLLOW_UP 5
#define NOT_A_PART "(?<!northern |western |south |new )" /* as Ireland is of Northern Ireland */

/* Whether the index has the name. One in capitals must match in case: "US" is not "us". */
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

/* The place after "to" or else the first one; and of "Dublin, Ohio" the second. */
static char *find_destination(char **words, bool is_bare)
{
    char *destination = NULL;
    bool follows_it = false;

    for (char **word = words; *word; word++) {
        const char *before = word > words ? word[-1] : "";
        int length = wordlist_match(LIST, NULL, word);
        bool is_led = wordlist_has("search", "before a place", before) || (is_bare && !*before);

        follows_it =
            length && (follows_it || g_str_equal(before, "to") || (is_led && !destination));
        if (follows_it) {
            g_autofree char **name =
                memcpy(g_new0(char *, length + 1), word, length * sizeof *word);

            g_free(destination);
            destination = g_strjoinv(" ", name);
            word += length - 1;
        }
    }
    return destination;
}

char *places_rename(const char *question, struct placing *placing)
{
    g_auto(GStrv) words = words_split(question);
    bool is_bare = placing->follows_passage && g_strv_length(words) <= LONGEST_FOLLOW_UP;
    bool is_of_postage = is_bare || wordlist_occurs("search", "postage", words);
    g_autofree char *place = is_of_postage ? find_destination(words, is_bare) : NULL;

    if (!place || is_named(placing->texts, place) ||
        index_postings(placing->products, term_of(place)).count > 0)
        return g_strdup(question);

    g_autofree char *region = find_region(placing->texts, place);
    g_autofree char *pattern = g_strdup_printf("(?i)\\b%s\\b", place);

    placing->is_unplaced = !region;
    return region ? text_rewrite(g_strdup(question), pattern, region) : g_strdup(question);
}
