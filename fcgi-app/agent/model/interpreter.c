#include "agent/model/interpreter.h"

#include "agent/model/ask.h"
#include "agent/model/notes.h"
#include "agent/translation.h"
#include "base/text.h"

#define INSTRUCTIONS                                                                               \
    "Translate a shop customer's message into %s. Do not answer it. Reply with the translation "   \
    "alone."
#define MAX_CHARS 600
#define MAX_TOKENS 300

static bool on_wait(void *turn)
{
    return turn_pulse(turn);
}

static char *translate(Turn *turn, const char *model)
{
    char language[LANGUAGE_NAME_SIZE];
    g_autofree char *instructions = g_strdup_printf(
        INSTRUCTIONS, notes_language_name(translation_shop_language(turn), language));
    g_autofree char *message = text_shorten(turn->message, MAX_CHARS);
    struct chat_server server = model_server(turn->services->settings, model);
    struct chat_question question = {instructions, message, MAX_TOKENS, .on_wait = on_wait,
                                     .data = turn};
    char *translation =
        chat_complete(turn->services->http, &server, &question, turn->deadline, NULL);

    /* Estimated, as for a server that does not count. */
    turn->prompt_tokens += (strlen(instructions) + strlen(message)) / 4;
    turn->completion_tokens += translation ? strlen(translation) / 4 : 0;
    return translation;
}

bool interpreter_look_up(Turn *turn, const char *model, Decision *decision)
{
    struct planner *builtin = turn->services->builtin;
    g_autofree char *translation = translate(turn, model);

    if (text_is_blank(translation))
        return false;

    g_autoptr(Turn) translated = turn_new(turn->services, turn->tools, translation, NULL);

    translated->context = turn->context;
    turn_switch_model(translated, model);
    return builtin->look_up(builtin, translated, decision);
}
