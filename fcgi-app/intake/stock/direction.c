#include "intake/stock/direction.h"

#include "intake/stock/grammar.h"

/* The groups of the grammar. Where two with one `op` fit, the first gives the cause. */
static const struct statement {
    const char *group;
    struct action action;
} statements[] = {
    {"add returned", {"add", "returned"}},
    {"add received", {"add", "received"}},
    {"add adjusted", {"add", "adjusted"}},
    {"remove returned", {"remove", "returned"}},
    {"remove sold", {"remove", "sold"}},
    {"remove lost", {"remove", "lost"}},
    {"remove adjusted", {"remove", "adjusted"}},
    {"set sold", {"set", "sold"}},
    {"set lost", {"set", "lost"}},
    {"set adjusted", {"set", "adjusted"}},
    {"empty sold", {"set", "sold", true}},
    {"empty adjusted", {"set", "adjusted", true}},
};

#define UNREAD (1u << G_N_ELEMENTS(statements))
#define NO_WAY (G_MAXINT / 4)

/* A clause among the tokens that the grammar is given. */
struct extent {
    size_t first, end;
    bool has_verb;
    bool is_bound; /* to the clauses before, so that it cannot start a statement */
};

/* Who does the clause's first verb, unless that is the shop. */
static const Token *outside_subject(const Clause *clause, const Token *former)
{
    const Token *subject = NULL;

    for (const Token *token = clause->span.first; token < clause->span.end; token++) {
        if (role_is_verb(token->role))
            return subject ?: former;
        if (token->role == ROLE_PRODUCT || is_kind(token, "we"))
            break;
        if (token->role == ROLE_PARTY || (token->role == ROLE_UNKNOWN && !subject))
            subject = token;
    }
    return NULL;
}

static bool ends_with(const GPtrArray *tokens, const char *text)
{
    return tokens->len > 0 &&
           g_str_equal(((Token *)tokens->pdata[tokens->len - 1])->word->text, text);
}

/*
 * In "a customer returned a mouse and bought a pen", the customer bought. After a mere comma it may
 * have been either party, so a token that no pattern knows stands in.
 */
static void lend_subject(GPtrArray *tokens, const Token *subject, Span span)
{
    static const Word nothing = {.text = ""};
    static const Token unsure = {.role = ROLE_DOUBT, .kind = "", .word = &nothing};
    const Token *verb =
        span.first->role == ROLE_FILLER ? span_near(span, span.first, 1) : span.first;
    bool is_shared = ends_with(tokens, "and") || ends_with(tokens, "then");

    if (verb->role == ROLE_HANDOVER || is_kind(verb, "left"))
        g_ptr_array_add(tokens, (void *)(is_shared ? subject : &unsure));
}

static void add_tokens(GPtrArray *tokens, Span span)
{
    SPAN_FOREACH(token, span)
    if (token->role != ROLE_FILLER)
        g_ptr_array_add(tokens, (void *)token);
}

static GPtrArray *lay_out(const Clause *clauses, size_t count, struct extent *extents)
{
    GPtrArray *tokens = g_ptr_array_new();
    const Token *subject = NULL;
    bool follows_verb = false;

    for (size_t i = 0; i < count; i++) {
        Span span = clauses[i].span;

        if (i > 0)
            add_tokens(tokens, (Span){clauses[i - 1].span.end, span.first});
        extents[i] = (struct extent){tokens->len, .has_verb = span_has_verb(span)};
        /* The "in" of "we have 5 pens and 2 mice in" is that of both. */
        extents[i].is_bound = follows_verb && !extents[i].has_verb && ends_with(tokens, "and");
        follows_verb |= extents[i].has_verb;
        if (subject)
            lend_subject(tokens, subject, span);
        add_tokens(tokens, span);
        extents[i].end = tokens->len;
        if (extents[i].has_verb)
            subject = outside_subject(&clauses[i], subject);
    }
    return tokens;
}

/*
 * For each last clause, the statements that the clauses from `first` to it can be, as bits. What is
 * UNREAD takes with it the clauses that have no verb of their own.
 */
static void read_from(const GPtrArray *tokens, const struct extent *extents, size_t count,
                      size_t first, unsigned *readings)
{
    struct places start = {0};

    places_add(&start, extents[first].first);
    start = grammar_match(tokens, "opening", start);
    for (size_t s = 0; s < G_N_ELEMENTS(statements); s++) {
        struct places ends =
            grammar_match(tokens, "closing", grammar_match(tokens, statements[s].group, start));

        for (size_t last = first; last < count; last++)
            readings[last] |= (unsigned)places_have(&ends, extents[last].end) << s;
    }
    for (size_t last = first; last < count; last++)
        if (!readings[last] && (first == 0 || extents[first].has_verb) &&
            (last + 1 == count || extents[last + 1].has_verb))
            readings[last] = UNREAD;
}

/* How many clauses a statement leaves unread. */
static int cost(const unsigned *readings, size_t count, size_t first, size_t last)
{
    unsigned reading = readings[first * count + last];

    return reading == UNREAD ? (int)(last + 1 - first) : reading ? 0 : NO_WAY;
}

static struct action agreed_action(unsigned readings)
{
    const struct action *first = NULL;

    for (size_t s = 0; s < G_N_ELEMENTS(statements); s++) {
        const struct action *action = &statements[s].action;

        if (!(readings >> s & 1))
            continue;
        first = first ?: action;
        if (!g_str_equal(action->op, first->op) || action->empties != first->empties)
            return (struct action){0};
    }
    return first && !(readings & UNREAD) ? *first : (struct action){0};
}

/* Of the ways to group the clauses, those that leave the fewest unread vote on each action. */
static void settle(Clause *clauses, size_t count, const unsigned *readings)
{
    g_autofree int *before = g_new0(int, count + 1), *after = g_new0(int, count + 1);
    g_autofree unsigned *votes = g_new0(unsigned, count);

    for (size_t end = 1; end <= count; end++) {
        size_t start = count - end;

        before[end] = after[start] = NO_WAY;
        for (size_t first = 0; first < end; first++)
            before[end] = MIN(before[end], before[first] + cost(readings, count, first, end - 1));
        for (size_t last = start; last < count; last++)
            after[start] = MIN(after[start], cost(readings, count, start, last) + after[last + 1]);
    }
    for (size_t first = 0; first < count; first++)
        for (size_t last = first; last < count; last++)
            if (before[first] + cost(readings, count, first, last) + after[last + 1] == after[0])
                for (size_t i = first; i <= last; i++)
                    votes[i] |= readings[first * count + last];
    for (size_t i = 0; i < count; i++)
        clauses[i].action = agreed_action(votes[i]);
}

/* In "received 5 pens, 2 mice missing", the mice may never have been in stock. */
static void doubt_shortfalls(Clause *clauses, size_t count)
{
    bool follows_delivery = false;

    for (Clause *clause = clauses; clause < clauses + count; clause++) {
        SPAN_FOREACH(token, clause->span)
        if (follows_delivery &&
            (is_kind(token, "fewer") || g_str_equal(token->word->text, "missing")))
            clause->action = (struct action){0};
        follows_delivery |= !g_strcmp0(clause->action.cause, "received");
    }
}

void direction_read(Clause *clauses, size_t count)
{
    g_autofree struct extent *extents = g_new0(struct extent, count);
    g_autoptr(GPtrArray) tokens = lay_out(clauses, count, extents);
    g_autofree unsigned *readings = g_new0(unsigned, count *count);

    if (tokens->len >= MAX_GRAMMAR_TOKENS)
        return;
    for (size_t first = 0; first < count; first++)
        if (!extents[first].is_bound)
            read_from(tokens, extents, count, first, readings + first * count);
    settle(clauses, count, readings);
    doubt_shortfalls(clauses, count);
}
