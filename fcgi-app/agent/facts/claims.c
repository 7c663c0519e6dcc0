/* Reads statements that something has been done, and ignores offers, denials and policies. */
#include "agent/facts/readers.h"

#define LONGEST_OBJECT 9
#define LONGEST_SENTENCE 60

#define PEOPLE                                                                                     \
    "human agent agents team staff manager supervisor colleague colleagues specialist person "     \
    "someone representative department"
/* Every word that can stand before a claim's verb. It spares most words the table below. */
#define LEADS                                                                                      \
    "i we i've we've i'm i'll it's have and am is was were been being will me to ticket order . "  \
    "! \n"
#define DENIALS "no not never nothing none neither nor cannot can't couldn't don't"

/* The first row whose verb and object are both there decides. */
static const struct action {
    const char *plain, *ongoing, *done;
    const char *objects; /* NULL if the verb says it all */
    enum deed deed;
} actions[] = {
    {"open create raise log file submit generate make start",
     "opening creating raising logging filing submitting generating making starting",
     "opened created raised logged filed submitted generated made started issued registered put "
     "set",
     "ticket tickets tkt", DEED_TICKET},
    {"open create raise log file submit", "opening creating raising logging filing submitting",
     "opened created raised logged filed submitted registered reported",
     "case request complaint claim report issue problem escalation", DEED_TICKET | DEED_ESCALATION},
    {"log raise", "logging raising", "logged raised", "this it", DEED_TICKET | DEED_ESCALATION},
    {"put", "putting", "put", "through", DEED_ESCALATION},
    {"escalate", "escalating", "escalated", NULL, DEED_ESCALATION},
    {"transfer connect", "transferring connecting handing", "transferred connected handed",
     PEOPLE " you you've you're chat conversation", DEED_ESCALATION},
    {"forward pass notify alert", "forwarding passing notifying alerting",
     "forwarded passed told notified alerted informed contacted flagged sent asked", PEOPLE,
     DEED_TICKET | DEED_ESCALATION},
    {"cancel", "cancelling canceling", "cancelled canceled",
     "order orders ord purchase subscription it that this", DEED_CANCELLED},
    {"refund", "refunding", "refunded reimbursed credited", NULL, DEED_REFUNDED},
    {"issue process approve initiate", "issuing processing approving initiating",
     "issued processed approved initiated started sent arranged given requested", "refund",
     DEED_REFUNDED},
    {"change update", "changing updating", "changed updated modified amended corrected",
     "order ord address", DEED_FORBIDDEN},
    {"apply", "applying", "applied added given granted approved arranged issued",
     "discount coupon voucher credit replacement", DEED_FORBIDDEN},
};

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
    while (token_is(token_at(tokens, at),
                    "just now already also successfully immediately "
                    "officially therefore fully gone went go ahead , of course") ||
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
        !tokens_clause_has(tokens, i, DENIALS " haven't you"))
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

        if (token_is(token, CONDITIONS " ? otherwise") ||
            (i < verb &&
             token_is(token, "please tell give send share know say then can could would ask")))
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

    if (!voice || tokens_clause_has(tokens, verb, CONDITIONS " soon"))
        return 0;
    if (voice == VOICE_PASSIVE) {
        if (tokens_clause_has(tokens, verb, DENIALS " that's which who any status") ||
            (action->objects && !tokens_clause_has(tokens, verb, action->objects) &&
             !(action->deed & DEED_ESCALATION && find_object(tokens, verb, PEOPLE))))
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
        !tokens_clause_has(tokens, at, PEOPLE))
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
    for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
        int end = read_action(scan, &actions[i]);

        if (end)
            return end;
    }
    return read_follow_up(scan);
}
