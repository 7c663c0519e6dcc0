#include "agent/builtin/reading.h"

#include "agent/builtin/clauses.h"
#include "agent/phrases.h"
#include "base/text.h"
#include "search/query.h"
#include "text/email.h"
#include "text/order_number.h"
#include "text/words.h"

#define MAX_CLAUSES 6

/* Chances. Whatever takes up someone's time needs better odds than a look-up. */
#define SURE 0.5F
#define SURE_FOR_STAFF 0.65F
#define SURE_WITH_ADDRESS 0.4F
#define SURE_OF_A_PART 0.7F
#define MAYBE_A_PROBLEM 0.15F
/* A report in one part of a message counts if it is plain, or the whole leans that way too. */
#define PLAIN 0.95F
#define LEANING 0.2F
/* Below this likeness to every phrase, the chances mean little. */
#define FAINT 0.25F
/* The odds of off-topic talk against a question for the shop, and its likeness to some phrase. */
#define MAYBE_OFF_TOPIC 5
#define SURELY_OFF_TOPIC 30
#define CLOSE 0.45F
#define VERY_CLOSE 0.65F
#define ALMOST_THE_SAME 0.75F
/* What a "you" or a "shop" in the text does to those odds. */
#define ADDRESSED 0.25F
/* What an order's number does to the odds of each intent that is not about an order. */
#define AGAINST_A_NUMBER 0.05F
#define AGAINST_A_POSSIBLE_NUMBER 0.2F

static void clause_free(void *data)
{
    Clause *clause = data;

    g_free(clause->text);
    g_free(clause);
}

static bool is_for_staff(enum intent intent)
{
    return intent >= INTENT_PROBLEM;
}

/* Adds the chances of intents that lead to the same step, so that a tie between them is sure. */
static float support_for(const float *chances, enum intent intent)
{
    if (intent == INTENT_PROBLEM || intent == INTENT_COMPLAINT)
        return chances[INTENT_PROBLEM] + chances[INTENT_COMPLAINT] + chances[INTENT_PERSON];
    if (intent == INTENT_PERSON)
        return chances[INTENT_PERSON] + chances[INTENT_COMPLAINT];
    if (intent == INTENT_ORDER || intent == INTENT_LATE || intent == INTENT_NEWS)
        return chances[INTENT_ORDER] + chances[INTENT_LATE] + chances[INTENT_NEWS];
    if (intent == INTENT_CANCEL || intent == INTENT_WITHDRAW)
        return chances[INTENT_CANCEL] + chances[INTENT_WITHDRAW];
    if (intent == INTENT_THANKS || intent == INTENT_GOODBYE)
        return chances[INTENT_THANKS] + chances[INTENT_GOODBYE];
    return chances[intent];
}

/* The text with no e-mail address, and with `stand_in` for each number that may be an order's. */
static char *gist_of(const char *text, char **numbers, const char *stand_in)
{
    g_autoptr(GString) gist = g_string_new(text);

    for (char **number = numbers; *number && number < numbers + MAX_TOOL_CALLS; number++)
        g_string_replace(gist, *number, stand_in, 1);
    return email_blank_out(gist->str);
}

/*
 * Returns the text's likeness to the nearest phrase. A number draws any text towards "where is
 * 12345", so one that has a number is judged both with it and without.
 */
static float judge(const Labeller *intents, const char *text, float *chances)
{
    g_auto(GStrv) numbers = order_numbers(text, ORDER_IN_MIND);
    g_autofree char *sure_number = order_number(text, ORDER_UNEXPECTED);
    g_autofree char *gist = gist_of(text, numbers, "12345"), *rest = gist_of(text, numbers, "");
    float likeness = labeller_judge(intents, gist, chances), without[INTENT_COUNT], sum = 0;

    if (*numbers)
        likeness = MAX(labeller_judge(intents, rest, without), likeness);
    for (enum intent intent = 0; intent < INTENT_COUNT; intent++) {
        /* A product of two chances, since the labeller spreads its own too evenly. */
        chances[intent] *= *numbers ? without[intent] : chances[intent];
        if (*numbers && !intent_is_action(intent))
            chances[intent] *= sure_number ? AGAINST_A_NUMBER : AGAINST_A_POSSIBLE_NUMBER;
        sum += chances[intent];
    }
    for (enum intent intent = 0; intent < INTENT_COUNT; intent++)
        chances[intent] /= sum;
    return text_is_blank(gist) ? 0 : likeness;
}

/* "What if it arrives broken?" is close in meaning to the report, so its form has to tell. */
static bool only_supposes(const Clause *clause)
{
    g_autofree char *number = order_number(clause->text, ORDER_IN_MIND);

    return clause->is_question && !number && phrases_occur(clause->text, "supposes") &&
           clause->intent != INTENT_PERSON && clause->intent != INTENT_ALERT &&
           clause->intent != INTENT_ORDER && clause->intent != INTENT_NEWS;
}

/* Only the search can tell "should beans go in the fridge?" from trivia, so it has the last word.
 */
static void weigh_topic(Clause *clause, const float *chances, float likeness)
{
    float odds = chances[INTENT_OFF_TOPIC] / chances[INTENT_QUESTION];

    if (phrases_occur(clause->text, "the shop"))
        odds *= ADDRESSED;
    clause->intent = odds > MAYBE_OFF_TOPIC ? INTENT_OFF_TOPIC : INTENT_QUESTION;
    clause->is_sure = odds > SURELY_OFF_TOPIC && likeness > CLOSE;
}

/*
 * In "has my puppy food been sent yet?" the goods outweigh the question. So it is judged again with
 * "my order" in their place, and that counts if it is then plainly about where an order is.
 */
static void judge_without_goods(const Labeller *intents, Clause *clause, float *likeness,
                                float *chances)
{
    static const char *const goods[] = {"(?i)\\bmy \\w+", "(?i)\\bmy \\w+ \\w+"};

    for (size_t i = 0;
         i < G_N_ELEMENTS(goods) && chances[INTENT_QUESTION] + chances[INTENT_OFF_TOPIC] > LEANING;
         i++) {
        g_autofree char *plain = text_rewrite(g_strdup(clause->text), goods[i], "my order");
        float instead[INTENT_COUNT] = {0};
        float nearest = g_str_equal(plain, clause->text) ? 0 : judge(intents, plain, instead);

        clause->blames_goods |=
            !clause->is_question && nearest >= ALMOST_THE_SAME && instead[INTENT_PROBLEM] >= PLAIN;
        if (nearest >= VERY_CLOSE && instead[INTENT_ORDER] + instead[INTENT_LATE] >= PLAIN) {
            memcpy(chances, instead, sizeof instead);
            *likeness = nearest;
        }
    }
}

/* `chances` is left with the text's. */
static Clause *read_clause(const Labeller *intents, const char *text, float least, float *chances)
{
    Clause *clause = g_new(Clause, 1);
    float likeness = judge(intents, text, chances);

    *clause = (Clause){g_strdup(text), INTENT_QUESTION, .is_question = phrases_ask(text)};
    judge_without_goods(intents, clause, &likeness, chances);
    for (enum intent intent = 0; intent < INTENT_COUNT; intent++)
        if (chances[intent] > chances[clause->intent])
            clause->intent = intent;
    /* What may be a report of a fault is searched for all the same, but a ticket is offered. */
    if (clause->intent == INTENT_QUESTION && !clause->is_question &&
        support_for(chances, INTENT_PROBLEM) >= MAYBE_A_PROBLEM)
        clause->intent = INTENT_PROBLEM;
    if (intent_is_action(clause->intent) && only_supposes(clause))
        clause->intent = INTENT_QUESTION;

    /* Whoever leaves an address with a report expects to hear back. */
    float needed = !is_for_staff(clause->intent) ? SURE
                   : strchr(text, '@')           ? SURE_WITH_ADDRESS
                                                 : SURE_FOR_STAFF;

    clause->is_sure =
        likeness >= FAINT && support_for(chances, clause->intent) >= MAX(least, needed);
    if (clause->intent <= INTENT_QUESTION)
        weigh_topic(clause, chances, likeness);
    return clause;
}

/* Whether the text has "I don't need a human", or the like for another group of words. */
static bool declines(const char *text, const char *group)
{
    g_auto(GStrv) words = words_split(text);

    for (char **word = words; *word; word++) {
        char **object = word + phrases_at(word, "declines");

        while (object > word && phrases_at(object, "declining"))
            object++;
        if (object > word && phrases_at(object, group))
            return true;
    }
    return *words && g_str_equal(*words, "no") && phrases_at(words + 1, group);
}

/* "What do I do?" asks nothing of its own. */
static bool is_own_question(const Clause *part)
{
    return part->is_question && !intent_is_action(part->intent) &&
           !(part->is_sure && intent_is_small_talk(part->intent)) &&
           phrases_have_subject(part->text, "pleading");
}

/* "Do you deliver to Jersey, what's the cost?" is one question, and must be searched as one. */
static bool continues_question(const Clause *part, const GPtrArray *requests)
{
    const Clause *last = requests->len > 0 ? requests->pdata[requests->len - 1] : NULL;
    g_autoptr(Query) query = query_new(part->text, (const Index *[]){NULL}, NULL);

    return last && !intent_is_action(last->intent) && is_own_question(part) &&
           !query_has(query, "asks another") && query_asks_only_measures(query);
}

static bool is_own_action(const Clause *part, const float *chances, const float *chances_of_whole)
{
    g_autofree char *number = order_number(part->text, ORDER_UNEXPECTED);

    if (!intent_is_action(part->intent) || !part->is_sure)
        return false;
    /* The number in "Teapot arrived in bits. Order 7304" only says which order it was. */
    if (!part->is_question && !phrases_have_subject(part->text, "numbering"))
        return false;
    return number || part->intent == INTENT_PERSON || part->is_question ||
           chances[part->intent] >= PLAIN || support_for(chances_of_whole, part->intent) >= LEANING;
}

static void append_part(GString *text, const char *part)
{
    g_string_append_printf(text, "%s%s", text->len ? " " : "", part);
}

/* The parts that are requests. A question takes along the statements that set its scene. */
static GPtrArray *read_parts(const Labeller *intents, char **parts, const float *chances_of_whole)
{
    GPtrArray *requests = g_ptr_array_new_with_free_func(clause_free);
    g_autoptr(GString) scene = g_string_new(NULL);
    guint count = g_strv_length(parts);
    float chances[INTENT_COUNT];

    for (guint i = 0; count > 1 && i < count; i++) {
        /* A long letter makes its point at the start or at the end. */
        if (i >= MAX_CLAUSES / 2 && i + MAX_CLAUSES / 2 < count)
            continue;

        Clause *part = read_clause(intents, parts[i], SURE_OF_A_PART, chances);

        if (is_own_action(part, chances, chances_of_whole)) {
            g_ptr_array_add(requests, part);
        } else if (continues_question(part, requests) && scene->len == 0) {
            Clause *question = requests->pdata[requests->len - 1];
            g_autofree char *before = question->text;

            question->text = g_strjoin(" ", before, part->text, NULL);
            clause_free(part);
        } else if (is_own_question(part)) {
            append_part(scene, part->text);
            g_free(part->text);
            part->text = g_strdup(scene->str);
            g_string_truncate(scene, 0);
            g_ptr_array_add(requests, part);
        } else {
            if (!intent_is_small_talk(part->intent))
                append_part(scene, part->text);
            clause_free(part);
        }
    }
    return requests;
}

static bool has_action(const GPtrArray *requests)
{
    for (guint i = 0; i < requests->len; i++)
        if (intent_is_action(((Clause *)requests->pdata[i])->intent))
            return true;
    return false;
}

/* The parts stand for the message only where they tell more than the whole of it does. */
static GPtrArray *read_requests(const Labeller *intents, const char *text, char **parts)
{
    float chances[INTENT_COUNT];
    Clause *whole = read_clause(intents, text, 0, chances);
    GPtrArray *requests = read_parts(intents, parts, chances);
    bool is_action = intent_is_action(whole->intent) && (whole->is_sure || requests->len == 0);

    if (is_action && !has_action(requests)) {
        g_ptr_array_insert(requests, 0, whole);
    } else if (requests->len > 1 || has_action(requests) ||
               (requests->len == 1 && intent_is_small_talk(whole->intent))) {
        clause_free(whole);
    } else {
        g_ptr_array_set_size(requests, 0);
        g_ptr_array_add(requests, whole);
    }
    return requests;
}

GPtrArray *reading_new(const Labeller *intents, const char *message)
{
    g_autofree char *text = g_utf8_normalize(message, -1, G_NORMALIZE_NFKC);
    g_auto(GStrv) parts = clauses_split(text);
    GPtrArray *requests = read_requests(intents, text, parts);
    bool no_person = declines(text, "person"), no_ticket = declines(text, "ticket");

    for (guint i = 0; i < requests->len; i++) {
        Clause *request = requests->pdata[i];

        request->declines_person = no_person;
        request->declines_ticket = no_ticket;
    }
    return requests;
}

const Clause *reading_find(const Turn *turn, enum intent intent)
{
    const GPtrArray *requests = reading_of(turn);

    for (guint i = 0; i < requests->len; i++) {
        const Clause *request = requests->pdata[i];

        if (request->is_sure && request->intent == intent)
            return request;
    }
    return NULL;
}
