/* Finds the facts in a text, each with its kind and in a form that can be compared. */
#pragma once

#include "text/tokens.h"
#include "text/wordlist.h"

/* A list for token_is(), filled in from data/words/facts.txt the first time that it is needed. */
#define WORDS(text)                                                                                \
    ({                                                                                             \
        static const char *_Atomic kept_;                                                          \
        if (!(const char *)kept_)                                                                  \
            kept_ = wordlist_expand("facts", text, " ");                                           \
        (const char *)kept_;                                                                       \
    })

enum fact_kind {
    FACT_MONEY,        /* value; unit is a currency's code or sign, or NULL */
    FACT_PERCENT,      /* value */
    FACT_QUANTITY,     /* value, in the unit's smallest measure */
    FACT_NUMBER,       /* value; unit is the noun that follows, or NULL */
    FACT_DATE,         /* value is month * 100 + day (0 for any day); year, or 0 */
    FACT_WEEKDAY,      /* value is 1 for Monday */
    FACT_NEAR_DAY,     /* from value to other days after today, as "tomorrow" is */
    FACT_TIME,         /* value is minutes since midnight */
    FACT_NAME,         /* key: a model's name, such as X15 or 4K */
    FACT_REFERENCE,    /* key and role */
    FACT_LINK,         /* key */
    FACT_EMAIL,        /* key and role */
    FACT_CLAIM,        /* deed */
    FACT_AVAILABILITY, /* value is 1 for in stock */
};

/* What the words before a reference say that it is. */
enum role {
    ROLE_UNKNOWN,
    ROLE_ORDER,
    ROLE_TRACKING,
    ROLE_TICKET,
    ROLE_CONTACT,
    ROLE_CODE,
};

/* What a claim says has happened. */
enum deed {
    DEED_TICKET = 1 << 0,
    DEED_ESCALATION = 1 << 1,
    DEED_CANCELLED = 1 << 2, /* by someone, as an order's status may show */
    DEED_REFUNDED = 1 << 3,
    DEED_FORBIDDEN = 1 << 4, /* by the agent, which cannot do it */
    DEED_REQUEST = 1 << 5,   /* to cancel, change or return an order */
};

#define UNIT_PIECE "piece"
#define UNIT_INCH "inch"

struct fact {
    enum fact_kind kind;
    double value;
    double other;   /* a second reading, as of 3/4 or 5:00, or 0 */
    double written; /* a quantity before its unit was converted */
    int year;
    const char *unit;
    const char *key;
    const char *before; /* the word just before a number, or NULL */
    bool in_name;       /* that word is a name, as in "Pro 14" */
    bool may_be_stock;  /* as in "we have 25 laptops" */
    bool casual;        /* as in "two things": it need not be supported, only not contradicted */
    enum role role;
    enum deed deed; /* any one of these will do */
    int first, end; /* its tokens */
};

/* A number in digits or words. `end` is 0 if there is none. */
struct numeral {
    double value;
    int end;
    bool in_words;
    bool ordinal;
};

typedef struct scan {
    Tokens *tokens;
    GArray *facts;
    int at;                 /* the next token to read */
    struct numeral numeral; /* the number that starts there, which most readers want */
    int list_items;         /* how far a numbered list has got */
    bool finds_claims;
} Scan;

Scan *scan_new(bool finds_claims);
void scan_free(Scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)

/* The facts, but not the claims, of a whole text. */
Scan *scan_text(const char *text);

/*
 * Steps over one token, or one phrase and adds its facts. Returns false, having changed nothing,
 * at the end of the text or if the reading depends on text that has yet to arrive.
 */
bool scan_step(Scan *scan);

#define SCAN_FOREACH(item, scan)                                                                   \
    for (const struct fact *item = (const struct fact *)(scan)->facts->data; /* NOLINT */          \
         (item) < (const struct fact *)(scan)->facts->data + (scan)->facts->len; (item)++)
