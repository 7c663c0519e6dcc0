#include "agent/translation.h"

#include <string.h>

#include "text/language.h"

/* "Sí, por favor" is too short to tell, so the message before it decides. */
#define SHORT_BYTES 30

const char *translation_shop_language(const Turn *turn)
{
    return json_get_text(json_get(turn->context, "shop"), "language") ?: "en";
}

static const char *find_language(const Turn *turn)
{
    const char *text = turn->message ?: "", *language = language_foreign(text);

    for (guint i = turn->history->len;
         !language && strlen(text) < SHORT_BYTES && !language_is_english(text) && i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        if (g_str_equal(message->role, "user"))
            language = language_foreign(text = message->content);
    }
    return language ?: translation_shop_language(turn);
}

const char *translation_needed(const Turn *turn)
{
    /* Only a memo, so the turn is still the same to whoever holds it as const. */
    if (!turn->language)
        ((Turn *)turn)->language = find_language(turn);
    return g_str_equal(turn->language, translation_shop_language(turn)) ? NULL : turn->language;
}
