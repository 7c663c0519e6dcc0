/* Judges only the plain case, "the X costs $5", where no other reading is possible. */
#include "agent/facts/prices.h"

#include "agent/facts/match.h"

#define LINKING_WORDS                                                                              \
    "is are costs cost sells retails priced price for at only just currently now : - ( |"
#define MOST_LINKING_WORDS 6
/* After these a name is not what the price is of: "a case for the X is", "X and Y cost". */
#define ASIDE_WORDS "and or & with for to than vs versus + /"

/* What the products that were looked up say of one price. */
struct finding {
    Tokens *tokens;
    const struct fact *said;
    int subject_end; /* the token after the words that the price is given for */
    bool is_named, is_its_own, is_anothers;
};

/* A line break links only to a labelled price: a bare one may head the next item of a list. */
static int skip_linking_words(Tokens *tokens, int price)
{
    const char *words = LINKING_WORDS;
    int at = price;

    for (; at > price - MOST_LINKING_WORDS && token_is(token_at(tokens, at - 1), words); at--) {
        if (token_is(token_at(tokens, at - 1), "price"))
            words = LINKING_WORDS " \n";
    }
    return at;
}

static bool is_subject(const struct finding *finding, const char *name)
{
    g_autoptr(Tokens) words = tokens_new();

    tokens_append(words, name, -1);
    tokens_end(words);

    int count = (int)words->list->len, first = finding->subject_end - count;

    if (!count || first < 0)
        return false;
    for (int i = 0; i < count; i++) {
        if (!g_str_equal(token_at(words, i)->text, token_at(finding->tokens, first + i)->text))
            return false;
    }
    first -= token_is(token_at(finding->tokens, first - 1), "the a an our your");
    return !token_is(token_at(finding->tokens, first - 1), ASIDE_WORDS);
}

static bool states(const char *price, const struct fact *said)
{
    g_autoptr(Scan) scan = scan_text(price);

    SCAN_FOREACH (known, scan) {
        if (match_loosely(said, known))
            return true;
    }
    return false;
}

static void consult(struct finding *finding, const GPtrArray *steps)
{
    for (guint i = 0; steps && i < steps->len; i++) {
        JSON_FOREACH (product, json_get(((Step *)steps->pdata[i])->result, "products")) {
            bool is_named = is_subject(finding, json_get_text(product, "name") ?: "");

            finding->is_named |= is_named;
            if (states(json_get_text(product, "price_text") ?: "", finding->said))
                *(is_named ? &finding->is_its_own : &finding->is_anothers) = true;
        }
    }
}

bool price_is_misplaced(const Turn *turn, Tokens *tokens, const struct fact *said)
{
    if (said->kind != FACT_MONEY)
        return false;

    struct finding finding = {tokens, said, skip_linking_words(tokens, said->first)};

    consult(&finding, turn->steps);
    for (guint i = 0; turn->history && i < turn->history->len; i++)
        consult(&finding, ((Message *)turn->history->pdata[i])->steps);
    return finding.is_named && finding.is_anothers && !finding.is_its_own;
}
