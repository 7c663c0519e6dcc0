/*
 * Each verb gives a verdict from its kind and the parties around it. The verdicts must agree, and
 * every word must be accounted for; otherwise the direction is left open, and the user is asked.
 */
#include "intake/stock/direction.h"

#include "intake/stock/verbs.h"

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
    enum way way = way_between(scene->from,
                               scene->to == ROLE_PLACE && !scene->from ? ROLE_UNKNOWN : scene->to);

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
    struct scene scene = scene_read(span);
    enum way way = verbs_judge(&scene, subject);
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
          span_find(span, ROLE_PLACE) || span_has_word(span, "only") ||
          span_has_word(span, "still")));

    if (way == OPEN || may_count || span_find(span, ROLE_FEWER) ||
        (way == IN && span_find(span, ROLE_EMPTY)))
        return (struct action){0};
    return (struct action){way == IN ? "add" : "remove", cause};
}
