#include "agent/facts/statements.h"

#include "text/wordlist.h"

/* Shares of a sentence's subject words that occur in the evidence. */
#define WELL_SUPPORTED 0.75
#define DOUBTFUL 0.5
#define FEWEST_WORDS_TO_DOUBT 3
#define BUDGET_REACH 4

struct support {
    int words, known;
    bool echoes_question; /* it has a word of the customer's that the evidence lacks */
};

static struct support support_of(Evidence *evidence, struct stretch stretch)
{
    struct support support = {0};

    STRETCH_FOREACH (at, stretch) {
        const struct token *token = token_at(stretch.tokens, at);

        if (!token_has_subject(token))
            continue;
        support.words++;
        if (evidence_has_word(evidence, token->text))
            support.known++;
        else
            support.echoes_question |= evidence_was_asked(evidence, token->text);
    }
    return support;
}

static bool is_well_supported(struct support support)
{
    return support.words && !support.echoes_question &&
           support.known >= WELL_SUPPORTED * support.words;
}

/* "I don't know whether we ship there" states nothing; "I'm sorry that we don't" does. */
static bool is_talk(struct stretch clause)
{
    int admission = stretch_find(clause, "admission"), talk = stretch_find(clause, "talk");

    if (admission >= 0 || stretch_asks(clause))
        return true;
    if (talk < 0)
        return false;

    struct stretch rest = stretch_from(clause, phrase_end(clause.tokens, talk, "talk"));
    int we = rest.first;

    while (we < rest.end && !token_is(token_at(rest.tokens, we), "we we're our"))
        we++;
    return !stretch_has(stretch_before(clause, talk), "shop") &&
           !stretch_has(stretch_from(rest, we), "denial");
}

/* The "No" of "a No-Pull Harness" is part of a name. */
static bool has_denial(struct stretch clause)
{
    for (int at; (at = stretch_find(clause, "denial")) >= 0; clause = stretch_from(clause, at + 1))
        if (!token_is(token_glued(clause.tokens, at + 1), "-"))
            return true;
    return false;
}

static bool is_baseless(Evidence *evidence, struct stretch clause, bool is_supported)
{
    enum footing footing = evidence_footing(evidence);

    if (is_talk(clause))
        return false;
    if (footing == FOOTING_SMALL_TALK)
        return !is_supported && stretch_has(clause, "shop");

    struct support support = support_of(evidence, clause);
    bool denies = has_denial(clause);

    if (footing == FOOTING_NONE)
        return !is_supported && (support.words || denies || stretch_has(clause, "shop"));
    /* The shop may have a thing even though no result mentions it. */
    return support.echoes_question && !evidence_is_translated(evidence) &&
           (denies || footing == FOOTING_PART);
}

/* Any one of these deeds would make the sentence true. 0 if it claims none. */
static enum deed deeds_claimed(Evidence *evidence, struct stretch sentence)
{
    enum deed changes = DEED_REQUEST | DEED_CANCELLED | DEED_REFUNDED;
    int done = stretch_find(sentence, "done");

    if (stretch_has(sentence, "finished") && stretch_has(evidence_question(evidence), "change"))
        return changes | DEED_TICKET;
    if (done < 0)
        return 0;

    struct stretch clause = stretch_clause(sentence, done);

    if (stretch_asks(clause) || stretch_has(clause, "denial") ||
        stretch_has(stretch_before(clause, done), "condition"))
        return 0;
    if (stretch_has(clause, "ticket"))
        return DEED_TICKET | DEED_ESCALATION;
    if (stretch_has(clause, "change"))
        return changes;
    return stretch_has(clause, "request") ? changes | DEED_TICKET | DEED_ESCALATION : 0;
}

bool statement_may_fail_at(Evidence *evidence, Tokens *tokens, int at)
{
    static const char *const groups[] = {"denial", "ticket", "change", "request"};
    enum footing footing = evidence_footing(evidence);
    const char *word = token_at(tokens, at)->text;

    if (footing == FOOTING_NONE || footing == FOOTING_PART ||
        (footing == FOOTING_SMALL_TALK && wordlist_has("answers", "shop", word)))
        return true;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        if (wordlist_has("answers", groups[i], word))
            return true;
    return false;
}

enum statement statement_judge(Evidence *evidence, struct stretch sentence)
{
    enum deed deeds = deeds_claimed(evidence, sentence);
    struct support support = support_of(evidence, sentence);
    bool states = false;

    if (deeds && !evidence_supports(evidence, &(struct fact){FACT_CLAIM, .deed = deeds}))
        return STATEMENT_FALSE_DEED;
    for (int at = sentence.first; at < sentence.end;) {
        struct stretch clause = stretch_clause(sentence, at);

        /* What "I can help with" lists goes on past the commas. */
        if (stretch_has(clause, "abilities") &&
            !stretch_has(stretch_from(sentence, clause.end), "clause end") && is_talk(clause))
            break;
        if (is_baseless(evidence, clause, is_well_supported(support)))
            return STATEMENT_BASELESS;
        states |= !is_talk(clause) && support_of(evidence, clause).words;
        at = clause.end;
    }
    if (stretch_has(sentence, "admission"))
        return STATEMENT_ADMITS;
    return states && support.words >= FEWEST_WORDS_TO_DOUBT &&
                   support.known < DOUBTFUL * support.words && !evidence_is_translated(evidence)
               ? STATEMENT_DOUBTFUL
               : STATEMENT_SOUND;
}

bool statement_attributes(Evidence *evidence, struct stretch sentence, const struct fact *figure)
{
    Tokens *tokens = sentence.tokens;
    struct stretch clause = stretch_clause(sentence, figure->first);
    struct stretch lead = stretch_before(clause, figure->first);
    struct stretch near = stretch_from(lead, figure->first - BUDGET_REACH);

    if (figure->kind == FACT_MONEY &&
        (phrase_end(tokens, figure->end, "budget") ||
         (stretch_has(near, "budget") && !token_is(token_at(tokens, figure->first - 1), "at for"))))
        return true;
    if (stretch_has(clause, "promise"))
        return false;
    if (stretch_has(lead, "told"))
        return true;
    if (figure->kind == FACT_MONEY)
        return stretch_has(stretch_from(lead, figure->first - 2), "limit") &&
               stretch_has(evidence_question(evidence), "limit");
    return token_is(token_at(tokens, figure->end), "ago old") ||
           (stretch_has(lead, "talk") && figure->kind == FACT_QUANTITY) ||
           (token_is(token_at(tokens, figure->first - 1), "after") &&
            !stretch_has(sentence, "promise") && !stretch_has(clause, "shop"));
}
