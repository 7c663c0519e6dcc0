#include "agent/assent.h"

#include <string.h>

#include "agent/phrases.h"
#include "base/text.h"
#include "text/email.h"
#include "text/sentences.h"
#include "text/words.h"

struct tally {
    bool yes, mild, no, mild_no, doubt, more;
};

/* Reads the phrase at the head of `words`, and returns its length. */
static int count_phrase(struct tally *tally, char **words, char **echo)
{
    int yes = phrases_at(words, "yes"), mild = phrases_at(words, "mild yes");
    int mild_no = phrases_at(words, "mild no"), no = MAX(phrases_at(words, "no"), mild_no);
    int courtesy = phrases_at(words, "courtesy");
    int doubt = MAX(phrases_at(words, "hedge"), phrases_at(words, "negation"));
    int longest = MAX(MAX(MAX(yes, mild), MAX(no, courtesy)), doubt);
    bool has_answered = tally->yes || tally->no || tally->mild_no || tally->more;

    if (longest == 0)
        tally->more |= !g_strv_contains((const char *const *)echo, *words);
    else if (longest == yes)
        tally->yes |= !tally->more;
    else if (longest == mild_no && !has_answered)
        tally->mild_no = true;
    else if (longest == no && !has_answered)
        tally->no = true;
    else if (longest == no || longest == doubt)
        tally->doubt = true;
    else if (longest == mild)
        tally->mild |= !tally->more;
    return MAX(longest, 1);
}

static void count_sentence(struct tally *tally, const char *sentence, char **echo)
{
    g_auto(GStrv) words = words_split(sentence);
    bool asks = strchr(sentence, '?');

    /* "Yes please. How long will the refund take?" */
    if (tally->yes && asks && phrases_have_subject(sentence, "courtesy")) {
        tally->doubt |= phrases_occur(sentence, "hedge") || phrases_occur(sentence, "negation");
        return;
    }
    for (char **word = words; *word;)
        word += count_phrase(tally, word, echo);
    tally->doubt |= asks;
}

enum assent assent_read(const char *text, const char *echo)
{
    g_autofree char *said = email_blank_out(text);
    /* ICU starts no sentence at a lower-case letter, which is how people type in a chat. */
    g_autofree char *lines = text_rewrite(g_steal_pointer(&said), "\\. ", ".\n");
    g_auto(GStrv) sentences = sentences_split(lines);
    g_auto(GStrv) echoed = words_split(echo ?: "");
    struct tally tally = {0};

    for (char **sentence = sentences; *sentence; sentence++)
        count_sentence(&tally, *sentence, echoed);

    if (tally.no || (tally.mild_no && !tally.more))
        return tally.yes ? ASSENT_NONE : ASSENT_NO;
    if (tally.doubt || tally.mild_no)
        return ASSENT_NONE;
    if (tally.yes)
        return tally.more ? ASSENT_YES_AND : ASSENT_CLEAR_YES;
    return tally.mild && !tally.more ? ASSENT_MILD : ASSENT_NONE;
}
