/* Scans an answer as it grows, and releases it up to the first phrase that is still undecided. */
#include "agent/facts/check.h"

#include <string.h>

#include "agent/facts/evidence.h"
#include "agent/facts/products.h"
#include "agent/facts/statements.h"
#include "agent/search/finding.h"
#include "agent/tool.h"
#include "base/log.h"
#include "base/text.h"

#define LONGEST_QUOTE 200
#define NO_RESULT "but no tool result says so. Use a tool, or say that you do not know."

struct fact_check {
    const Turn *turn;
    Scan *scan;
    Evidence *evidence;
    bool is_strict;

    /* On the sentence in hand. */
    int sentence_first;
    int held_from;   /* the first token that waits for its end, or G_MAXINT */
    GArray *pending; /* facts that can be judged only then */

    json_object *doubtful; /* sentences */
    bool admits;
    size_t released;
    GString *out;
    struct fact_catch caught;
};

bool fact_check_is_strict(const Turn *turn)
{
    return g_strcmp0(turn->services->settings->llm_grounding, "strict") == 0;
}

FactCheck *fact_check_new_for_figures(const Turn *turn)
{
    FactCheck *check = g_new0(FactCheck, 1);

    check->turn = turn;
    check->scan = scan_new(true);
    check->evidence = evidence_new(turn);
    check->held_from = G_MAXINT;
    check->pending = g_array_new(false, false, sizeof(struct fact));
    check->doubtful = json_object_new_array();
    check->out = g_string_new(NULL);
    return check;
}

FactCheck *fact_check_new(const Turn *turn)
{
    FactCheck *check = fact_check_new_for_figures(turn);

    check->is_strict = fact_check_is_strict(turn);
    return check;
}

void fact_check_free(FactCheck *check)
{
    scan_free(check->scan);
    evidence_free(check->evidence);
    g_array_unref(check->pending);
    json_object_put(check->doubtful);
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

static char *explain(const Turn *turn, const struct fact *fact, const char *text)
{
    const struct tool *remedy =
        tool_with(turn->tools, fact->deed & DEED_TICKET ? TOOL_OPENS_TICKET : TOOL_HANDS_OVER);

    if (fact->kind != FACT_CLAIM)
        return g_strdup_printf("No tool result supports \"%s\" there. Look it up with a tool, or "
                               "answer without it, using only what the tool results say.",
                               text);
    if (remedy && fact->deed & (DEED_TICKET | DEED_ESCALATION))
        return g_strdup_printf("You wrote \"%s\", but that has not been done. Call %s now, or "
                               "answer without saying so.",
                               text, remedy->name);
    return g_strdup_printf("You wrote \"%s\", but you cannot refund, cancel, discount or change an "
                           "order. Answer without saying so; you may offer a ticket.",
                           text);
}

static char *quote(Tokens *tokens, int first, int end)
{
    while (end > first + 1 && token_is(token_at(tokens, end - 1), "\n"))
        end--;

    size_t start = token_at(tokens, first)->start, stop = token_at(tokens, end - 1)->end;

    while (stop > start + 1 && strchr(".,;:!?", tokens->raw->str[stop - 1]))
        stop--;

    g_autofree char *text = g_strndup(tokens->raw->str + start, stop - start);

    return text_shorten(text, LONGEST_QUOTE);
}

/* Takes over `reason`. Without one, the fact is explained as unsupported. */
static bool stop_at_fact(FactCheck *check, const struct fact *fact, char *reason)
{
    char *text = quote(check->scan->tokens, fact->first, fact->end);

    check->caught =
        (struct fact_catch){kind_name(fact), text, reason ?: explain(check->turn, fact, text)};
    return false;
}

static bool stop_at_sentence(FactCheck *check, struct stretch sentence, const char *kind,
                             const char *advice)
{
    char *text = quote(sentence.tokens, sentence.first, sentence.end);

    check->caught =
        (struct fact_catch){kind, text, g_strdup_printf("You wrote \"%s\", %s", text, advice)};
    return false;
}

static bool verify_pending(FactCheck *check, struct stretch sentence, const struct fact *fact)
{
    g_autofree char *truth = NULL;

    if (evidence_was_typed(check->evidence, fact) &&
        statement_attributes(check->evidence, sentence, fact))
        return !products_exceed(check->turn, sentence, fact) ||
               stop_at_fact(check, fact, g_strdup("That product costs more. Answer again."));
    if (!evidence_supports(check->evidence, fact))
        return stop_at_fact(check, fact, NULL);
    return !products_contradict(check->turn, sentence, fact, &truth) ||
           stop_at_fact(check, fact, g_strdup_printf("%s. Answer again, saying so.", truth));
}

static bool verify_statement(FactCheck *check, struct stretch sentence)
{
    enum statement statement = statement_judge(check->evidence, sentence);

    if (statement == STATEMENT_BASELESS)
        return stop_at_sentence(check, sentence, CATCH_STATEMENT, NO_RESULT);
    if (statement == STATEMENT_FALSE_DEED)
        return stop_at_sentence(check, sentence, "claim",
                                "but that has not been done. Call the tool for it now, or answer "
                                "without saying so.");
    if (statement == STATEMENT_DOUBTFUL) {
        g_autofree char *text = quote(sentence.tokens, sentence.first, sentence.end);

        json_object_array_add(check->doubtful, json_object_new_string(text));
    }
    check->admits |= statement == STATEMENT_ADMITS;
    return true;
}

static bool verify_sentence(FactCheck *check)
{
    struct stretch sentence = {check->scan->tokens, check->sentence_first, check->scan->at};

    for (guint i = 0; i < check->pending->len; i++)
        if (!verify_pending(check, sentence, &g_array_index(check->pending, struct fact, i)))
            return false;
    if (check->is_strict && sentence.first < sentence.end && !verify_statement(check, sentence))
        return false;
    g_array_set_size(check->pending, 0);
    check->sentence_first = sentence.end;
    check->held_from = G_MAXINT;
    return true;
}

static bool verify_fact(FactCheck *check, const struct fact *fact)
{
    bool is_supported = evidence_supports(check->evidence, fact);

    if (!is_supported && !evidence_was_typed(check->evidence, fact))
        return stop_at_fact(check, fact, NULL);
    if (!is_supported || fact->kind == FACT_MONEY || fact->kind == FACT_AVAILABILITY) {
        g_array_append_val(check->pending, *fact);
        check->held_from = MIN(check->held_from, fact->first);
    }
    return true;
}

static bool verify_whole(FactCheck *check)
{
    struct stretch answer = stretch_of(check->scan->tokens);

    return !check->is_strict || !statement_only_echoes(check->evidence, answer) ||
           stop_at_sentence(check, answer, CATCH_STATEMENT, NO_RESULT);
}

static bool verify(FactCheck *check)
{
    Scan *scan = check->scan;

    for (int at = scan->at; scan_step(scan); at = scan->at) {
        SCAN_FOREACH (fact, scan) {
            if (!verify_fact(check, fact))
                return false;
        }
        g_array_set_size(scan->facts, 0);
        if (check->is_strict && at < check->held_from &&
            statement_may_fail_at(check->evidence, scan->tokens, at))
            check->held_from = at;
        if (token_ends_sentence(scan->tokens, scan->at - 1) && !verify_sentence(check))
            return false;
    }
    return !scan->tokens->ended || (verify_sentence(check) && verify_whole(check));
}

static const char *release(FactCheck *check)
{
    if (check->caught.kind || !verify(check))
        return NULL;

    Tokens *tokens = check->scan->tokens;
    int waiting = MIN(check->scan->at, check->held_from);
    size_t decided =
        waiting < (int)tokens->list->len ? token_at(tokens, waiting)->start : tokens->run_start;

    decided = MAX(decided, check->released);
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

bool fact_check_admits(const FactCheck *check)
{
    return check->admits;
}

void fact_check_record(const FactCheck *check, const char *draft)
{
    const Turn *turn = check->turn;
    g_autoptr(GError) error = NULL;

    if (turn->id && check->caught.kind)
        db_run(turn->services->db, "select agent.record_catch($1, $2, $3, $4, $5)",
               DB_ARGS(turn->id, turn->model, check->caught.kind, check->caught.text, draft),
               &error);
    else if (turn->id && json_length(check->doubtful))
        db_run(turn->services->db, "select agent.mark_for_review($1, $2)",
               DB_ARGS(turn->id, json_dump(check->doubtful)), &error);
    if (!error && check->admits && turn->steps->len > 0 && !check->caught.kind)
        finding_note_unanswered((Turn *)turn, turn->message, &error);
    if (error)
        log_error("The fact check's findings were not recorded: %s", error->message);
}
