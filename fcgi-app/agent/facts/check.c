/* Scans an answer as it grows, and releases it up to the first phrase that is still undecided. */
#include "agent/facts/check.h"

#include <string.h>

#include "agent/facts/evidence.h"
#include "agent/facts/products.h"
#include "base/log.h"
#include "base/text.h"

#define LONGEST_QUOTE 200

struct fact_check {
    const Turn *turn;
    Scan *scan;
    Evidence *evidence; /* NULL until the answer states a fact */
    size_t released;
    GString *out;
    struct fact_catch caught;
};

FactCheck *fact_check_new(const Turn *turn)
{
    FactCheck *check = g_new0(FactCheck, 1);

    check->turn = turn;
    check->scan = scan_new(true);
    check->out = g_string_new(NULL);
    return check;
}

void fact_check_free(FactCheck *check)
{
    scan_free(check->scan);
    g_clear_pointer(&check->evidence, evidence_free);
    g_string_free(check->out, true);
    g_free(check->caught.text);
    g_free(check->caught.reason);
    g_free(check);
}

static const char *kind_name(const struct fact *fact)
{
    static const char *const kinds[] = {
        [FACT_MONEY] = "money",         [FACT_PERCENT] = "percentage",
        [FACT_QUANTITY] = "quantity",   [FACT_NUMBER] = "number",
        [FACT_DATE] = "date",           [FACT_WEEKDAY] = "date",
        [FACT_NEAR_DAY] = "date",       [FACT_TIME] = "time",
        [FACT_NAME] = "name",           [FACT_LINK] = "link",
        [FACT_REFERENCE] = "reference", [FACT_EMAIL] = "email",
        [FACT_CLAIM] = "claim",         [FACT_AVAILABILITY] = "availability",
    };

    return fact->kind == FACT_REFERENCE && fact->role == ROLE_CODE ? "code" : kinds[fact->kind];
}

static char *explain(const struct fact *fact, const char *text)
{
    if (fact->kind == FACT_AVAILABILITY)
        return g_strdup_printf("That product is %s stock. Answer again, saying so.",
                               fact->value ? "out of" : "in");
    if (fact->kind != FACT_CLAIM)
        return g_strdup_printf("No tool result supports \"%s\" there. Look it up with a tool, or "
                               "answer without it, using only what the tool results say.",
                               text);
    if (fact->deed & (DEED_TICKET | DEED_ESCALATION))
        return g_strdup_printf("You wrote \"%s\", but that has not been done. Call %s now, or "
                               "answer without saying so.",
                               text,
                               fact->deed & DEED_TICKET ? "create_ticket" : "escalate_to_human");
    return g_strdup_printf("You wrote \"%s\", but you cannot refund, cancel, discount or change an "
                           "order. Answer without saying so; you may offer a ticket.",
                           text);
}

static void stop(FactCheck *check, const struct fact *fact)
{
    Tokens *tokens = check->scan->tokens;
    size_t start = token_at(tokens, fact->first)->start, end = token_at(tokens, fact->end - 1)->end;

    while (end > start + 1 && strchr(".,;:!?", tokens->raw->str[end - 1]))
        end--;

    g_autofree char *text = g_strndup(tokens->raw->str + start, end - start);

    check->caught.kind = kind_name(fact);
    check->caught.text = text_shorten(text, LONGEST_QUOTE);
    check->caught.reason = explain(fact, check->caught.text);
}

static bool verify(FactCheck *check)
{
    while (scan_step(check->scan)) {
        SCAN_FOREACH (fact, check->scan) {
            if (!check->evidence)
                check->evidence = evidence_new(check->turn);
            if (!evidence_supports(check->evidence, fact) ||
                products_contradict(check->turn, check->scan->tokens, fact)) {
                stop(check, fact);
                return false;
            }
        }
        g_array_set_size(check->scan->facts, 0);
    }
    return true;
}

/*
 * Any word may yet grow into a code or a link, so it waits for the next. These say nothing whatever
 * follows, which spares most answers that wait at their start, where the customer feels it.
 */
static size_t harmless_opening(const char *text)
{
    static const char *const words[] = {
        "A",    "All", "Good",          "Great", "Hello", "Here",  "Hi",     "I",    "If",  "It",
        "No",   "Of",  "Our",           "Sorry", "Sure",  "Thank", "Thanks", "That", "The", "There",
        "This", "To",  "Unfortunately", "We",    "Yes",   "You",   "Your",   NULL,
    };

    return g_strv_contains(words, text) ? strlen(text) : 0;
}

static const char *release(FactCheck *check)
{
    if (check->caught.kind || !verify(check))
        return NULL;

    Tokens *tokens = check->scan->tokens;
    size_t decided = check->scan->at < (int)tokens->list->len
                         ? token_at(tokens, check->scan->at)->start
                         : tokens->run_start;

    decided = MAX(decided, check->released ? check->released : harmless_opening(tokens->raw->str));
    g_string_truncate(check->out, 0);
    g_string_append_len(check->out, tokens->raw->str + check->released, decided - check->released);
    check->released = decided;
    return check->out->str;
}

const char *fact_check_feed(FactCheck *check, const char *piece, gssize length)
{
    tokens_append(check->scan->tokens, piece, length);
    return release(check);
}

const char *fact_check_finish(FactCheck *check)
{
    tokens_end(check->scan->tokens);
    return release(check);
}

const struct fact_catch *fact_check_catch(const FactCheck *check)
{
    return check->caught.kind ? &check->caught : NULL;
}

void fact_check_record(const FactCheck *check)
{
    const Turn *turn = check->turn;
    g_autoptr(GError) error = NULL;

    if (check->caught.kind && turn->id &&
        !db_run(turn->services->db, "select agent.record_catch($1, $2, $3, $4)",
                DB_ARGS(turn->id, turn->model, check->caught.kind, check->caught.text), &error))
        log_error("A catch of the fact check was not recorded: %s", error->message);
}
