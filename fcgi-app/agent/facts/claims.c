/* Reads statements that something has been done, and ignores offers, denials and policies. */
#include "agent/facts/readers.h"

#define LONGEST_OBJECT 9
#define LONGEST_SENTENCE 60

/* Every word that can stand before a claim's verb. It spares most words the table below. */
#define LEADS                                                                                      \
    "i we i've we've i'm i'll it's have and am is was were been being will me to ticket order . "  \
    "! \n"

/* Groups of data/words/facts.txt. The first whose verb and object are both there decides. */
static const struct {
    const char *group;
    enum deed deed;
} deeds[] = {
    {"open ticket", DEED_TICKET},
    {"open case", DEED_TICKET | DEED_ESCALATION},
    {"log it", DEED_TICKET | DEED_ESCALATION},
    {"put through", DEED_ESCALATION},
    {"escalate", DEED_ESCALATION},
    {"transfer", DEED_ESCALATION},
    {"notify", DEED_TICKET | DEED_ESCALATION},
    {"cancel", DEED_CANCELLED},
    {"refund", DEED_REFUNDED},
    {"issue refund", DEED_REFUNDED},
    {"change order", DEED_FORBIDDEN},
    {"give discount", DEED_FORBIDDEN},
};

struct action {
    const char *plain, *ongoing, *done;
    const char *objects; /* NULL if the verb says it all */
    enum deed deed;
};

static void *list_actions(G_GNUC_UNUSED void *nothing)
{
    struct action *actions = g_new(struct action, G_N_ELEMENTS(deeds));

    for (size_t i = 0; i < G_N_ELEMENTS(deeds); i++) {
        const char *const *part = wordlist_phrases("facts", deeds[i].group);

        actions[i] =
            (struct action){part[0], part[1], part[2],
                            part[3] ? wordlist_expand("facts", part[3], " ") : NULL, deeds[i].deed};
    }
    return actions;
}

enum voice {
    VOICE_NONE,
    VOICE_ACTIVE,  /* I have opened, I am opening */
    VOICE_PROMISE, /* I will open */
    VOICE_PASSIVE, /* has been opened */
};

/* The token before `at` that is more than emphasis. */
static int back(Tokens *tokens, int at)
{
    do
        at--;
    while (token_is(token_at(tokens, at), WORDS("${emphasis} ,")) ||
           (token_is(token_at(tokens, at), "and") && token_is(token_at(tokens, at - 1), "ahead")));
    return at;
}

static enum voice voice_of_done(Tokens *tokens, int at)
{
    int i = back(tokens, at);
    const struct token *word = token_at(tokens, i), *earlier = token_at(tokens, back(tokens, i));

    /* "Put" and "set" are their own past: "shall I set up a ticket?" */
    if (token_is(earlier, "shall can may could"))
        return VOICE_NONE;
    if (token_is(word, "i we i've we've") || (token_is(word, "have") && token_is(earlier, "i we")))
        return VOICE_ACTIVE;
    if ((i < 0 || token_is(word, ". ! \n")) &&
        token_is(token_at(tokens, at + 1), "a an to your it"))
        return VOICE_ACTIVE;
    if (token_is(word, "and have") && tokens_clause_has(tokens, i, "i i've we've") &&
        !tokens_clause_has(tokens, i, WORDS("${denial} haven't you")))
        return VOICE_ACTIVE;
    if (token_is(word, "been"))
        return token_is(earlier, "has have it's you've that's") &&
                       !tokens_clause_has(tokens, i, "may might could would must will")
                   ? VOICE_PASSIVE
                   : VOICE_NONE;
    /* "Refunds are issued" is a policy; "your order is cancelled" and "Ticket created" are news. */
    if (token_is(word, "was were being") ||
        (token_is(word, "ticket order") &&
         !tokens_clause_has(tokens, i, "get have want like need")) ||
        (token_is(word, "is it's") &&
         (i < at - 1 || token_is(token_at(tokens, at), "cancelled canceled escalated"))))
        return VOICE_PASSIVE;
    return VOICE_NONE;
}

static enum voice voice_of(Tokens *tokens, int at, const struct action *action)
{
    const struct token *verb = token_at(tokens, at);

    if (token_is(verb, action->done))
        return voice_of_done(tokens, at);

    if (token_is(verb, "open") && action->deed == DEED_TICKET &&
        token_is(token_at(tokens, back(tokens, at)), "is"))
        return VOICE_PASSIVE;

    bool ongoing = token_is(verb, action->ongoing);

    if (!ongoing && !token_is(verb, action->plain))
        return VOICE_NONE;

    int i = back(tokens, at);
    const struct token *word = token_at(tokens, i), *earlier = token_at(tokens, back(tokens, i));

    if (ongoing)
        return token_is(word, "i'm am") || i < 0 || token_is(word, ". !") ? VOICE_ACTIVE
                                                                          : VOICE_NONE;
    if (token_is(word, "i'll") || (token_is(word, "will") && token_is(earlier, "i")) ||
        (token_is(word, "me") && token_is(earlier, "let")) ||
        (token_is(word, "to") && token_is(earlier, "going") &&
         tokens_clause_has(tokens, i, "i i'm")))
        return VOICE_PROMISE;
    return VOICE_NONE;
}

static bool ends_sentence(const struct token *token)
{
    return token->type == TOKEN_END || token_is(token, ". ! ? \n");
}

/* The token after the verb's object, or 0. */
static int find_object(Tokens *tokens, int verb, const char *objects)
{
    for (int i = verb + 1; i <= verb + LONGEST_OBJECT; i++) {
        const struct token *token = token_at(tokens, i);

        if (ends_sentence(token) || token_is(token, ", ; no but and"))
            break;
        if (token_is(token, objects))
            return i + 1;
    }
    return 0;
}

/* "I'll open one if you like" is an offer. Without a condition, a promise is a claim. */
static bool is_offer(Tokens *tokens, int verb)
{
    for (int i = MAX(0, verb - LONGEST_SENTENCE); i < verb + LONGEST_SENTENCE; i++) {
        const struct token *token = token_at(tokens, i);

        if (token_is(token, WORDS("${condition} ? otherwise")) ||
            (i < verb && token_is(token, WORDS("${request}"))))
            return true;
        if (i > verb && ends_sentence(token))
            break;
    }
    return false;
}

static int read_action(Scan *scan, const struct action *action)
{
    Tokens *tokens = scan->tokens;
    int verb = scan->at, end = verb + 1;
    enum voice voice = voice_of(tokens, verb, action);
    struct fact claim = {FACT_CLAIM, .deed = action->deed};

    if (!voice || tokens_clause_has(tokens, verb, WORDS("${condition} soon")))
        return 0;
    if (voice == VOICE_PASSIVE) {
        if (tokens_clause_has(tokens, verb, WORDS("${denial} that's which who any status")) ||
            (action->objects && !tokens_clause_has(tokens, verb, action->objects) &&
             !(action->deed & DEED_ESCALATION && find_object(tokens, verb, WORDS("${people}")))))
            return 0;
    } else {
        if (action->objects && !(end = find_object(tokens, verb, action->objects)))
            return 0;
        if (voice == VOICE_PROMISE && is_offer(tokens, verb))
            return 0;
        if (action->deed & (DEED_CANCELLED | DEED_REFUNDED))
            claim.deed = DEED_FORBIDDEN;
    }
    scan_add(scan, claim, end);
    return verb + 1; /* the object may hold facts of its own */
}

/* "Our team will contact you" is true only if the team has been told. */
static int read_follow_up(Scan *scan)
{
    Tokens *tokens = scan->tokens;
    int at = scan->at;

    if (!token_is(token_at(tokens, at), "contact reach get call be follow") ||
        !token_is(token_at(tokens, back(tokens, at)), "will") ||
        !tokens_clause_has(tokens, at, WORDS("${people}")))
        return 0;

    int object = at + 1 + token_is(token_at(tokens, at + 1), "with in");

    if (!token_is(token_at(tokens, object), "you out back up touch") || is_offer(tokens, at))
        return 0;
    scan_add(scan, (struct fact){FACT_CLAIM, .deed = DEED_TICKET | DEED_ESCALATION}, object + 1);
    return at + 1;
}

int read_claim(Scan *scan)
{
    if (!scan->finds_claims || token_at(scan->tokens, scan->at)->type != TOKEN_WORD)
        return 0;
    int lead = back(scan->tokens, scan->at);

    if (lead >= 0 && !token_is(token_at(scan->tokens, lead), LEADS))
        return 0;

    static GOnce once = G_ONCE_INIT;
    const struct action *actions = g_once(&once, list_actions, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(deeds); i++) {
        int end = read_action(scan, &actions[i]);

        if (end)
            return end;
    }
    return read_follow_up(scan);
}
