#include "tools/orders/returns.h"

#include <string.h>

#include "agent/assent.h"
#include "agent/phrases.h"
#include "agent/search/finding.h"
#include "text/replies.h"
#include "text/wordlist.h"
#include "text/words.h"

/* "mugs" is "mug", and "boxes" "box". */
static bool is_same_word(const char *one, const char *other)
{
    size_t shorter = MIN(strlen(one), strlen(other));
    const char *ending = (strlen(one) > shorter ? one : other) + shorter;

    return strncmp(one, other, shorter) == 0 &&
           (!*ending || g_str_equal(ending, "s") || g_str_equal(ending, "es"));
}

static bool is_in_name(const char *word, json_object *choice)
{
    g_auto(GStrv) name = words_split(json_get_text(choice, "name"));

    for (char **part = name; *part; part++)
        if (!words_is_common(word) && is_same_word(word, *part))
            return true;
    return false;
}

/* The words before any "not" or "keep": "the mug, not the teapot". */
static GStrv words_of_choice(const char *text)
{
    GStrv words = words_split(text);
    bool is_excluded = false;

    for (char **word = words; *word; word++) {
        if (is_excluded && phrases_at(word, "resumes"))
            is_excluded = false;
        is_excluded |= phrases_at(word, "excludes") > 0;
        if (is_excluded)
            **word = '\0';
    }
    return words;
}

/* By its place in the list that was shown: "2", "the second". */
static bool is_pointed_at(char **words, size_t place)
{
    const char *const *ordinals = wordlist_phrases("dialogue", "ordinal");
    g_autofree char *number = g_strdup_printf("%zu", place + 1);

    return g_strv_contains((const char *const *)words, number) ||
           (place < g_strv_length((char **)ordinals) &&
            g_strv_contains((const char *const *)words, ordinals[place]));
}

static bool is_named(char **words, json_object *choice)
{
    for (char **word = words; *word; word++)
        if (**word && is_in_name(*word, choice))
            return true;
    return false;
}

/* "The blue mug" matches both mugs, so only the one that matches more words is picked. */
static bool is_outdone(char **words, json_object *choice, json_object *choices)
{
    JSON_FOREACH (rival, choices) {
        bool fits_more = false, fits_less = false;

        for (char **word = words; *word; word++) {
            fits_more |= **word && is_in_name(*word, rival) && !is_in_name(*word, choice);
            fits_less |= **word && !is_in_name(*word, rival) && is_in_name(*word, choice);
        }
        if (fits_more && !fits_less)
            return true;
    }
    return false;
}

enum way {
    BY_NAME,
    BY_PLACE,
    ALL
};

static json_object *pick(json_object *choices, char **words, enum way way)
{
    g_autoptr(json_object) lines = json_object_new_array();

    JSON_FOREACH (choice, choices) {
        if (way == ALL || (way == BY_PLACE && is_pointed_at(words, choice_index)) ||
            (way == BY_NAME && is_named(words, choice) && !is_outdone(words, choice, choices)))
            json_object_array_add(lines, json_object_get(json_get(choice, "line")));
    }
    return json_length(lines) > 0 ? g_steal_pointer(&lines) : NULL;
}

json_object *returns_pick(json_object *choices, const char *text, bool was_asked)
{
    g_auto(GStrv) words = words_of_choice(text);
    json_object *lines = pick(choices, words, BY_NAME);

    if (!lines && was_asked)
        lines = pick(choices, words, BY_PLACE);
    if (!lines && phrases_occur(text, "every item") && !phrases_occur(text, "excepts"))
        lines = pick(choices, words, ALL);
    return lines;
}

static bool has_line(json_object *lines, json_object *line)
{
    JSON_FOREACH (each, lines)
        if (json_object_equal(each, line))
            return true;
    return false;
}

json_object *returns_amend(json_object *wish, const char *text)
{
    json_object *choices = json_get(wish, "choices");
    g_autoptr(json_object) named = returns_pick(choices, text, false);

    if (!named || !phrases_occur(text, "as well"))
        return g_steal_pointer(&named);

    json_object *lines = json_object_new_array();

    JSON_FOREACH (choice, choices) {
        json_object *line = json_get(choice, "line");

        if (has_line(named, line) || has_line(json_get(wish, "lines"), line))
            json_object_array_add(lines, json_object_get(line));
    }
    return lines;
}

bool returns_say_more(json_object *choices, const char *text, const char *usual)
{
    g_auto(GStrv) subject = phrases_subject(text, usual);
    int others = 0;

    for (char **word = subject; *word; word++) {
        char *alone[] = {*word, NULL};
        g_autoptr(json_object) named = pick(choices, alone, BY_NAME);

        others += !named;
    }
    return others > 0;
}

/* For staff. A request is worth filing without it, so a failed search only leaves it out. */
static void add_policy(Turn *turn, json_object *wish)
{
    g_autofree char *question = replies_text("issue.policy_question", wish);
    g_autoptr(json_object) passage = finding_of_policy(turn, question, NULL);

    json_set_text(wish, "policy", json_get_text(passage, "text"));
}

bool returns_complete(Turn *turn, json_object *wish, json_object *question)
{
    json_object *choices = json_get(question, "choices");
    const char *asked = json_get_text(wish, "asked_for");
    const char *text = asked ? turn->message : json_get_text(wish, "words");
    bool is_only = json_length(choices) == 1 && json_length(json_get(question, "requests")) == 0;
    json_object *lines = is_only ? pick(choices, NULL, ALL) : returns_pick(choices, text, asked);

    if (lines && (!json_get(wish, "lines") || g_strcmp0(asked, "reason") != 0))
        json_set(wish, "lines", json_object_get(lines));
    json_object_put(lines);
    json_set(wish, "choices", json_object_get(choices));

    /* Nobody is made to give a reason: any reply to the question will do. */
    if (!json_get(wish, "reason") &&
        (returns_say_more(choices, text, "returning") || g_strcmp0(asked, "reason") == 0))
        json_set_text(wish, "reason", assent_read(text, NULL) >= ASSENT_MILD ? "" : text);

    bool lacks_items = choices && !json_get(wish, "lines");

    json_set_bool(question, "lacks_items", lacks_items);
    json_set_bool(question, "lacks_reason", !json_get(wish, "reason"));
    json_set_text(wish, "asked_for", lacks_items ? "items" : "reason");
    if (lacks_items || !json_get(wish, "reason"))
        return false;
    add_policy(turn, wish);
    return true;
}
