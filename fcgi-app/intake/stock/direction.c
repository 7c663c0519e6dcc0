/*
 * Each verb gives a verdict from its kind and the parties around it. The verdicts must agree, and
 * every word must be accounted for; otherwise the direction is left open, and the user is asked.
 */
#include "intake/stock/direction.h"

enum way {
    OPEN,
    IN,
    OUT,
    SILENT, /* the verb says nothing about the goods */
};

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

/* Who takes part. Each is ROLE_UNKNOWN where the sentence does not say. */
struct scene {
    Span span;
    enum role from, to, by, other; /* `other` is named with "for", "with" or "at" */
    enum way particle;
    bool has_stray_word; /* an unknown one, outside any remark */
    bool has_remark;     /* with an unknown word in it */
    bool has_customer, has_supplier;
};

static bool has_word(Span span, const char *text)
{
    SPAN_FOREACH(token, span)
    if (g_str_equal(token->word->text, text))
        return true;
    return false;
}

static bool is_party(enum role role)
{
    return role >= ROLE_WE && role <= ROLE_SOMEONE;
}

static bool is_outsider(enum role party)
{
    return party == ROLE_CUSTOMER || party == ROLE_SUPPLIER;
}

static bool opens_phrase(enum role role)
{
    return (role >= ROLE_TO && role <= ROLE_BECAUSE) || role == ROLE_FOR || role == ROLE_AT ||
           role == ROLE_IN || role == ROLE_OUT || role == ROLE_OFF || role == ROLE_LABEL;
}

static bool is_in_noun_phrase(enum role role)
{
    return is_party(role) || role == ROLE_UNKNOWN || role == ROLE_FILLER || role == ROLE_ONE ||
           role == ROLE_NEW || role == ROLE_MORE;
}

/* Reads the words after "to", "from" and the like: a known party, someone unknown, or nobody. */
static const Token *read_phrase(struct scene *scene, const Token *opener, enum role *party)
{
    const Token *token = opener + 1;

    *party = ROLE_UNKNOWN;
    for (; token < scene->span.end && is_in_noun_phrase(token->role); token++) {
        /* "On Monday we sold" */
        if (token->role == ROLE_WE && !g_str_equal(token->word->text, "us") &&
            !g_str_equal(token->word->text, "me"))
            break;
        if (is_party(token->role) && *party != ROLE_SOMEONE)
            *party = token->role;
        else if (is_outsider(token->role) || token->role == ROLE_UNKNOWN)
            *party = is_outsider(token->role) ? token->role
                     : is_outsider(*party)    ? *party
                                              : ROLE_SOMEONE;
    }
    /* In "this morning after lunch a customer bought", the customer is the verb's. */
    if (token < scene->span.end && role_moves(token->role) && is_party(token[-1].role) &&
        !span_find((Span){scene->span.first, opener}, ROLE_PRODUCT)) {
        *party = ROLE_UNKNOWN;
        return token - 1;
    }
    return token;
}

static void note_particle(struct scene *scene, enum way way)
{
    scene->has_stray_word |= scene->particle != OPEN && scene->particle != way;
    scene->particle = way;
}

static void note_phrase(struct scene *scene, const Token *opener, enum role party)
{
    enum role *slot = opener->role == ROLE_FROM ? &scene->from
                      : opener->role == ROLE_TO ? &scene->to
                      : opener->role == ROLE_BY ? &scene->by
                                                : NULL;

    if (opener->role == ROLE_OUT || opener->role == ROLE_OFF) {
        /* "Took 3 off the shelf", "bought 3 off a customer", "sent 3 out". */
        slot = party ? &scene->from : NULL;
        if (!party || party == ROLE_PLACE)
            note_particle(scene, OUT);
    } else if (opener->role == ROLE_IN && !party) {
        note_particle(scene, IN);
    } else if (!slot && party == ROLE_PLACE &&
               (opener->role == ROLE_IN || opener->role == ROLE_ASIDE)) {
        slot = span_find(scene->span, ROLE_PUT) || g_str_equal(opener->word->text, "into")
                   ? &scene->to
                   : NULL;
    } else if (!slot && is_outsider(party)) {
        slot = &scene->other;
    }
    scene->has_remark |= party == ROLE_SOMEONE;
    if (slot && party) {
        scene->has_stray_word |=
            *slot && *slot != party && !(*slot == ROLE_SOMEONE || party == ROLE_SOMEONE);
        *slot = party;
    }
}

static bool is_before_verb(Span span, const Token *token)
{
    while (token < span.end && (is_in_noun_phrase(token->role) || token->role == ROLE_BE ||
                                token->role == ROLE_HAVE || token->role == ROLE_FROM))
        token++;
    return token < span.end && role_moves(token->role);
}

static struct scene read_scene(Span span)
{
    struct scene scene = {span};

    for (const Token *token = span.first; token < span.end;) {
        enum role party;

        /* "Took 2 out of stock" */
        if (token->role == ROLE_EMPTY && g_str_equal(token->word->text, "out") &&
            span_find(span, ROLE_TAKE))
            note_particle(&scene, OUT);
        /* The "in" of "a customer came in" is the customer's. */
        if (opens_phrase(token->role) &&
            !(token->role == ROLE_IN && span_near(span, token, -1)->role == ROLE_ARRIVE &&
              span_near(span, token, 1)->role == ROLE_BREAK && token + 1 < span.end)) {
            const Token *end = read_phrase(&scene, token, &party);

            note_phrase(&scene, token, party);
            token = end;
            continue;
        }
        /* A name may stand before the verb, or after it as in "gave Sam 3 mice". */
        if (token->role == ROLE_UNKNOWN && !(token->word->capital && token > span.first))
            scene.has_stray_word |=
                !is_before_verb(span, token) && !is_party(span_near(span, token, 1)->role);
        token++;
    }
    scene.has_customer = span_find(span, ROLE_CUSTOMER);
    scene.has_supplier = span_find(span, ROLE_SUPPLIER);
    return scene;
}

struct agent {
    enum role party;
    bool is_passive; /* the goods, or the party that got them, come before the verb */
};

/* Looks back from a verb for who did it, past any verbs that share the subject. */
static struct agent find_subject(Span span, const Token *verb)
{
    struct agent agent = {0};

    for (const Token *token = verb; token-- > span.first;) {
        enum role role = token->role;
        bool is_be = role == ROLE_BE || (role == ROLE_GET && token + 1 == verb) ||
                     (role == ROLE_WE && g_str_equal(token->word->text, "were"));

        if (is_be || role == ROLE_PRODUCT || role == ROLE_NUMBER) {
            agent.is_passive = true;
            if (!is_be)
                break;
        } else if (role == ROLE_WE_HAVE || (is_party(role) && role != ROLE_PLACE)) {
            return (struct agent){role == ROLE_WE_HAVE ? ROLE_WE : role, agent.is_passive};
        } else if (role == ROLE_UNKNOWN) {
            agent.party = ROLE_SOMEONE;
        }
    }
    return agent;
}

/* The "us" of "sent us 5 mice". */
static enum role find_recipient(Span span, const Token *verb)
{
    enum role party = ROLE_UNKNOWN;

    for (const Token *token = verb + 1; token < span.end && is_in_noun_phrase(token->role); token++)
        if (is_party(token->role) || (token->role == ROLE_UNKNOWN && !party))
            party = token->role ?: ROLE_SOMEONE;
    return party;
}

/* Someone unknown at one end is an outsider only if the shop is at the other. */
static enum way between(enum role source, enum role target)
{
    bool from_shop = source == ROLE_WE || source == ROLE_PLACE;
    bool to_shop = target == ROLE_WE || target == ROLE_PLACE;

    if (from_shop != to_shop)
        return to_shop ? IN : OUT;
    if (is_outsider(source) != is_outsider(target))
        return is_outsider(source) ? (target ? OPEN : IN) : OUT;
    return OPEN;
}

static enum way judge_giving(const struct scene *scene, const Token *token, struct agent agent)
{
    const struct verb *verb = &verbs[token->role];
    enum role source = scene->by ?: (agent.is_passive ? ROLE_UNKNOWN : agent.party);
    enum role target = scene->to ?: find_recipient(scene->span, token) ?: (agent.is_passive ? agent.party : ROLE_UNKNOWN);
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
        return between(source, target);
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
    if (scene->particle != OPEN && !source)
        return is_take || scene->particle == IN ? scene->particle : OPEN;
    if (taker == ROLE_SOMEONE)
        return is_take && !source && !span_find(scene->span, ROLE_BACK) ? OUT
               : token->role == ROLE_BUY &&
                       (has_word(scene->span, "someone") || has_word(scene->span, "somebody"))
                   ? OUT
                   : OPEN;
    if (source == ROLE_SOMEONE || taker == ROLE_WE)
        return is_take ? OPEN : IN;
    return agent.is_passive ? verb->passive : verb->bare;
}

static enum way judge_fixed(const struct scene *scene, const Token *token, struct agent agent)
{
    enum way way = verbs[token->role].bare;
    enum way by_parties = between(scene->from == ROLE_SOMEONE ? ROLE_UNKNOWN : scene->from,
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
            token + 1 < scene->span.end)
            return SILENT;
        return scene->to == ROLE_SOMEONE || by_parties == OUT || scene->particle == OUT ||
                       (scene->has_customer && scene->from != ROLE_CUSTOMER)
                   ? OPEN
                   : IN;
    case ROLE_DROP:
        if (scene->particle == OUT || scene->to || scene->other)
            return scene->other ? OPEN : between(agent.party, scene->to);
        return agent.party == ROLE_SUPPLIER || agent.party == ROLE_SOMEONE ? OPEN : OUT;
    case ROLE_LOSE:
        return scene->has_supplier && !scene->to ? OPEN : OUT;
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
    struct agent agent = find_subject(scene->span, token);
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

static const char *cause_of(const struct scene *scene, enum way way)
{
    Span span = scene->span;

    if (span_find(span, ROLE_RETURN) || span_find(span, ROLE_BACK) ||
        (way == IN ? scene->has_customer : scene->has_supplier))
        return span_find(span, ROLE_PUT) ||
                       (way == OUT && !span_find(span, ROLE_RETURN) && !span_find(span, ROLE_BACK))
                   ? "adjusted"
                   : "returned";
    if (way == IN)
        return span_find(span, ROLE_FIND) ? "adjusted" : "received";
    if (span_find(span, ROLE_LOSE) || span_find(span, ROLE_DROP))
        return "lost";
    if (span_find(span, ROLE_GIVE) || span_find(span, ROLE_REMOVE))
        return "adjusted";
    return span_find(span, ROLE_SELL) || span_find(span, ROLE_SHIP) ||
                   span_find(span, ROLE_DELIVER) || span_find(span, ROLE_BUY) || scene->has_customer
               ? "sold"
               : "adjusted";
}

/* The verdict of all the verbs that move goods; SILENT if there is none. */
static enum way read_movement(const struct scene *scene, enum role *subject)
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

static bool is_before_number(Span span, enum role role)
{
    SPAN_FOREACH(token, span)
    if (token->role == role && span_near(span, token, 1)->role == ROLE_NUMBER)
        return true;
    return false;
}

/* "5 mice left" is a count, but "Sam left 5 mice" and "5 mice left the shop" are not. */
static bool is_count_left(Span span)
{
    const Token *left = span_find(span, ROLE_LEFT);
    enum role after = left ? span_near(span, left, 1)->role : ROLE_BREAK;

    return left && after != ROLE_PLACE && after != ROLE_FOR && after != ROLE_TO &&
           (span_find((Span){span.first, left}, ROLE_NUMBER) ||
            span_find((Span){span.first, left}, ROLE_PRODUCT));
}

/* A statement in which nothing is said to move. */
static struct action read_state(const struct scene *scene)
{
    Span span = scene->span;
    bool has = span_find(span, ROLE_HAVE) || span_find(span, ROLE_WE_HAVE);
    bool counts =
        span_find(span, ROLE_SET) || is_count_left(span) || is_before_number(span, ROLE_TO);
    bool is_more = span_find(span, ROLE_MORE), is_fewer = span_find(span, ROLE_FEWER);
    enum way way =
        between(scene->from, scene->to == ROLE_PLACE && !scene->from ? ROLE_UNKNOWN : scene->to);

    if (scene->has_remark || span_find(span, ROLE_UNKNOWN) || is_before_number(span, ROLE_BY) ||
        span_find(span, ROLE_SOMEONE) || span_find(span, ROLE_UP) || span_find(span, ROLE_BE) ||
        (span_find(span, ROLE_LEFT) && !is_count_left(span)))
        return (struct action){0};
    /* "5 mice in from the supplier", "3 mice out". */
    if (!has && !counts && !scene->other &&
        (way != OPEN ||
         (scene->particle != OPEN && !scene->has_customer && !scene->has_supplier))) {
        way = way == OPEN || scene->particle == OPEN || scene->particle == way
                  ? (way ?: scene->particle)
                  : OPEN;
        return (struct action){way == OPEN ? NULL
                               : way == IN ? "add"
                                           : "remove",
                               cause_of(scene, way)};
    }
    if (scene->has_customer || scene->has_supplier || scene->particle != OPEN ||
        span_find(span, ROLE_BACK) || span_find(span, ROLE_NEW) || span_find(span, ROLE_EMPTY))
        return (struct action){0};
    if (is_more || is_fewer)
        return (struct action){is_more == is_fewer || (counts && is_more) ||
                                       span_find(span, ROLE_LEFT) || (is_more && !has)
                                   ? NULL
                               : is_more ? "add"
                                         : "remove",
                               "adjusted"};
    /* "5 mice are on order" is no count, but "5 mice are in aisle 4" is. */
    if (!counts && span_find(span, ROLE_LABEL) && !is_before_number(span, ROLE_LABEL))
        return (struct action){0};
    return (struct action){counts || has ? "set" : NULL, "adjusted"};
}

/* "Sold out", "no keyboards left", "we are out of mice", "sold all the mice". */
static bool empties(const struct scene *scene, enum way way)
{
    Span span = scene->span;

    if (span_find(span, ROLE_NUMBER) || scene->has_supplier || (way != OUT && way != SILENT))
        return false;
    if (way == OUT)
        return span_find(span, ROLE_ALL) && !span_find(span, ROLE_EXCEPT);
    return !span_find(span, ROLE_ONE) && !scene->has_customer && !scene->has_remark &&
           (span_find(span, ROLE_EMPTY) || span_find(span, ROLE_NO) || span_find(span, ROLE_OUT));
}

/* In "remove all broken mice" the word before the product picks out some of them. */
static bool picks_out_some(Span span)
{
    const Token *all = span_find(span, ROLE_ALL);

    return all &&
           (role_moves(span_near(span, all, 1)->role) ||
            span_near(span, all, 1)->role == ROLE_NEW) &&
           span_find((Span){all, span.end}, ROLE_PRODUCT);
}

/*
 * Whether the verb is about something other than the goods, or is yet to happen: "sent an invoice
 * for 3 mice", "lost a sale of 3 mice", "we have 3 mice to ship".
 */
static bool misses_the_goods(Span span)
{
    const Token *product = span_find(span, ROLE_PRODUCT), *verb = NULL;

    SPAN_FOREACH(token, span)
    {
        enum role before = span_near(span, token, -1)->role;
        bool is_goods = token == product || (token < product && token->role == ROLE_NUMBER);

        if ((is_goods && before == ROLE_FOR && verb) ||
            (role_moves(token->role) && before == ROLE_TO && token > product) ||
            (verb && verb->role == ROLE_LOSE && role_moves(token->role) &&
             token->role != ROLE_LOSE && token < product))
            return true;
        verb = role_moves(token->role) ? token : verb;
    }
    return false;
}

struct action direction_read(Span span, enum role *subject)
{
    struct scene scene = read_scene(span);
    enum way way = read_movement(&scene, subject);
    const char *cause = way == OUT || way == IN ? cause_of(&scene, way) : "adjusted";
    bool is_booking =
        span_find(span, ROLE_ADD) || span_find(span, ROLE_REMOVE) || span_find(span, ROLE_DROP);

    if (scene.has_stray_word || picks_out_some(span) || misses_the_goods(span))
        return (struct action){0};
    if (empties(&scene, way))
        return (struct action){"set", cause, .empties = true};
    if (span_find(span, ROLE_EXCEPT))
        return (struct action){(way == OUT || (way == SILENT && span_find(span, ROLE_EMPTY))) &&
                                       span_find(span, ROLE_ALL) &&
                                       !is_before_number(span, ROLE_ALL)
                                   ? "set"
                                   : NULL,
                               cause};
    if (way == SILENT)
        return read_state(&scene);
    /* "Reduce mice to 5", but not "sold mice to 5 customers". */
    if (is_before_number(span, ROLE_TO))
        return (struct action){
            is_booking && !scene.has_customer && !is_before_number(span, ROLE_BY) ? "set" : NULL,
            "adjusted"};

    const Token *count = span_find(span, ROLE_SET);
    /* "We have got 5" may be a count or a delivery, and "sold mice, 5 left" is both. */
    bool may_count =
        span_find(span, ROLE_LEFT) ||
        (count && !(span_find(span, ROLE_PUT) || span_find(span, ROLE_ADD))) ||
        (span_find(span, ROLE_GET) && way == IN && !scene.from && scene.particle == OPEN &&
         !span_find(span, ROLE_MORE) && !span_find(span, ROLE_BACK) && !span_find(span, ROLE_NEW) &&
         (span_find(span, ROLE_HAVE) || span_find(span, ROLE_WE_HAVE) ||
          span_find(span, ROLE_PLACE) || has_word(span, "only") || has_word(span, "still")));

    if (way == OPEN || may_count || span_find(span, ROLE_FEWER) ||
        (way == IN && span_find(span, ROLE_EMPTY)))
        return (struct action){0};
    return (struct action){way == IN ? "add" : "remove", cause};
}
