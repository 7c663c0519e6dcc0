/* Tells what each part of a message wants, from its wording and the shop's FAQ and catalogue. */
#include "agent/builtin/reading.h"

#include "agent/faq_library.h"
#include "search/words.h"

#define MAX_CLAUSES 8

/* No list of phrases covers everything that is not about a shop. */
#define OFF_TOPIC_HEAD_START 0.02F

#define TICKET_ASKED_FOR 1.0F

/* What the shop's own data adds to an intent's score. */
#define PRODUCT_NAMED 0.1F
#define PRODUCT_ALONE 0.3F /* more, in the measure that the product is all there is */
#define ASKED_IF_SOLD 0.2F
#define FAQ_FITS 0.3F /* times the best entry's score */
#define FAQ_FITS_WELL 0.35F
#define SHARE_OF_FAQ_FIT 0.7F
#define ORDER_NUMBERED 0.3F

/* A ticket or an escalation takes up someone's time, so it needs better odds than a look-up. */
#define SURE_ENOUGH_TO_WRITE 0.6F
#define SURE_ENOUGH_TO_WRITE_FOR_A_PART 0.8F
#define SURE_ENOUGH_WITHOUT_CAUSE 0.97F /* no word of the report is one of trouble */
#define SURE_ENOUGH_TO_OFFER 0.5F
#define SURE_ENOUGH_OF_A_PART 0.5F

static void clause_free(void *data)
{
    Clause *clause = data;

    g_free(clause->text);
    g_free(clause);
}

static bool writes(enum intent intent)
{
    return intent == INTENT_PROBLEM || intent == INTENT_COMPLAINT || intent == INTENT_PERSON;
}

/* The share of the text's telling words that are in a product's name, category or SKU. */
static float catalogue_share(const struct language *language, const Turn *turn, const char *text)
{
    g_autofree char *subject = cues_remove(language->cues, CUE_FILLER, text);

    if (!*subject)
        return 0;

    /* Without the database the wording decides alone, and the tool will report the fault. */
    g_autoptr(json_object) found =
        db_call(turn->services->db, "select agent.catalogue_share($1)", DB_ARGS(subject), NULL);

    return (float)json_get_double(found, "share");
}

static float faq_fit(const Turn *turn, const char *text)
{
    g_autoptr(json_object) found = faq_library_match(turn->services->faq, text);

    if (!json_get_bool(found, "confident"))
        return 0;
    return (float)json_get_double(json_at(json_get(found, "results"), 0), "score");
}

static enum intent likeliest(const float *chances, bool may_write)
{
    enum intent best = INTENT_OFF_TOPIC;

    for (enum intent intent = 0; intent < INTENT_COUNT; intent++)
        if (chances[intent] > chances[best] && (may_write || !writes(intent)))
            best = intent;
    return best;
}

/* People tell a shop about their own laptop mostly when something is wrong with it. */
static bool tells_of_own(const Cues *cues, const char *text)
{
    return (cues_match(cues, CUE_OWNED, text) || cues_match(cues, CUE_DAMAGE, text)) &&
           !cues_match(cues, CUE_ASKING, text);
}

/* Returns whether the text names a product. */
static bool add_shop_knowledge(const struct language *language, const Turn *turn, const char *text,
                               const char *gist, float *scores)
{
    float share = catalogue_share(language, turn, text);
    float fit = faq_fit(turn, text);
    float numbered = cues_match(language->cues, CUE_ORDER_NUMBER, text) ? ORDER_NUMBERED : 0;

    if (share > 0 && !cues_match(language->cues, CUE_POLICY, text))
        scores[INTENT_PRODUCT] += PRODUCT_NAMED + PRODUCT_ALONE * share;
    if (share > 0 && tells_of_own(language->cues, gist))
        scores[INTENT_PROBLEM] += PRODUCT_NAMED + PRODUCT_ALONE * share;
    if (cues_match(language->cues, CUE_IS_IT_SOLD, text))
        scores[INTENT_PRODUCT] += ASKED_IF_SOLD;
    scores[cues_match(language->cues, CUE_DAMAGE, text) ? INTENT_PROBLEM : INTENT_ORDER] +=
        numbered / 2;
    scores[INTENT_POLICY] += FAQ_FITS * fit + numbered / 2;
    /* Whatever the shop has written an entry on is not small talk, nor off topic. */
    for (enum intent intent = 0; intent < INTENT_POLICY; intent++)
        scores[intent] -= MAX(fit - FAQ_FITS_WELL, 0);
    /* An entry on tracking or on damage is no reason not to track an order or report damage. */
    for (enum intent intent = INTENT_ORDER; intent < INTENT_COUNT; intent++)
        scores[intent] += FAQ_FITS * fit * SHARE_OF_FAQ_FIT + numbered / 2;
    return share > 0;
}

static Clause *read_clause(const struct language *language, const Turn *turn, const char *text)
{
    Clause *clause = g_new0(Clause, 1);
    g_autofree char *gist = cues_remove(language->cues, CUE_ASIDE, text);
    float chances[INTENT_COUNT];

    classifier_score(language->intents, *gist ? gist : text, chances);
    chances[INTENT_OFF_TOPIC] += OFF_TOPIC_HEAD_START;
    if (cues_match(language->cues, CUE_ABOUT_TICKETS, text))
        chances[INTENT_POLICY] += TICKET_ASKED_FOR;
    else if (cues_match(language->cues, CUE_WANTS_TICKET, text))
        chances[INTENT_PROBLEM] += TICKET_ASKED_FOR;
    if (cues_match(language->cues, CUE_THREAT, text))
        chances[INTENT_COMPLAINT] += TICKET_ASKED_FOR;
    clause->text = g_strdup(text);
    clause->names_product = add_shop_knowledge(language, turn, text, gist, chances);
    classifier_to_chances(chances, INTENT_COUNT);

    float for_staff = chances[INTENT_PROBLEM] + chances[INTENT_COMPLAINT] + chances[INTENT_PERSON];
    bool lacks_cause = likeliest(chances, true) == INTENT_PROBLEM &&
                       !cues_match(language->cues, CUE_TROUBLE, gist);

    clause->intent = likeliest(
        chances, for_staff >= (lacks_cause ? SURE_ENOUGH_WITHOUT_CAUSE : SURE_ENOUGH_TO_WRITE));
    clause->chance = writes(clause->intent) ? for_staff : chances[clause->intent];
    clause->may_be_problem = !writes(clause->intent) && for_staff > SURE_ENOUGH_TO_OFFER;
    return clause;
}

/* "What do I do?" has none. */
static bool has_subject(const char *text)
{
    g_auto(GStrv) words = words_split(text);

    for (char **word = words; *word; word++)
        if (!words_is_common(*word))
            return true;
    return false;
}

/* "I bought a laptop last week" only sets the scene for what follows it. */
static bool is_request(const Cues *cues, const Clause *clause)
{
    if (clause->intent < INTENT_POLICY || clause->chance < SURE_ENOUGH_OF_A_PART)
        return false;
    if (writes(clause->intent))
        return clause->chance >= SURE_ENOUGH_TO_WRITE_FOR_A_PART;
    if (clause->intent == INTENT_POLICY && !has_subject(clause->text))
        return false;
    return cues_match(cues, CUE_ASKING, clause->text) ||
           cues_match(cues, CUE_ORDER_NUMBER, clause->text);
}

GPtrArray *reading_of(const struct language *language, const Turn *turn, const char *text)
{
    g_auto(GStrv) parts = cues_split(language->cues, CUE_CLAUSE_BREAK, text);
    GPtrArray *clauses = g_ptr_array_new_with_free_func(clause_free);
    guint count = g_strv_length(parts);

    /* If this fails, the FAQ as last loaded will do to tell what the message is about. */
    faq_library_refresh_for(turn, NULL);
    if (count > 0 && !*parts[count - 1])
        count--;
    for (guint i = 0; count > 1 && i < count; i++) {
        /* A long letter makes its point at the start or at the end. */
        if (i >= MAX_CLAUSES / 2 && i + MAX_CLAUSES / 2 < count)
            continue;

        Clause *clause = read_clause(language, turn, parts[i]);

        if (is_request(language->cues, clause))
            g_ptr_array_add(clauses, clause);
        else
            clause_free(clause);
    }
    if (clauses->len == 0)
        g_ptr_array_add(clauses, read_clause(language, turn, text));
    return clauses;
}
