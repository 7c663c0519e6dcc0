#include "tools/orders/wish.h"

#include "base/text.h"

#define MOST_SENTENCES 20

#define WANTS_ADDRESS                                                                              \
    "\\b(?:change|update|correct|wrong|new|different|another)\\b.{0,40}\\baddress|"                \
    "\\baddress\\b.{0,40}\\bwrong|\\b(?:ship|send|deliver)\\b.{0,30} to .+ instead"
#define WANTS_CANCEL "\\bcancel(?:l?ing|l?ation)?\\b|\\bstop (?:my |the )?ord"
#define WANTS_RETURN                                                                               \
    "\\breturn(?:ing)?\\b|\\bsend (?:[\\w#-]+ ){0,3}back\\b|"                                      \
    "\\b(?:want|like|need) (?:a refund|my money back)"

#define ONLY_ASKS                                                                                  \
    "^\\W*(?:when|did|has|have you|was|why|what|where|if)\\b|\\b(?:policy|fee|window|how long)\\b"
#define DENIES                                                                                     \
    "(?:n['’]?t|\\bnot(?: to)?|\\bnever|\\bno longer) (?:(?:want|wish|need) to "                 \
    ")?(?:cancel|return|change)"
#define NO_ORDER                                                                                   \
    "\\b(?:e-?mail|billing|return) address|\\b(?:subscription|newsletter|account|ticket)\\b"

#define BEFORE_ADDRESS                                                                             \
    "(?:\\baddress\\b.{0,80}?(?:\\bto\\b|\\bis\\b(?! "                                             \
    "wrong)|:|\\n)|\\b(?:ship|send|deliver)\\b.{0,30}? to\\b)"
#define BEFORE_ANSWER "^(?:.*?" BEFORE_ADDRESS "|(?:it['’]?s|it is|to)\\b|)"
#define AFTER_ADDRESS "[\\s.,!?]+(?:instead|thanks|thank you|please|(?:for |my )*order\\b|ord-)"
#define ADDRESS "[\\s:]*+([^?]{9,300}?)(?:" AFTER_ADDRESS "|[\\s.!?]*$)"

#define ORDER_NUMBER                                                                               \
    "(?:\\b[a-z]{1,5}-?|#)\\d{4,}[\\w-]*|\\b(?:order|ord)\\W{1,3}(?:(?:number|no)\\W{1,3})?\\d{3," \
    "}[\\w-]*|"                                                                                    \
    "\\b(?:cancel|return|for|of) \\K\\d{4,}\\b"

static const char *change_in(const char *sentence)
{
    const char *change = text_matches(sentence, WANTS_ADDRESS)  ? "address"
                         : text_matches(sentence, WANTS_CANCEL) ? "cancel"
                         : text_matches(sentence, WANTS_RETURN) ? "return"
                                                                : NULL;

    return change && !text_matches(sentence, ONLY_ASKS "|" DENIES "|" NO_ORDER) ? change : NULL;
}

const char *wish_change(const char *message)
{
    if (!text_matches(message, WANTS_ADDRESS "|" WANTS_CANCEL "|" WANTS_RETURN))
        return NULL;

    g_auto(GStrv) sentences = g_regex_split_simple("[.?!]\\s+", message, 0, 0);
    const char *change = NULL;

    for (guint i = 0; sentences[i] && i < MOST_SENTENCES && !change; i++)
        change = change_in(sentences[i]);
    return change;
}

char *wish_address(const char *message, bool was_asked)
{
    g_autofree char *address =
        text_find(message, was_asked ? BEFORE_ANSWER ADDRESS : BEFORE_ADDRESS ADDRESS);

    if (!address || !text_matches(address, "\\d|,.+,") ||
        text_matches(address, "@|\\b(?:cancel|return|ord|order)\\b"))
        return NULL;
    return g_steal_pointer(&address);
}

char *wish_order_number(const char *text)
{
    return text_find(text, ORDER_NUMBER);
}
