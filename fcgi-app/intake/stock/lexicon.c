#include "intake/stock/lexicon.h"

#include <string.h>

/* Phrases as words_from() spells them, each ended by a bar. */
static const char *const phrases[ROLE_COUNT] = {
    [ROLE_FILLER] =
        "the|please|pls|plz|kindly|thanks|thank you|thx|ok|okay|hi|hey|hello|um|uh|er|so|well|yes|"
        "just|only|exactly|about|around|roughly|approx|approximately|~|i|we|you|it|they|them|us|me|"
        "our|my|their|his|her|its|this|that|these|those|was|were|been|be|being|had|"
        "can you|could you|would you|will you|lets|let us|i want to|id like to|i would like to|"
        "need to|go ahead and|more|new|extra|additional|another|further|fresh|last|brand new|"
        "today|todays|yesterday|tonight|morning|afternoon|evening|night|week|weekend|earlier|"
        "already|again|still|currently|actually|completely|totally|accidentally|sadly|"
        "monday|tuesday|wednesday|thursday|friday|saturday|sunday|online|in|into|on|onto|off|up|"
        "with|as|stock|stocks|inventory|level|levels|quantity|qty|number|amount|total|shelves|"
        "store|shop|warehouse|stockroom|back|here|mark|record|log|note|enter|cash|transit|"
        "good|cheers|right|alright|"
        "during|after|because|due to|somebody|someone|too|-|(|)|:|\"|",
    [ROLE_BREAK] = "and|,|;|.|!|\n|then|also|plus|but|as well as|along with|",
    [ROLE_ADD] = "add|ad|adds|added|adding|+|increase|increased|raise|raised|bump|put|found|"
                 "top up|topped up|up by|",
    [ROLE_RECEIVED] = "receive|received|receiving|recd|rcvd|arrived|arrive|came|come in|came in|"
                      "delivery|shipment|restock|restocked|restocking|stocked|stock in|stock up|"
                      "book in|booked in|check in|checked in|took in|brought|unpacked|unloaded|"
                      "replenish|replenished|refill|refilled|took delivery|picked up|"
                      "new stock|",
    [ROLE_GOT] = "got|get|gotten|",
    [ROLE_BOUGHT] = "bought|buy|purchased|delivered|",
    [ROLE_RETURNED] = "return|returned|returns|sent back|send back|came back|brought back|"
                      "got back|gave back|",
    [ROLE_REMOVE] = "remove|removed|removing|subtract|subtracted|minus|less|deduct|deducted|"
                    "decrease|decreased|reduce|reduced|lower|take|took|taken|take out|took out|"
                    "taken out|take away|used|use|used up|gave|give|gave away|given away|donated|"
                    "down|drop|delete|pulled|fewer|consumed|issued|",
    [ROLE_SOLD] = "sold|sell|sells|selling|sale|sales|shipped|ship|shipped out|dispatched|"
                  "sent out|went out|",
    [ROLE_LOST] = "broke|broken|break|damaged|damage|lost|lose|missing|stolen|stole|theft|expired|"
                  "spoiled|spoilt|rotten|defective|faulty|smashed|cracked|dropped|destroyed|dead|"
                  "wasted|discard|discarded|scrap|scrapped|binned|dumped|tossed|threw|thrown|"
                  "threw away|thrown away|"
                  "threw out|thrown out|throw out|throw away|write off|wrote off|written off|"
                  "went bad|gone bad|went missing|gone missing|out of date|",
    [ROLE_SET] = "set|reset|count|counted|recount|recounted|stocktake|stock take|left|remaining|"
                 "remain|remains|=|equals|should be|on hand|make it|",
    [ROLE_HAVE] =
        "have|ive|weve|has|is|are|there|theres|now|in stock|available|update|updated|change|"
        "changed|correct|adjust|make|",
    [ROLE_EMPTY] = "out of stock|out - of - stock|no stock|oos|sold out|sold - out|out of|ran out|"
                   "run out|out|finished|empty|gone|depleted|exhausted|no more|none|nothing|nil|"
                   "zero out|",
    [ROLE_NO] = "no|",
    [ROLE_ALL] = "all|all of|",
    [ROLE_DENIAL] = "not|dont|didnt|doesnt|havent|hasnt|hadnt|isnt|arent|wasnt|werent|wont|cant|"
                    "cannot|couldnt|shouldnt|wouldnt|never|neither|nor|cancel|cancelled|canceled|"
                    "undo|forget|ignore|nevermind|stop|instead|except|without|wait|oops|sorry|"
                    "scratch|no longer|failed|refused|",
    [ROLE_DOUBT] =
        "?|if|unless|whether|when|how|what|whats|which|why|did we|did i|did you|do we|"
        "do i|should|shall|might|may|maybe|perhaps|probably|possibly|think|guess|will|"
        "would|could|going to|gonna|plan|planning|hope|expect|expected|expecting|"
        "are in transit|is in transit|on their way|on its way|"
        "tomorrow|next|soon|later|coming|arriving|on the way|due|supposed|need|needs|want|"
        "wants|order|ordered|reorder|reserve|reserved|hold|remind|move|moved|transfer|"
        "price|prices|priced|discount|threshold|minimum|almost|nearly|about to|%|percent|",
    [ROLE_VAGUE] = "some|few|a few|several|many|lots|a lot|loads|plenty|couple|a couple|bunch|"
                   "a bunch|handful|most|half|dozens|hundreds|thousands|thousand|million|low|"
                   "running low|running out|or|between|at least|at most|more than|less than|"
                   "fewer than|over|under|ish|double|twice|negative|/|",
    [ROLE_ONE] = "a|an|a single|",
    [ROLE_PIECE] = "unit|units|piece|pieces|pc|pcs|item|items|nos|pair|pairs|sets|bottle|bottles|"
                   "can|cans|tin|tins|jar|jars|bag|bags|sack|sacks|packet|packets|pack|packs|roll|"
                   "rolls|tube|tubes|copy|copies|loaf|loaves|bar|bars|",
    [ROLE_CASE] = "case|cases|box|boxes|carton|cartons|crate|crates|pallet|pallets|tray|trays|"
                  "bundle|bundles|",
    [ROLE_MEASURE] = "kg|g|lb|oz|l|ml|m|cm|",
    [ROLE_OF] = "of|containing|",
    [ROLE_TIMES] = "x|times|",
    [ROLE_EACH] = "each|apiece|in each|per|",
    [ROLE_CURRENCY] = "$|€|£|₹|dollars|dollar|bucks|euros|euro|rupees|rs|usd|eur|gbp|inr|",
    [ROLE_AT] = "at|@|for|cost|costing|",
    [ROLE_LABEL] = "shelf|aisle|bin|bay|rack|invoice|bill|po|#|for order|on order|from order|",
    [ROLE_TO] = "to|down to|up to|",
    [ROLE_FROM] = "from|",
    [ROLE_BY] = "by|",
    [ROLE_CUSTOMER] = "customer|customers|client|clients|buyer|shopper|",
    [ROLE_SUPPLIER] = "supplier|suppliers|vendor|wholesaler|distributor|manufacturer|factory|",
};

/* How many words from `start` spell the phrase, or 0. */
static size_t spells(const GArray *words, size_t start, size_t limit, const char *phrase)
{
    for (size_t i = start; i < limit; i++) {
        const char *word = word_at(words, i)->text;
        size_t length = strcspn(phrase, " |");

        if (strncmp(word, phrase, length) != 0 || word[length])
            break;
        if (phrase[length] == '|')
            return i + 1 - start;
        phrase += length + 1;
    }
    return 0;
}

enum role lexicon_role(const GArray *words, size_t start, size_t limit, size_t *length)
{
    const Word *first = word_at(words, start);
    enum role found = first->kind == WORD_NUMBER ? ROLE_NUMBER
                      : first->kind == WORD_MARK ? ROLE_FILLER
                                                 : ROLE_UNKNOWN;
    size_t longest = 0;

    for (enum role role = 0; role < ROLE_COUNT; role++)
        for (const char *phrase = phrases[role]; phrase && *phrase;
             phrase = strchr(phrase, '|') + 1) {
            size_t count = *phrase == *first->text ? spells(words, start, limit, phrase) : 0;

            if (count > longest) {
                longest = count;
                found = role;
            }
        }
    *length = MAX(longest, 1);
    return found;
}

enum role lexicon_mistyped_verb(const char *word)
{
    static const struct {
        const char *verb;
        enum role role;
    } verbs[] = {
        {"added", ROLE_ADD},          {"increase", ROLE_ADD},     {"received", ROLE_RECEIVED},
        {"receive", ROLE_RECEIVED},   {"arrived", ROLE_RECEIVED}, {"restock", ROLE_RECEIVED},
        {"restocked", ROLE_RECEIVED}, {"remove", ROLE_REMOVE},    {"removed", ROLE_REMOVE},
        {"subtract", ROLE_REMOVE},    {"decrease", ROLE_REMOVE},  {"sold", ROLE_SOLD},
        {"damaged", ROLE_LOST},       {"broken", ROLE_LOST},      {"expired", ROLE_LOST},
        {"counted", ROLE_SET},        {"remaining", ROLE_SET},    {"finished", ROLE_EMPTY},
        {"returned", ROLE_RETURNED},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++)
        if (one_typo_apart(word, verbs[i].verb))
            return verbs[i].role;
    return ROLE_UNKNOWN;
}
