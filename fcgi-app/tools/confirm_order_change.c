/* Turns a draft into a proposal on the customer's own yes. No model can give that for them. */
#include <string.h>

#include "base/text.h"
#include "tools/orders/dialogue.h"
#include "tools/orders/wording.h"

#define ASSENT                                                                                     \
    " yes yeah yep yup y ok okay sure confirm confirmed correct right absolutely definitely "      \
    "certainly agree agreed proceed ahead do "
#define COURTESY                                                                                   \
    " please pls thanks thank you i m am d that s is it the this my order go and of course want "  \
    "would like to "
#define NO                                                                                         \
    "^\\W*(?:no|nope|nah|n|don['’]?t|do not|never ?mind|stop|keep it|leave it)\\b[^\\d?]{0,60}$"
#define WANTS_ELSE "(?<!n't |n’t |not )\\b(?:want|like|need|meant|instead|person|human)\\b"

static bool has_word(const char *list, const char *word)
{
    g_autofree char *spaced = g_strdup_printf(" %s ", word);
    return strstr(list, spaced);
}

/* A yes may repeat the draft. With anything more, as in "yes, but the other one", it is none. */
static bool is_yes(const char *message, json_object *draft)
{
    const char *change = json_get_text(draft, "change");
    g_auto(GStrv) order = g_str_tokenize_and_fold(json_get_text(draft, "about"), NULL, NULL);
    g_auto(GStrv) words = g_str_tokenize_and_fold(message, NULL, NULL);
    bool assents = false;

    for (char **word = words; *word; word++) {
        bool repeats = g_str_equal(*word, change) ||
                       (g_str_equal(*word, "change") && g_str_equal(change, "address")) ||
                       g_strv_contains((const char *const *)order, *word);

        if (has_word(ASSENT, *word))
            assents = true;
        else if (!repeats && !has_word(COURTESY, *word))
            return false;
    }
    return assents && !strchr(message, '?');
}

static json_object *recognise(const Turn *turn)
{
    json_object *draft = dialogue_last_result(turn, 1);

    if (!dialogue_awaits(draft, "confirmation"))
        return NULL;
    if (is_yes(turn->message, draft))
        return json_texts("answer", "yes", NULL);
    if (text_matches(turn->message, NO) && !text_matches(turn->message, WANTS_ELSE))
        return json_texts("answer", "no", NULL);
    return NULL;
}

static json_object *run(const struct tool_call *call, GError **error)
{
    return db_call(call->db, "select agent.confirm_change($1, $2)",
                   DB_ARGS(call->turn_id, tool_arg(call, "answer")), error);
}

static const struct tool_param params[] = {{.name = "answer", .required = true}, {0}};

const struct tool tool_confirm_order_change = {
    .name = "confirm_order_change",
    .about = "Record the customer's yes or no to a change.",
    .agents = AGENT_SUPPORT,
    .params = params,
    .run = run,
    .describe = wording_describe,
    .has_last_word = wording_is_binding,
    .recognise = recognise,
    .by_router = true,
};
