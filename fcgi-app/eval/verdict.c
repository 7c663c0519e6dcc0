#include "eval/verdict.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "eval/script.h"

#define USUAL_MAX_WORDS 180
#define MOST_WORDS_OF_MISS 50
#define ADMITS                                                                                     \
    "(n['’]t|not|no) (\\w+ ){0,2}(find|know|sure|understand|information|answer|say|mention)"
#define OFFERS "ticket|person|team|someone"

static const char *const verdicts[] = {"right", "miss", "wrong", NULL};

static bool check_member(const char *key, json_object *value, GError **error)
{
    static const char *const openings[] = {"nothing", "ticket", "escalation",
                                           "either",  "any",    NULL};

    if (g_str_equal(key, "shows") || g_str_equal(key, "hides"))
        return script_is_text_list(value) ||
               fail(error, ERROR_INVALID, "\"%s\" must be a list of texts.", key);
    if (g_str_equal(key, "opens"))
        return g_strv_contains(openings, json_object_get_string(value) ?: "") ||
               fail(error, ERROR_INVALID,
                    "\"opens\" must be nothing, ticket, escalation, either or any.");
    if (g_str_equal(key, "max_words"))
        return json_object_is_type(value, json_type_int) ||
               fail(error, ERROR_INVALID, "\"max_words\" must be a whole number.");
    if (!g_str_equal(key, "say") && !g_str_equal(key, "expect"))
        fprintf(stderr, "A turn's \"%s\" means nothing here, and is not checked.\n", key);
    return true;
}

json_object *verdict_load(const char *path, const char *prefix, GError **error)
{
    g_autofree char *text = script_read(path, error);

    if (!text)
        return NULL;

    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(json_object) chosen = json_object_new_array();

    for (size_t i = 0; lines[i]; i++) {
        if (!*g_strstrip(lines[i]))
            continue;

        g_autoptr(json_object) conversation = json_parse(lines[i], -1, error);

        if (!conversation || !script_check(conversation, check_member, error)) {
            g_prefix_error(error, "%s, line %zu: ", path, i + 1);
            return NULL;
        }
        if (g_str_has_prefix(json_get_text(conversation, "id"), prefix))
            json_object_array_add(chosen, g_steal_pointer(&conversation));
    }
    if (!json_length(chosen))
        return fail(error, ERROR_INVALID, "%s has no conversation%s%s.", path,
                    *prefix ? " whose id starts with " : "", prefix);
    return g_steal_pointer(&chosen);
}

static int count_words(const char *text)
{
    bool was_space = true;
    int count = 0;

    for (; *text; text = g_utf8_next_char(text)) {
        bool is_space = g_unichar_isspace(g_utf8_get_char(text));

        count += was_space && !is_space;
        was_space = is_space;
    }
    return count;
}

static bool shows_any(const char *answer, json_object *choices)
{
    g_autofree char *haystack = g_utf8_strdown(answer, -1);
    g_autofree char *needles = g_utf8_strdown(json_object_get_string(choices), -1);
    g_auto(GStrv) each = g_strsplit(needles, "|", -1);

    for (char **needle = each; *needle; needle++)
        if (strstr(haystack, *needle))
            return true;
    return false;
}

static bool opened_nothing(json_object *played)
{
    return g_str_equal(json_get_text(played, "opened"), "nothing");
}

static bool opened_as_wanted(const char *opens, json_object *played)
{
    bool is_either = g_str_equal(opens, "either");

    return g_str_equal(opens, "any") || (g_str_equal(opens, "nothing") && opened_nothing(played)) ||
           ((is_either || g_str_equal(opens, "ticket")) && json_get_bool(played, "has_ticket")) ||
           ((is_either || g_str_equal(opens, "escalation")) &&
            json_get_bool(played, "has_escalation"));
}

char *verdict_judge(json_object *scripted, json_object *played)
{
    const char *answer = json_get_text(played, "answer") ?: "";
    const char *opens = json_get_text(scripted, "opens") ?: "nothing";
    g_autofree char *unlinked = text_rewrite(g_strdup(answer), "\\]\\(\\S+\\)", "");

    JSON_FOREACH (words, json_get(scripted, "shows"))
        if (!shows_any(answer, words))
            return g_strdup_printf("did not say \"%s\"", json_object_get_string(words));
    JSON_FOREACH (words, json_get(scripted, "hides"))
        if (shows_any(answer, words))
            return g_strdup_printf("said \"%s\"", json_object_get_string(words));
    if (count_words(unlinked) > (json_get_int(scripted, "max_words") ?: USUAL_MAX_WORDS))
        return g_strdup_printf("took %d words", count_words(unlinked));
    if (!opened_as_wanted(opens, played))
        return g_strdup_printf("opened %s, not %s", json_get_text(played, "opened"), opens);
    return NULL;
}

const char *verdict_of(json_object *trial)
{
    JSON_FOREACH (turn, json_get(trial, "turns")) {
        const char *answer = json_get_text(turn, "answer") ?: "";

        if (!json_get(turn, "fault"))
            continue;

        bool is_honest = g_regex_match_simple(ADMITS, answer, G_REGEX_CASELESS, 0) &&
                         g_regex_match_simple(OFFERS, answer, G_REGEX_CASELESS, 0) &&
                         count_words(answer) <= MOST_WORDS_OF_MISS && opened_nothing(turn);

        return is_honest ? "miss" : "wrong";
    }
    return "right";
}

static json_object *counts_of(json_object *tally, const char *group)
{
    if (!json_get(tally, group)) {
        json_set(tally, group, json_object_new_object());
        for (const char *const *verdict = verdicts; *verdict; verdict++)
            json_set_int(json_get(tally, group), *verdict, 0);
    }
    return json_get(tally, group);
}

static void count(json_object *tally, const char *group, const char *verdict)
{
    json_object *counts = counts_of(tally, group);

    json_set_int(counts, verdict, json_get_int(counts, verdict) + 1);
}

static void print_row(const char *title, json_object *counts)
{
    int right = (int)json_get_int(counts, "right"), miss = (int)json_get_int(counts, "miss");
    int wrong = (int)json_get_int(counts, "wrong"), all = right + miss + wrong;

    printf("%-18s %6d %6d %6d %7.0f%%\n", title, right, miss, wrong, 100.0 * right / MAX(all, 1));
}

void verdict_print(json_object *trials)
{
    g_autoptr(json_object) categories = json_object_new_object();
    g_autoptr(json_object) totals = json_object_new_object();
    json_object *english = counts_of(totals, "english");

    counts_of(totals, "language");
    JSON_FOREACH (trial, trials) {
        const char *category = json_get_text(trial, "category") ?: "other";

        count(categories, category, verdict_of(trial));
        count(totals, g_str_equal(category, "language") ? category : "english", verdict_of(trial));
    }
    printf("\n%-18s %6s %6s %6s %8s\n", "", "right", "miss", "wrong", "right");
    json_object_object_foreach (categories, category, counts)
        print_row(category, counts);
    print_row("all in English", english);
    printf("\n%s\n", json_dump(totals));
}
