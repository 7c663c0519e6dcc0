#include "intake/stock/verbs.h"

enum frame {
    FIXED,  /* the verb itself says which way */
    GIVING, /* its subject hands the goods over */
    TAKING, /* its subject gets them */
};

static const struct verb {
    enum frame frame;
    enum way bare;    /* "shipped 5 mice" */
    enum way passive; /* "5 mice were shipped" */
    bool is_ours;     /* whoever did it, it was done for the shop: "Sam sold 5" */
} verbs[ROLE_COUNT] = {
    [ROLE_ADD] = {FIXED, IN, IN, true},     [ROLE_FIND] = {FIXED, IN, IN, true},
    [ROLE_ARRIVE] = {FIXED, IN, IN},        [ROLE_REMOVE] = {FIXED, OUT, OUT, true},
    [ROLE_LOSE] = {FIXED, OUT, OUT, true},  [ROLE_DROP] = {FIXED, OUT, OUT},
    [ROLE_SELL] = {GIVING, OUT, OUT, true}, [ROLE_SHIP] = {GIVING, OUT, OUT},
    [ROLE_GIVE] = {GIVING, OUT, OPEN},      [ROLE_DELIVER] = {GIVING, OPEN, IN},
    [ROLE_RETURN] = {GIVING, OPEN, OPEN},   [ROLE_RECEIVE] = {TAKING, IN, IN},
    [ROLE_GET] = {TAKING, IN, IN},          [ROLE_BUY] = {TAKING, IN, OPEN},
    [ROLE_FETCH] = {TAKING, IN, OPEN},      [ROLE_TAKE] = {TAKING, OPEN, OPEN},
    [ROLE_PUT] = {FIXED, OPEN, OPEN},       [ROLE_MOVE] = {FIXED, OPEN, OPEN},
};

static enum way judge_giving(const struct scene *scene, const Token *token, struct agent agent)
{
    const struct verb *verb = &verbs[token->role];
    enum role source = scene->by ?: (agent.is_passive ? ROLE_UNKNOWN : agent.party);
    enum role target = scene->to ?: scene_recipient(scene->span, token) ?: (agent.is_passive ? agent.party : ROLE_UNKNOWN);
    bool is_back = token->role == ROLE_RETURN || span_find(scene->span, ROLE_BACK);

    /* "The warehouse sent 9" may be to this shop or from it. */
    if (!source && !agent.is_passive && span_near(scene->span, token, -1)->role == ROLE_PLACE)
        source = ROLE_SOMEONE;
    if (verb->is_ours && source == ROLE_SOMEONE && target != ROLE_WE)
        source = ROLE_WE;
    /* "We brought 5 from the supplier": the subject only carried them. */
    if (scene->from && (!source || source == ROLE_WE || source == ROLE_SOMEONE))
        source = scene->from == ROLE_PLACE && token->role == ROLE_DELIVER && !target ? ROLE_SOMEONE
                                                                                     : scene->from;
    /* "A supplier return" goes to the supplier, and "the supplier returned" comes from there. */
    if (token->role == ROLE_RETURN && source == ROLE_SUPPLIER && !scene->from && !target)
        return OPEN;
    if (target == ROLE_PLACE && !is_outsider(source))
        return is_back || (token->role == ROLE_DELIVER && source != ROLE_WE && source != ROLE_PLACE)
                   ? IN
                   : OPEN;
    if (!source && target == ROLE_SOMEONE)
        return OUT;
    if (source == ROLE_SOMEONE && !target &&
        (scene->from || (scene->by && token->role == ROLE_DELIVER)))
        return scene->from == ROLE_SOMEONE && token->role != ROLE_SELL && token->role != ROLE_SHIP
                   ? IN
                   : OPEN;
    if (scene->particle != OPEN && !target && !is_outsider(source))
        return token->role == ROLE_DELIVER && scene->particle == OUT  ? OPEN
               : scene->particle == IN && token->role != ROLE_DELIVER ? (verb->is_ours ? OUT : OPEN)
                                                                      : scene->particle;
    /* "We brought 5 mice" may be to the shop or from it. */
    if (source == ROLE_WE && !target && g_str_equal(token->word->text, "brought"))
        return OPEN;
    if (source || target)
        return way_between(source, target);
    if (is_back)
        return token->role == ROLE_SHIP && !agent.is_passive ? OUT : OPEN;
    return agent.is_passive ? verb->passive : verb->bare;
}

static enum way judge_taking(const struct scene *scene, const Token *token, struct agent agent)
{
    const struct verb *verb = &verbs[token->role];
    enum role taker = scene->by ?: agent.party, source = scene->from;
    bool is_take = token->role == ROLE_TAKE;

    if (is_outsider(taker))
        return is_outsider(source) || scene->to || scene->particle == IN ? OPEN : OUT;
    if (scene->to)
        return is_outsider(source) && is_outsider(scene->to) ? OPEN
               : scene->to == ROLE_PLACE ? (is_take && !is_outsider(source) ? OPEN : IN)
               : is_outsider(scene->to) || (is_take && !source) ? OUT
                                                                : OPEN;
    if (source == ROLE_WE)
        return OUT;
    if (source == ROLE_PLACE)
        return is_take ? OUT : OPEN;
    if (is_outsider(source))
        return IN;
    if (scene->particle != OPEN && (!source || (scene->particle == OUT && source == ROLE_SOMEONE)))
        return is_take || scene->particle == IN ? scene->particle : OPEN;
    if (taker == ROLE_SOMEONE)
        return is_take && !source && !span_find(scene->span, ROLE_BACK) ? OUT
               : token->role == ROLE_BUY && (span_has_word(scene->span, "someone") ||
                                             span_has_word(scene->span, "somebody"))
                   ? OUT
                   : OPEN;
    if (source == ROLE_SOMEONE || taker == ROLE_WE)
        return is_take ? OPEN : IN;
    return agent.is_passive ? verb->passive : verb->bare;
}

static enum way judge_fixed(const struct scene *scene, const Token *token, struct agent agent)
{
    enum way way = verbs[token->role].bare;
    enum way by_parties = way_between(scene->from == ROLE_SOMEONE ? ROLE_UNKNOWN : scene->from,
                                      scene->to == ROLE_SOMEONE ? ROLE_UNKNOWN : scene->to);

    switch (token->role) {
    case ROLE_PUT:
        return scene->to == ROLE_PLACE ||
                       (span_find(scene->span, ROLE_BACK) && !scene->has_remark && !scene->to) ||
                       (scene->particle == IN && span_find(scene->span, ROLE_PLACE)) ||
                       (span_find(scene->span, ROLE_SET) && !scene->has_remark)
                   ? IN
                   : OPEN;
    case ROLE_MOVE:
        /* "A customer went out with 3 mice" and "booked out 3 mice". */
        return by_parties != OPEN && scene->to != ROLE_PLACE ? by_parties
               : is_outsider(agent.party)                    ? OPEN
                                                             : scene->particle;
    case ROLE_ARRIVE:
        /* In "a customer came in and bought", it is the customer who arrives. */
        if (agent.party && !agent.is_passive && agent.party != ROLE_WE &&
            token < span_find(scene->span, ROLE_PRODUCT))
            return SILENT;
        return scene->to == ROLE_SOMEONE || by_parties == OUT || scene->particle == OUT ||
                       (scene->has_customer && scene->from != ROLE_CUSTOMER)
                   ? OPEN
                   : IN;
    case ROLE_DROP:
        if (scene->particle == OUT || scene->to || scene->other)
            return scene->other ? OPEN : way_between(agent.party, scene->to);
        return agent.party == ROLE_SUPPLIER || agent.party == ROLE_SOMEONE ? OPEN : OUT;
    case ROLE_LOSE:
        return (scene->has_supplier && !scene->to) ||
                       (agent.party == ROLE_CUSTOMER && span_has_word(scene->span, "lost"))
                   ? OPEN
                   : OUT;
    default:
        /* "Add 5 to the basket" and "remove 5 from the website" are not about stock. */
        if ((way == IN ? scene->to : scene->from) == ROLE_SOMEONE || is_outsider(agent.party) ||
            (by_parties != OPEN && by_parties != way))
            return OPEN;
        return way;
    }
}

/* "Got" only helps another verb in "3 mice got stolen" and "we have got 5 left". */
static bool is_helper(Span span, const Token *verb)
{
    const Token *product = span_find(span, ROLE_PRODUCT);
    enum role next = span_near(span, verb, 1)->role;

    if (verb->role == ROLE_FIND)
        return product && span_find((Span){product, span.end}, ROLE_LOSE);
    if (verb->role != ROLE_GET)
        return false;
    SPAN_FOREACH(token, ((Span){MAX(verb + 1, product ?: verb), span.end}))
    if (token->role == ROLE_LOSE || token->role == ROLE_LEFT || token->role == ROLE_SET ||
        token->role == ROLE_DELIVER)
        return true;
    return role_moves(next);
}

static enum way judge(const struct scene *scene, const Token *token, struct agent agent)
{
    enum frame frame = verbs[token->role].frame;
    enum way way = frame == GIVING   ? judge_giving(scene, token, agent)
                   : frame == TAKING ? judge_taking(scene, token, agent)
                                     : judge_fixed(scene, token, agent);

    /* "Delivered 3 at the customer's" and "picked up 3 for a client" could go either way. */
    if (scene->other && way == IN && (scene->other == ROLE_CUSTOMER || frame != TAKING) &&
        !is_outsider(scene->from))
        return OPEN;
    /* In "the supplier says 20 mice shipped", nothing shows what the supplier's part is. */
    if (!agent.party && (scene->has_customer || scene->has_supplier) && !is_outsider(scene->from) &&
        !is_outsider(scene->to) && !is_outsider(scene->by) && !scene->other &&
        !is_outsider(scene_recipient(scene->span, token)) && agent.is_passive && way != SILENT)
        return OPEN;
    /* What a customer brings in "for repair" is still theirs. */
    if (way == IN && token->role == ROLE_DELIVER && scene->has_customer && scene->has_remark &&
        !span_find(scene->span, ROLE_BACK))
        return OPEN;
    /* "We got 3 in the bin" and "picked 3 for the website": a vague verb needs a plain sentence. */
    if ((token->role == ROLE_GET || token->role == ROLE_FETCH) && way == IN && scene->has_remark &&
        !scene->from)
        return OPEN;
    return way;
}

/* A verb without a subject may share that of the statement before: "a customer ... and bought". */
static enum way judge_with_subject(const struct scene *scene, const Token *token,
                                   enum role *subject)
{
    struct agent agent = scene_subject(scene->span, token);
    enum way way = judge(scene, token, agent);

    if (agent.party || agent.is_passive || !*subject || *subject == ROLE_WE ||
        verbs[token->role].frame == FIXED || token->role == ROLE_SELL) {
        *subject = agent.party ?: *subject;
        return way;
    }

    enum way shared = judge(scene, token, (struct agent){*subject});

    return way == shared || way == OPEN || token->role == ROLE_BUY || token->role == ROLE_FETCH
               ? shared
               : OPEN;
}

enum way verbs_judge(const struct scene *scene, enum role *subject)
{
    enum way verdict = SILENT;

    SPAN_FOREACH(token, scene->span)
    {
        if (!role_moves(token->role) || is_helper(scene->span, token))
            continue;

        enum way way = judge_with_subject(scene, token, subject);

        if (way != SILENT)
            verdict = verdict == SILENT || verdict == way ? way : OPEN;
    }
    return verdict;
}
