#include "agent/translation.h"

#include <string.h>

#include "text/language.h"

/* "Sí, por favor" is too short to tell, so the message before it decides. */
#define SHORT_BYTES 30

const char *translation_shop_language(const Turn *turn)
{
    return json_get_text(json_get(turn->context, "shop"), "language") ?: "en";
}

const char *translation_needed(const Turn *turn)
{
    const char *text = turn->message ?: "", *language = language_foreign(text);

    for (guint i = turn->history->len; !language && strlen(text) < SHORT_BYTES && i-- > 0;) {
        const Message *message = turn->history->pdata[i];

        if (g_str_equal(message->role, "user"))
            language = language_foreign(text = message->content);
    }
    return g_strcmp0(language, translation_shop_language(turn)) == 0 ? NULL : language;
}
