#include "eval/score.h"

#include <stdio.h>
#include <string.h>

#include "agent/turn.h"

#define STREAK 4

struct results {
    json_object *trials;
    size_t conversations, rounds;
};

struct score {
    size_t conversations;
    double once, streak; /* sums, over conversations, of the chance to pass */
};

/* The chance that STREAK rounds drawn from those played all passed. */
static double streak_chance(size_t passes, size_t rounds)
{
    double chance = 1;

    for (size_t i = 0; i < STREAK; i++)
        chance *= passes > i ? (double)(passes - i) / (double)(rounds - i) : 0;
    return chance;
}

static const char *id_at(const struct results *results, size_t index)
{
    return json_get_text(json_at(results->trials, index), "id");
}

/* An id's group is what comes before its slash. */
static char *group_at(const struct results *results, size_t index)
{
    return g_strndup(id_at(results, index), strcspn(id_at(results, index), "/"));
}

static struct score score_of(const struct results *results, const char *group, bool unaided)
{
    struct score score = {0};

    for (size_t c = 0; c < results->conversations; c++) {
        g_autofree char *own_group = group_at(results, c);
        size_t passes = 0;

        if (group && !g_str_equal(group, own_group))
            continue;
        for (size_t round = 0; round < results->rounds; round++) {
            json_object *trial = json_at(results->trials, round * results->conversations + c);

            passes += !json_get(trial, "fault") && !(unaided && json_get_bool(trial, "aided"));
        }
        score.conversations++;
        score.once += (double)passes / (double)results->rounds;
        score.streak += streak_chance(passes, results->rounds);
    }
    return score;
}

static void print_row(const struct results *results, const char *title, struct score score)
{
    double percent = 100 / (double)score.conversations;

    printf("%-18s %13zu %7.1f%%", title, score.conversations, score.once * percent);
    if (results->rounds >= STREAK)
        printf(" %7.1f%%\n", score.streak * percent);
    else
        printf(" %8s\n", "-");
}

static void print_groups(const struct results *results)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    for (size_t c = 0; c < results->conversations; c++) {
        char *group = group_at(results, c);

        if (g_hash_table_add(seen, group))
            print_row(results, group, score_of(results, group, false));
    }
}

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_costs(const char *model, json_object *trials)
{
    g_autoptr(GArray) latencies = g_array_new(false, false, sizeof(double));
    size_t tokens = 0, catches = 0, aided = 0;

    JSON_FOREACH (trial, trials) {
        JSON_FOREACH (turn, json_get(trial, "turns")) {
            double latency = json_get_double(turn, "latency_ms");

            g_array_append_val(latencies, latency);
            tokens += json_get_int(turn, "tokens");
            catches += json_length(json_get(turn, "catches"));
            aided += g_strcmp0(json_get_text(turn, "model"), model) != 0;
        }
    }
    g_array_sort(latencies, by_size);

    guint turns = latencies->len;

    printf("\nTurns: %u\nLatency of a turn: median %.0f ms, 95th percentile %.0f ms\n", turns,
           g_array_index(latencies, double, turns / 2),
           g_array_index(latencies, double, turns * 95 / 100));
    printf("Tokens: %zu, or %.0f a turn\n", tokens, (double)tokens / turns);
    if (!g_str_equal(model, BUILTIN_MODEL))
        printf("Answers stopped by the fact check: %zu\n"
               "Turns finished by the built-in planner: %zu\n",
               catches, aided);
}

void score_print(const char *model, json_object *trials, size_t conversations)
{
    const struct results results = {trials, conversations, json_length(trials) / conversations};

    printf("%s, %zu round%s\n\n", model, results.rounds, results.rounds == 1 ? "" : "s");
    printf("%-18s %13s %8s %8s\n", "", "conversations", "pass^1", "pass^" G_STRINGIFY(STREAK));
    print_groups(&results);
    print_row(&results, "all", score_of(&results, NULL, false));
    if (!g_str_equal(model, BUILTIN_MODEL))
        print_row(&results, "all, model alone", score_of(&results, NULL, true));
    print_costs(model, trials);
}
