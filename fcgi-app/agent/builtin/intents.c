/* Reads the phrases in data/intents/ and learns from them. */
#include "agent/builtin/intents.h"

#include "base/share.h"

const char *intent_name(enum intent intent)
{
    static const char *const names[INTENT_COUNT] = {
        [INTENT_OFF_TOPIC] = "off-topic", [INTENT_QUESTION] = "question",
        [INTENT_GREETING] = "greeting",   [INTENT_THANKS] = "thanks",
        [INTENT_GOODBYE] = "goodbye",     [INTENT_ABOUT_ME] = "about-me",
        [INTENT_ORDER] = "order",         [INTENT_LATE] = "late",
        [INTENT_CANCEL] = "cancel",       [INTENT_ADDRESS] = "address",
        [INTENT_RETURN] = "return",       [INTENT_NEWS] = "news",
        [INTENT_WITHDRAW] = "withdraw",   [INTENT_ALERT] = "alert",
        [INTENT_PROBLEM] = "problem",     [INTENT_COMPLAINT] = "complaint",
        [INTENT_PERSON] = "person",
    };

    return names[intent];
}

/*
 * Adds the phrases that a line stands for: in "(my|the) (order|parcel|package)" each bracket offers
 * choices. There are as many phrases as the longest bracket has choices, and each choice is used.
 */
static void expand(const char *line, GPtrArray *phrases)
{
    g_auto(GStrv) parts = g_strsplit_set(line, "()", -1);
    guint most = 1;

    for (guint n = 0; n < most; n++) {
        GString *phrase = g_string_new(NULL);

        for (char **part = parts; *part; part++) {
            g_auto(GStrv) choices = g_strsplit(*part, "|", -1);
            guint count = g_strv_length(choices);

            most = MAX(most, count);
            if (count > 0)
                g_string_append(phrase, choices[n % count]);
        }
        g_ptr_array_add(phrases, g_string_free(phrase, FALSE));
    }
}

static bool read_phrases(enum intent intent, GPtrArray *texts, GError **error)
{
    g_autofree char *relative = g_strdup_printf("data/intents/%s.txt", intent_name(intent));
    g_autoptr(GError) cause = NULL;
    g_autofree char *content = share_read(relative, &cause);

    if (!content)
        return fail(error, ERROR_INTERNAL, "The built-in planner has no phrases: %s",
                    cause->message);

    g_auto(GStrv) lines = g_strsplit(content, "\n", -1);

    for (char **line = lines; *line; line++)
        if (**line != '\0' && **line != '#')
            expand(*line, texts);
    return true;
}

Labeller *intents_learn(const Services *services, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) phrases = g_array_new(FALSE, FALSE, sizeof(struct example));

    for (enum intent intent = 0; intent < INTENT_COUNT; intent++) {
        if (!read_phrases(intent, texts, error))
            return NULL;
        while (phrases->len < texts->len)
            g_array_append_vals(phrases, &(struct example){texts->pdata[phrases->len], intent}, 1);
    }
    return services_labeller(services, (void *)phrases->data, phrases->len, INTENT_COUNT, error);
}
