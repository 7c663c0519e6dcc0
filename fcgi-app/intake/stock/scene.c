#include "intake/stock/scene.h"

static bool is_party(enum role role)
{
    return role >= ROLE_WE && role <= ROLE_SOMEONE;
}

bool is_outsider(enum role party)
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
    scene->has_remark |= party == ROLE_SOMEONE;

    enum role *slot = opener->role == ROLE_FROM ? &scene->from
                      : opener->role == ROLE_TO ? &scene->to
                      : opener->role == ROLE_BY ? &scene->by
                                                : NULL;

    if (opener->role == ROLE_OUT || opener->role == ROLE_OFF) {
        /* "Took 3 off the shelf", "bought 3 off a customer", "sent 3 out". */
        slot = party ? &scene->from : NULL;
        if (!party || party == ROLE_PLACE || opener->role == ROLE_OUT)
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

struct scene scene_read(Span span)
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

struct agent scene_subject(Span span, const Token *verb)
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

enum role scene_recipient(Span span, const Token *verb)
{
    enum role party = ROLE_UNKNOWN;

    for (const Token *token = verb + 1; token < span.end && is_in_noun_phrase(token->role); token++)
        if (is_party(token->role) || (token->role == ROLE_UNKNOWN && !party))
            party = token->role ?: ROLE_SOMEONE;
    return party;
}

/* Someone unknown at one end is an outsider only if the shop is at the other. */
enum way way_between(enum role source, enum role target)
{
    bool from_shop = source == ROLE_WE || source == ROLE_PLACE;
    bool to_shop = target == ROLE_WE || target == ROLE_PLACE;

    if (from_shop != to_shop)
        return to_shop ? IN : OUT;
    if (is_outsider(source) != is_outsider(target))
        return is_outsider(source) ? (target ? OPEN : IN) : OUT;
    return OPEN;
}
