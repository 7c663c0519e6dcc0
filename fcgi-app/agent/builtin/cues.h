/* Turns of phrase that mean one thing, and so are matched by rule rather than learnt. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum cue {
    CUE_CLAUSE_BREAK,
    CUE_ASIDE, /* says nothing of what is wanted: "could you help me to", "it is not broken" */
    CUE_ASKING,
    CUE_YES,
    CUE_NO,
    CUE_WANTS_TICKET,
    CUE_ABOUT_TICKETS, /* how they work, with no problem to report yet */
    CUE_THREAT,        /* of legal action, which a person must see */
    CUE_STAFF,
    CUE_NO_STAFF, /* "I don't need a human" */
    CUE_ORDER_NUMBER,
    CUE_ANY_NUMBER, /* an order number only if an order is the subject */
    CUE_ANY_CODE,   /* and this only if the number was asked for */
    CUE_LACKS_IT,   /* "I can't find it" */
    CUE_OWNED,
    CUE_SHOPPING,
    CUE_TROUBLE,
    CUE_POLICY,
    CUE_REFERS_BACK,
    CUE_ANOTHER,
    CUE_SEPARATE, /* "a different problem" */
    CUE_ORDER_DETAIL,
    CUE_OVERDUE,
    CUE_IS_IT_SOLD,
    CUE_CONDITIONS, /* a list, or a limit on price or stock */
    CUE_PRICE,
    CUE_WARRANTY,
    CUE_PRODUCT_DETAIL,
    CUE_FILLER, /* what a question about a product has besides the product */
    CUE_FAULT,  /* what any report of a problem has besides its subject */
    CUE_STATED_PRIORITY,
    CUE_URGENT,
    CUE_DAMAGE,
    CUE_SERIOUS,
    CUE_MINOR,
    CUE_COUNT,
};

typedef struct cues Cues;

Cues *cues_new(void);
void cues_free(Cues *cues);

bool cues_match(const Cues *cues, enum cue cue, const char *text);

/* The text of each match. */
GStrv cues_find(const Cues *cues, enum cue cue, const char *text);

/* The pieces between the matches. */
GStrv cues_split(const Cues *cues, enum cue cue, const char *text);

/* The text without the matches, with single spaces between what is left. */
char *cues_remove(const Cues *cues, enum cue cue, const char *text);
