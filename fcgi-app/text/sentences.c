#include "text/sentences.h"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UBreakIterator, ubrk_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UText, utext_close)

GStrv sentences_split(const char *text)
{
    UErrorCode status = U_ZERO_ERROR;
    g_autoptr(UText) source = utext_openUTF8(NULL, text, -1, &status);
    /* With ICU's list of abbreviations, "Mr. Smith" stays whole. */
    g_autoptr(UBreakIterator) breaks = ubrk_open(UBRK_SENTENCE, "en@ss=standard", NULL, 0, &status);
    g_autoptr(GStrvBuilder) sentences = g_strv_builder_new();

    ubrk_setUText(breaks, source, &status);
    g_assert(U_SUCCESS(status));
    for (int start = 0, end; (end = ubrk_next(breaks)) != UBRK_DONE; start = end) {
        g_autofree char *sentence = g_strstrip(g_strndup(text + start, end - start));

        if (*sentence)
            g_strv_builder_add(sentences, sentence);
    }
    return g_strv_builder_end(sentences);
}
