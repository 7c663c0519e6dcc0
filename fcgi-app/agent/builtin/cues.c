/* The cues' regular expressions, compiled once. */
#include "agent/builtin/cues.h"

#define WORDS(choices) "\\b(?:" choices ")\\b"
#define ONLY(choices) "^\\W*(?:(?:" choices ")\\b\\W*)+$"
#define DO_NOT "(?:do ?n['’]?o?t|never)"
#define QUESTION_WORD                                                                              \
    "what|whats|when|where|wheres|which|who|why|how|do|does|did|is|are|can|could|will|would|may"
#define PRIORITY_WORD "low|medium|normal|high|urgent"
#define DAMAGE_WORD                                                                                \
    "broken?|crack\\w*|shatter\\w*|damaged?|dead|defect\\w*|faulty|wrong|twice|double|"            \
    "leak\\w*|(?:not|stopped) working"
#define PRICE_WORD "prices?|costs?|how much"
#define WARRANTY_WORD "warranty|guarantee"
#define OPEN_WORD "open|create|raise|file|log|submit|make|start"
#define STAFF_WORD                                                                                 \
    "humans?|person|people|agents?|someone|somebody|anyone|anybody|representative|operator|"       \
    "manager|supervisor|staff|tickets?|escalat\\w+|transfer\\w*|complain\\w*"

static const char *const patterns[CUE_COUNT] = {
    [CUE_CLAUSE_BREAK] =
        "(?<=[?!;\\n])(?![?!])\\s*|(?<=\\.)(?<!\\bno\\.|\\bnr\\.|\\bvs\\.)\\s+|"
        "(?:,|,? (?:and also|and|also|plus|but),?) (?=(?:" QUESTION_WORD
        "|tell me|please (?:tell|check|open)|check|track|i (?:also )?(?:want|need|would))\\b)",
    [CUE_ASIDE] = WORDS("(?:is ?n['’]?t|not|nothing is) (?:broken|damaged|faulty|defective|wrong)|"
                        "please|pls|plz|kindly|sir|madam|i " DO_NOT " know(?= how| what)|"
                        "(?:(?:can|could|would) (?:you|u) |i (?:need|want) (?:some )?)?"
                        "(?:help|assist(?:ance)?)(?: me)?(?= \\w)(?! me\\b| with| from)(?: to)?"),
    [CUE_ASKING] = "\\?|^\\W*(?:(?:and|also|but|so|just|please)\\W+)*" WORDS(
        QUESTION_WORD "|tell|show|check|track|i (?:also )?(?:want|need|would)"),
    [CUE_YES] = "^\\W*(?=y|sure|ok|please|go |do it|open|that would)" ONLY(
        "y|yes|yeah|yep|yup|sure|ok|okay|please|pls|go ahead|do|it|that|thanks|thank you|"
        "open (?:one|it|a ticket)|would be (?:great|good|nice|helpful)"),
    [CUE_NO] = "^\\W*(?=n)" ONLY("n|no|nope|nah|not now|not really|never ?mind|need|thanks|"
                                 "thank you|(?:it|that)['’]?s (?:ok|okay|fine|all)"),
    [CUE_WANTS_TICKET] = WORDS("(?:" OPEN_WORD ")"
                               "(?: (?:me|up|a|an|another|new|support|priority|" PRIORITY_WORD
                               "))+ (?:ticket|case)"),
    [CUE_ABOUT_TICKETS] =
        "^\\W*(?:(?:how|where) (?:do|can|would|should|to)\\b.{0,30} tickets?(?: work)?\\W*$|"
        "(?:how (?:long|soon|fast|quickly)|what happens)\\b.{0,40}" WORDS(
            "a (?:support )?ticket|tickets|escalat\\w+") ")",
    [CUE_THREAT] = WORDS("(?:or|else|will|['’]ll|['’]m|am|going to)\\b.{0,30}"
                         "\\b(?:my (?:lawyer|solicitor|attorney)|sue (?:you|u)|you to court)"),
    [CUE_STAFF] = WORDS(STAFF_WORD),
    [CUE_NO_STAFF] =
        "\\b(?:(?:i )?(?:" DO_NOT " (?:really )?(?:need|want|wanna|wish|require)|no need|"
        "(?:i['’]?m |am )?not (?:asking|looking) (?:for|to)|(?:i['’]?d |would )?rather not|"
        "without|(?:please )?" DO_NOT "(?= (?:open|create|raise|file|make|connect|put|pass|send|"
        "escalate|transfer)))"
        "(?: (?:to|for|a|an|any|the|be|me|you|this|it|with|real|live|support|new|talk\\w*|"
        "speak\\w*|chat\\w*|open\\w*|create|raise|file|make|connect\\w*|put|pass|send|through))*"
        "|^no)(?: (?:" STAFF_WORD ")\\b)(?: (?:me|this|it|to|a|an|or|needed|please|" STAFF_WORD
        ")\\b)*[ ,;.]*",
    [CUE_ORDER_NUMBER] = "\\bord[-_ #:]*\\d(?:\\d\\d \\d{3}\\b|[\\w-]*)|(?<![\\w&])(?<!ticket "
                         ")#\\s?[a-z]{0,5}-?\\d{3,}[\\w-]*|"
                         "\\border\\W{0,3}(?:(?:number|num|no|nr|id|ref|reference|is)\\W{1,3})+"
                         "\\K[a-z]{0,5}-?\\d{3,}[\\w-]*|"
                         "\\b(?:my|of|for|on|is|track|check|about|and|or|^) ?order:? "
                         "\\K[a-z]{0,5}-?\\d{3,}[\\w-]*",
    [CUE_ANY_NUMBER] = "(?<![\\w$£€₹.,@/-])(?!tkt|esc)(?:[a-z]{1,5}-?\\d{3,}|\\d{4,})[\\w-]*+"
                       "(?![@/]|[.,]\\d)",
    [CUE_ANY_CODE] = "(?<![\\w@.-])(?=[a-z_-]*+\\d)[\\w-]{2,}+(?!@)",
    [CUE_LACKS_IT] =
        WORDS("(?:" DO_NOT " (?:have|know|remember)|ca ?n['’]?(?:no)?t (?:find|remember)|"
              "lost|forgot|no idea)(?: it| one| that| (?:my|the) (?:order )?number)?") "\\W*$",
    [CUE_OWNED] = WORDS("i (?:bought|purchased|received|got)|"
                        "my(?! (?:son|daughter|wife|husband|kid|mum|mom|dad|friend|budget|order))"),
    [CUE_SHOPPING] = WORDS("buy|sell|need|want|looking|recommend|suggest|have|for my|with my|which|"
                           "what(?! (?:do|can|should) i do)|fits?|compatible|upgrade|replace"),
    [CUE_TROUBLE] = "(?:n['’]t|\\b(?:not|no|never|cannot|(?:ca|wo|does|do|is|did)nt))\\b"
                    "(?! (?:yet )?(?:arriv|come|been "
                    "(?:deliver|ship|sent)))|\\b(?:problem|issue|trouble|error|fault|"
                    "defect|bug|report|ticket|case\\b|br[eo]a?k|crack|damag|dead|died|fail|stop|"
                    "stuck|wrong|missing|"
                    "stole|twice|double|overcharg|leak|smok|burn|scratch|dent|torn|crash|freez|"
                    "keeps|cuts|flicker|hack)",
    [CUE_POLICY] =
        WORDS("ship(?:ping)?|deliver(?:y|ed)?|postage|return(?:ing|s)?|refunds?|exchange|"
              "cancel|pay|payment|instal+ments?|emi|discounts?|trial|phone number|arrived?"),
    [CUE_REFERS_BACK] = WORDS("it|its|that|this|they|them|their|those|these|one|still|again|same"),
    [CUE_ANOTHER] = WORDS("another|other|different|second|also|as well|too"),
    [CUE_SEPARATE] =
        WORDS("(?:another|different|second|separate|new|unrelated) (?:issue|problem|matter)"),
    [CUE_ORDER_DETAIL] = WORDS("(?:the|its|my) (?:tracking|carrier|courier|eta|delivery date)|"
                               "(?:which|what) (?:carrier|courier)|(?:deliver|carry|bring)ing it"),
    [CUE_OVERDUE] = WORDS("(?:never|not|\\w+n['’]?t) (?:yet |been "
                          ")?(?:arrived?|came|come|received?|delivered|g[eo]t)|lost|overdue"),
    [CUE_IS_IT_SOLD] = WORDS(
        "(?:you|u) (?:guys |also )?(?:sell|carry|stock)|sku|in stock|"
        "when (?:will|is|are) (?!my|our|you|i )[^,.?]{1,60} back(?=\\W*$)|(?:you|u) expect the|"
        "(?:you|u) (?:guys |also )?have"),
    [CUE_CONDITIONS] =
        "\\w, |" WORDS("(?<=. )(?:and|or)|out of stock|sold "
                       "out|cheap\\w*|expensive|under|over|below|above|than|between"),
    [CUE_PRICE] = WORDS(PRICE_WORD),
    [CUE_WARRANTY] = WORDS(WARRANTY_WORD),
    [CUE_PRODUCT_DETAIL] = WORDS(
        PRICE_WORD
        "|" WARRANTY_WORD "|stock|available|availability|left|specs?|"
        "specifications?|features?|details?|more|colou?rs?|sizes?|weigh\\w*|battery|ram|memory|"
        "storage|screen|display|camera|processor|wireless|bluetooth|ports?|material|made "
        "of|big|last|cheaper|(?:be|come) back"),
    [CUE_FILLER] =
        "[?!,;:]|\\.(?!\\w)|(?<![\\w-])(?:" QUESTION_WORD
        "|a|about|also|am|an|and|any|anything|at|availability|available|back|be|buy|carry|check|"
        "comes?|costs?|currently|details?|features?|for|get|give|got|guarantee|has|have|hello|hey|"
        "hi|i|in|info|information|interested|it|its|just|kind|know|left|like|long|looking|many|me|"
        "more|much|my|need|new|now|of|on|one|please|pls|prices?|pricing|products?|recommend|right|"
        "sell|"
        "show|some|specifications?|specs?|still|stock|suggest|tell|thanks|that|the|their|them|"
        "there|these|they|this|those|to|today|u|want|warranty|with|you|your)"
        "(?:['’](?:s|m|d|re))?(?![\\w-])",
    [CUE_FAULT] =
        WORDS(OPEN_WORD
              "|case|support|arrived|broken?|came|cracked|damaged|dead|defective|does ?n['’]?t|"
              "faulty|fix|help|is ?n['’]?t|issue|not|problem|really|report|stopped|"
              "ticket|urgent|again|new|order|ord|item|thing|talk|speak|someone|human|person|agent|"
              "very|was|wo ?n['’]?t|work\\w*"),
    [CUE_STATED_PRIORITY] = WORDS(
        "(?:" PRIORITY_WORD ")(?=\\W+priority)|priority\\W+(?:is |to )?\\K(?:" PRIORITY_WORD ")"),
    [CUE_URGENT] = WORDS("urgent(?:ly)?|emergency|asap|immediately|fire|smok(?:e|ing)|"
                         "spark\\w*|burn\\w*|explod\\w*|swollen|shock|injur\\w*|fraud\\w*|hacked|"
                         "unauthori[sz]ed|allergic"),
    [CUE_DAMAGE] = WORDS(DAMAGE_WORD),
    [CUE_SERIOUS] = WORDS(DAMAGE_WORD "|stolen|missing|(?:wo|does|ca) ?n['’]?t|cannot"),
    [CUE_MINOR] = WORDS("minor|cosmetic|no (?:rush|hurry)|not (?:\\w+ )?urgent|suggestion|typo"),
};

struct cues {
    GRegex *expressions[CUE_COUNT];
};

Cues *cues_new(void)
{
    Cues *cues = g_new(Cues, 1);

    for (enum cue cue = 0; cue < CUE_COUNT; cue++) {
        g_autoptr(GError) error = NULL;

        cues->expressions[cue] = g_regex_new(patterns[cue], G_REGEX_CASELESS, 0, &error);
        g_assert_no_error(error);
    }
    return cues;
}

void cues_free(Cues *cues)
{
    for (enum cue cue = 0; cue < CUE_COUNT; cue++)
        g_regex_unref(cues->expressions[cue]);
    g_free(cues);
}

bool cues_match(const Cues *cues, enum cue cue, const char *text)
{
    return g_regex_match(cues->expressions[cue], text, 0, NULL);
}

GStrv cues_find(const Cues *cues, enum cue cue, const char *text)
{
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match(cues->expressions[cue], text, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(found, g_match_info_fetch(match, 0));
    g_ptr_array_add(found, NULL);
    return (GStrv)g_ptr_array_free(found, FALSE);
}

GStrv cues_split(const Cues *cues, enum cue cue, const char *text)
{
    GStrv pieces = g_regex_split(cues->expressions[cue], text, 0);

    /* The matcher gives up on text that would take it too long. */
    return pieces ? pieces : g_strdupv((char *[]){(char *)text, NULL});
}

char *cues_remove(const Cues *cues, enum cue cue, const char *text)
{
    g_auto(GStrv) pieces = cues_split(cues, cue, text);
    GString *rest = g_string_new(NULL);

    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            g_string_append_printf(rest, "%s%s", rest->len ? " " : "", *piece);
    return g_string_free(rest, FALSE);
}
