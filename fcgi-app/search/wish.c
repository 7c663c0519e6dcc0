#include "search/wish.h"

#include <math.h>

#include "text/money.h"
#include "text/number.h"
#include "text/wordlist.h"
#include "text/words.h"

#define LEEWAY 1.15     /* of "about 25" */
#define LEAST_SPELLED 5 /* "more than one" is no budget */

/* A number in the text, and the words on either side of it and of its currency. */
struct amount {
    double value;
    bool is_money;
    GStrv before, after;
};

static bool is_beside(const struct amount *amount, const char *group)
{
    guint count = g_strv_length(amount->before);

    for (guint length = 1; length <= 3; length++) {
        g_autofree char *lead =
            length <= count ? g_strjoinv(" ", amount->before + count - length) : NULL;

        if (lead && wordlist_has("search", group, lead))
            return true;
    }

    g_autofree char *two =
        amount->after[0] ? g_strjoin(" ", amount->after[0], amount->after[1], NULL) : NULL;

    /* "For" and "from" bound what follows them only. */
    return two && amount->is_money &&
           (wordlist_has("search", "after amount", amount->after[0]) ||
            wordlist_has("search", "after amount", two)) &&
           (wordlist_has("search", group, amount->after[0]) || wordlist_has("search", group, two));
}

static bool ends_with_sign(const char *text, const char *end)
{
    while (end > text && end[-1] == ' ')
        end--;
    for (size_t length = 1; length <= 4 && length <= (size_t)(end - text); length++)
        if (money_sign_length(end - length) == length)
            return true;
    return false;
}

static void spend_words(Query *query, const char *text)
{
    g_auto(GStrv) words = words_split(text);

    for (char **word = words; *word; word++)
        query_spend(query, *word);
}

static void read_amount(struct wish *wish, Query *query, const char *at, struct number number)
{
    g_autofree char *lead = g_strndup(query->text, at - query->text);
    g_autofree char *digits = g_strndup(at, number.length);
    g_auto(GStrv) before = words_split(lead);
    g_auto(GStrv) after = words_split(at + number.length);
    const char *rest = at + number.length + strspn(at + number.length, " ");
    bool has_name = *after && money_currency(*after);
    struct amount amount = {number.value,
                            has_name || money_sign_length(rest) || ends_with_sign(query->text, at),
                            before, after + has_name};
    guint count = g_strv_length(before);
    bool opens_range = count > 0 && g_str_equal(before[count - 1], "between");
    bool ends_range = isfinite(wish->least) && count > 0 && g_str_equal(before[count - 1], "and");

    /* A bare number is a price only where nothing follows it: "under 30 inches" is not. */
    if (!amount.is_money && !opens_range && g_ascii_isalnum(*rest))
        return;
    if (opens_range || (is_beside(&amount, "at least") && !is_beside(&amount, "at most")))
        wish->least = amount.value;
    else if (ends_range || is_beside(&amount, "at most"))
        wish->most = amount.value;
    else if (amount.is_money && is_beside(&amount, "about"))
        wish->most = amount.value * LEEWAY;
    else
        return;
    spend_words(query, digits);
    if (has_name)
        query_spend(query, *after);
    query_spend_group(query, "at most");
    query_spend_group(query, "at least");
    query_spend_group(query, "about");
}

/* "Under twenty quid", "for a tenner". */
static struct number read_number_word(const char *text)
{
    size_t length = 0;

    while (g_ascii_isalpha(text[length]))
        length++;

    g_autofree char *word = g_ascii_strdown(text, (gssize)length);
    int value = number_of_word(word);

    return value >= LEAST_SPELLED ? (struct number){value, length} : (struct number){0};
}

struct wish wish_read(Query *query)
{
    struct wish wish = {-INFINITY, INFINITY};
    char mark = number_usual_mark(query->text);

    for (const char *at = query->text; *at;) {
        struct number number = g_ascii_isalpha(*at) ? read_number_word(at) : number_read(at, mark);

        if (number.length > 0 && (at == query->text || !g_ascii_isalpha(at[-1])))
            read_amount(&wish, query, at, number);
        at += MAX(number.length, 1);
    }
    wish.order = query_spend_group(query, "dearest") ? -1 : query_spend_group(query, "cheapest");
    wish.on_sale = query_spend_group(query, "on sale");
    return wish;
}

bool wish_has_budget(const struct wish *wish)
{
    return isfinite(wish->least) || isfinite(wish->most);
}

bool wish_allows(const struct wish *wish, const struct source *product)
{
    if (wish->on_sale && !product->is_on_sale)
        return false;
    return !wish_has_budget(wish) ||
           (product->least_price <= (float)wish->most && product->most_price >= (float)wish->least);
}
