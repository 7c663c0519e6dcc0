/* The readers of text/ that every other reader uses. None may claim more bytes than there are. */
#include <stdint.h>

#include "text/date.h"
#include "text/email.h"
#include "text/encoding.h"
#include "text/html.h"
#include "text/money.h"
#include "text/number.h"
#include "text/sentences.h"

static const char *word_at(void *words, int index)
{
    return index < (int)g_strv_length(words) ? ((char **)words)[index] : "";
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autofree char *text = g_utf8_make_valid(size ? (const char *)data : "", (gssize)size);
    g_auto(GStrv) words = g_strsplit(text, " ", 30);
    g_autoptr(GString) html = g_string_new(text);

    for (int i = 0; words[i]; i++) {
        size_t length = strlen(words[i]);

        g_assert(number_read(words[i], number_usual_mark(text)).length <= length);
        g_assert(date_read(words[i]).length <= length);
        g_assert(money_sign_length(words[i]) <= length);
        g_assert(number_read_spelled((struct word_source){word_at, words}, i).end <=
                 (int)g_strv_length(words));
    }
    g_free(email_find_meant(text));
    g_free(email_find_garbled(text));
    g_free(email_blank_out(text));
    date_find(text, &(struct date){0});
    g_strfreev(sentences_split(text));
    g_free(encoding_decode(bytes, NULL));
    html_to_linked_text(html);
    g_assert(g_utf8_validate(html->str, -1, NULL));
    return 0;
}
