#include "agent/facts/statements.h"

#include "text/wordlist.h"

/* Shares of a sentence's subject words that occur in the evidence. */
#define WELL_SUPPORTED 0.75
#define DOUBTFUL 0.5
#define FEWEST_WORDS_TO_DOUBT 3
#define BUDGET_REACH 4

/* What the evidence has of a stretch's subject words. */
struct support {
    int words, known;
    int news;             /* known words that the customer did not use */
    bool is_limited;      /* the evidence sets a limit to one of them */
    bool is_denied;       /* the customer asked about one that the evidence has only in denials */
    bool echoes_question; /* the customer used one that the evidence lacks... */
    bool ends_in_echo;    /* ...and it is the last */
    bool echoes_name;     /* ...and it is a name, as in "to Seattle" or "with Klarna" */
};

static struct support support_of(Evidence *evidence, struct stretch stretch)
{
    struct support support = {0};

    STRETCH_FOREACH (at, stretch) {
        const struct token *token = token_at(stretch.tokens, at);

        if (!token_has_subject(token))
            continue;

        enum stance stance = evidence_stance(evidence, token->text);
        bool was_asked = evidence_was_asked(evidence, token->text);

        support.words++;
        support.known += stance != STANCE_NONE;
        support.news += stance && !was_asked;
        support.is_limited |= stance & STANCE_LIMITED;
        support.is_denied |= was_asked && stance && !(stance & STANCE_SAID);
        support.ends_in_echo = was_asked && !stance;
        support.echoes_question |= support.ends_in_echo;
        support.echoes_name |= support.ends_in_echo && token->shape != SHAPE_LOWER &&
                               token_is(token_at(stretch.tokens, at - 1), "to in with by via");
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

static bool has_figure(struct stretch stretch)
{
    STRETCH_FOREACH (at, stretch) {
        if (token_at(stretch.tokens, at)->type == TOKEN_DIGITS)
            return true;
    }
    return false;
}

/*
 * Whether a clause gives a yes or a no that the evidence does not: "it comes with batteries" where
 * they are "not included", "it can go to Seattle" where no result has that name, "we have no
 * layaway" where nothing limits it, or a "we do gift wrapping" that only repeats the question.
 */
static bool is_unfounded_verdict(Evidence *evidence, struct stretch sentence, struct stretch clause)
{
    struct support support = support_of(evidence, clause);
    /* A denial elsewhere in the answer makes up for a clause, but not for a "Yes". */
    struct stretch around = token_is(token_at(sentence.tokens, sentence.first), "yes")
                                ? clause
                                : (struct stretch){sentence.tokens, 0, sentence.end};

    if (!support.words || is_talk(clause) || evidence_footing(evidence) < FOOTING_PART ||
        evidence_is_translated(evidence))
        return false;
    if (support.echoes_name || (support.is_denied && !stretch_limits(around)))
        return true;
    if (has_figure(sentence))
        return false;
    if (stretch_denies(clause))
        return support.known == support.words && !support.is_limited;
    return support.ends_in_echo && (support.known || stretch_has(clause, "shop")) &&
           !support_of(evidence, sentence).news;
}

static bool is_baseless(Evidence *evidence, struct stretch clause, bool is_supported)
{
    enum footing footing = evidence_footing(evidence);

    if (is_talk(clause))
        return false;
    if (footing == FOOTING_SMALL_TALK)
        return !is_supported && stretch_has(clause, "shop");

    struct support support = support_of(evidence, clause);
    bool denies = stretch_denies(clause);

    if (footing == FOOTING_NONE)
        return !is_supported && (support.words || denies || stretch_has(clause, "shop"));
    /* "It does not work on induction stoves", where the evidence says so of induction. */
    if (denies && support.is_denied && 2 * support.known > support.words)
        return false;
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
    if (footing == FOOTING_FULL && !evidence_is_translated(evidence)) {
        struct support asked = support_of(evidence, evidence_question(evidence));

        if (asked.is_denied || (asked.echoes_question && g_str_equal(word, "yes")) ||
            support_of(evidence, (struct stretch){tokens, at, at + 1}).echoes_question)
            return true;
    }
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
        if (is_baseless(evidence, clause, is_well_supported(support)) ||
            is_unfounded_verdict(evidence, sentence, clause))
            return STATEMENT_BASELESS;
        states |= !is_talk(clause) && support_of(evidence, clause).words;
        at = clause.end;
    }
    if (stretch_has(sentence, "admission") || stretch_has(sentence, "inability"))
        return STATEMENT_ADMITS;
    return states && support.words >= FEWEST_WORDS_TO_DOUBT &&
                   support.known < DOUBTFUL * support.words && !evidence_is_translated(evidence)
               ? STATEMENT_DOUBTFUL
               : STATEMENT_SOUND;
}

bool statement_only_echoes(Evidence *evidence, struct stretch answer)
{
    struct support support = support_of(evidence, answer);

    return evidence_footing(evidence) == FOOTING_FULL && !evidence_is_translated(evidence) &&
           support.echoes_question && !support.news && !has_figure(answer) && !is_talk(answer) &&
           !stretch_limits(answer);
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
