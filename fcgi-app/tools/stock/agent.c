/* Each task has one shortest chain of tools, so the planner is a table and no model steers it. */
#include "tools/stock/agent.h"

#include "agent/loop.h"
#include "text/wordlist.h"

#define EXTRACT "extract_text_from_receipt_image"
#define PROPOSE "propose_inventory_update"

struct link {
    const char *tool, *thought;
};

struct chain {
    const char *kind, *source;
    struct link links[MAX_TOOL_CALLS];
};

#define READ_COMMAND                                                                               \
    {                                                                                              \
        "parse_stock_command", "I need the products, the action and the numbers in this command."  \
    }
#define READ_BILL                                                                                  \
    {                                                                                              \
        "parse_receipt_text", "I need the bill's rows and total, matched to the catalogue."        \
    }
#define PUT_TO_OWNER                                                                               \
    {                                                                                              \
        PROPOSE, "I cannot change stock myself, so I will put these rows to the owner."            \
    }

static const struct chain chains[] = {
    [STOCK_COMMAND] = {"stock", "typed", {READ_COMMAND, PUT_TO_OWNER}},
    [STOCK_SPEECH] = {"stock", "voice", {READ_COMMAND, PUT_TO_OWNER}},
    [STOCK_BILL_TEXT] = {"bill", "pasted", {READ_BILL, PUT_TO_OWNER}},
    [STOCK_BILL_FILE] = {"bill",
                         "photo",
                         {{EXTRACT, "The bill is a file, so I need its text first."},
                          READ_BILL,
                          PUT_TO_OWNER}},
    [STOCK_REORDER] = {"reorder",
                       "reorder",
                       {{"draft_reorder",
                         "I need to know what will run short before a delivery could come."},
                        PUT_TO_OWNER}},
};

struct stock_planner {
    struct planner planner;
    const struct chain *chain;
    const char *op;
};

static const Step *last_step(const Turn *turn)
{
    return turn->steps->len ? turn->steps->pdata[turn->steps->len - 1] : NULL;
}

/* A tool that has a question, or refuses, ends the chain. */
static void decide(struct planner *planner, Turn *turn, Decision *decision)
{
    const struct chain *chain = ((struct stock_planner *)planner)->chain;
    const struct link *next = &chain->links[turn->steps->len];
    const Step *last = last_step(turn);

    if (last &&
        (!next->tool || json_get(last->result, "question") || json_get(last->result, "error"))) {
        turn_say(turn, last->output, -1);
        return;
    }

    g_autoptr(json_object) arguments = json_texts("text", stock_turn_text(turn), "kind",
                                                  chain->kind, "source", chain->source, NULL);

    json_set_text(arguments, "op", ((struct stock_planner *)planner)->op);
    decision->thought = g_strdup(next->thought);
    decision->tool = tool_find(turn->tools, next->tool);
    decision->input = tool_validate(decision->tool, arguments, NULL);
}

const char *stock_turn_text(const Turn *turn)
{
    const Step *extracted = turn_last_step(turn, EXTRACT);

    return extracted ? json_get_text(extracted->result, "text") : turn->message;
}

bool stock_turn_is_scanned(const Turn *turn)
{
    const Step *extracted = turn_last_step(turn, EXTRACT);

    return extracted && json_get_bool(extracted->result, "is_scanned");
}

static void add_line(json_object *trace, const char *label, const char *text, const char *more)
{
    g_autofree char *line = g_strconcat(label, ": ", text, more ? " " : NULL, more, NULL);

    json_object_array_add(trace, json_object_new_string(line));
}

json_object *stock_turn_trace(const Turn *turn)
{
    json_object *trace = json_object_new_array();

    for (size_t i = 0; i < turn->steps->len; i++) {
        const Step *step = turn->steps->pdata[i];

        add_line(trace, "Thought", step->thought, NULL);
        add_line(trace, "Action", step->tool,
                 json_object_object_length(step->input) ? json_dump(step->input) : NULL);
        add_line(trace, "Observation", step->output, NULL);
    }
    return trace;
}

/* The database's stemmer knows no irregular plural, so each is given as the matcher reads it. */
static json_object *respell(json_object *phrases)
{
    json_object *respelt = json_object_new_array();

    JSON_FOREACH (phrase, phrases) {
        g_autofree char *lower = g_utf8_strdown(json_object_get_string(phrase), -1);
        g_auto(GStrv) words = g_strsplit(lower, " ", -1);
        g_autoptr(GString) text = g_string_new(NULL);

        for (char **word = words; *word; word++) {
            const char *group = wordlist_group_of("product-names", *word);
            bool is_form = group && group[0] == '=' && g_ascii_isalpha(**word);

            g_string_append_printf(text, "%s%s", text->len ? " " : "", is_form ? group + 1 : *word);
        }
        json_object_array_add(respelt, json_object_new_string(text->str));
    }
    return respelt;
}

json_object *stock_shortlist(const struct tool_call *call, json_object *terms, GError **error)
{
    g_autoptr(json_object) phrases = respell(json_get(terms, "phrases"));

    return db_call(
        call->db, "select agent.stock_shortlist($1, $2, $3)",
        DB_ARGS(call->turn->staff_session, json_dump(json_get(terms, "names")), json_dump(phrases)),
        error);
}

json_object *stock_agent_run(Services *services, const struct tool *const *tools,
                             const struct stock_request *request, GError **error)
{
    struct stock_planner planner = {{decide}, &chains[request->task], request->op};
    g_autoptr(Turn) turn = turn_new(services, tools, request->text ?: "", NULL);

    turn->staff_session = request->session;
    turn->attachment = request->file;
    if (!loop_run(turn, &planner.planner, error))
        return NULL;

    const Step *last = last_step(turn);

    if (json_get(last->result, "error"))
        return fail(error, ERROR_UNREADABLE, "%s", last->output);

    json_object *reply = json_texts("question", json_get_text(last->result, "question"), NULL);

    json_set(reply, "proposal",
             g_str_equal(last->tool, PROPOSE) ? json_object_get(last->result) : NULL);
    json_set(reply, "choices", json_object_get(json_get(last->result, "choices")));
    json_set(reply, "trace", stock_turn_trace(turn));
    return reply;
}
