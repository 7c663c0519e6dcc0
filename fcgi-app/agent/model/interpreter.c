#include "agent/model/interpreter.h"

#include "agent/builtin/reading.h"
#include "agent/model/ask.h"
#include "agent/model/notes.h"
#include "agent/progress.h"
#include "agent/translation.h"
#include "base/text.h"
#include "text/email.h"
#include "text/language.h"
#include "text/order_number.h"
#include "text/replies.h"
#include "text/words.h"

#define FOR_MESSAGE                                                                                \
    "Translate a shop customer's message into %s. Do not answer it. Reply with the translation "   \
    "alone."
#define FOR_RESTATEMENT                                                                            \
    "You help search an online shop's website. Rewrite the customer's message as one short "       \
    "question in plain standard English, with the words that the shop's website would use. If "    \
    "they describe a need, name the kind of product that meets it. Do not answer. Reply with "     \
    "the question alone."
#define MAX_MESSAGE_CHARS 2000

static bool on_wait(void *turn)
{
    return turn_pulse(turn);
}

/* NULL if the model is down, and blank if only this request has failed. */
static char *reword(Turn *turn, const char *instructions, const char *text, GError **error)
{
    const Settings *settings = turn->services->settings;
    struct chat_server server = model_server(settings, turn->model);
    enum chat_outcome outcome;
    struct chat_question question = {instructions,       text,         settings->llm_max_tokens,
                                     .on_wait = on_wait, .data = turn, .outcome = &outcome};
    char *reworded = chat_complete(turn->services->http, &server, &question, turn->deadline, error);

    if (!reworded && outcome != CHAT_FALTERED && outcome != CHAT_DOWN) {
        g_clear_error(error);
        reworded = g_strdup("");
    }
    /* Estimated, as for a server that does not count. */
    turn->prompt_tokens += (strlen(instructions) + strlen(text)) / 4;
    turn->completion_tokens += reworded ? strlen(reworded) / 4 : 0;
    return reworded;
}

bool interpreter_is_needed(const Turn *turn)
{
    if (!translation_needed(turn) || turn->steps->len >= MAX_TOOL_CALLS)
        return false;

    g_autofree char *number = order_number(turn->message, ORDER_IN_MIND);

    for (guint i = 0; i < turn->steps->len; i++) {
        const Step *step = turn->steps->pdata[i];

        if (number || json_get(step->result, "order") ||
            tool_find(turn->tools, step->tool)->traits != TOOL_LOOKS_UP)
            return false;
    }
    return true;
}

/* Whether it has no figure or address, such as an order's number, that the message lacks. */
static bool adds_nothing(const char *translation, const char *message)
{
    g_auto(GStrv) words = words_split(translation);
    g_auto(GStrv) typed = words_split(message);
    g_autofree char *email = email_find(translation);

    for (char **word = words; *word; word++)
        if (strpbrk(*word, G_CSET_DIGITS) && strlen(*word) > 1 &&
            !g_strv_contains((const char *const *)typed, *word))
            return false;
    return !email || strcasestr(message, email);
}

bool interpreter_read(Turn *turn, GError **error)
{
    const char *foreign = translation_needed(turn);
    char language[LANGUAGE_NAME_SIZE];
    g_autofree char *instructions = g_strdup_printf(
        FOR_MESSAGE, notes_language_name(translation_shop_language(turn), language));
    g_autofree char *shortened = text_shorten(turn->message, MAX_MESSAGE_CHARS);
    g_autofree char *message = g_strconcat(foreign ? "" : "Message: ", shortened, NULL);
    g_autofree char *reworded =
        reword(turn, foreign ? instructions : FOR_RESTATEMENT, message, error);

    if (text_is_blank(reworded) || !g_str_equal(shortened, turn->message))
        return reworded != NULL;
    if (!foreign)
        turn->restatement = g_steal_pointer(&reworded);
    else if (g_strcmp0(language_foreign(reworded), foreign) != 0 &&
             adds_nothing(reworded, turn->message))
        reading_replace(turn, reworded);
    return true;
}

void interpreter_apologise(Turn *turn)
{
    g_autofree char *key = g_strconcat("in_english.", translation_needed(turn), NULL);
    g_autofree char *apology = replies_has(key) ? replies_text(key, NULL) : NULL;

    if (apology && turn->answer_sent == 0)
        g_string_prepend(g_string_prepend(turn->answer, "\n\n"), apology);
}
