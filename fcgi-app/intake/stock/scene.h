/* Who takes part in a statement, and on which side of it. */
#pragma once

#include "intake/stock/tokens.h"

enum way {
    OPEN,
    IN,
    OUT,
    SILENT, /* the verb says nothing about the goods */
};

/* Who takes part. Each is ROLE_UNKNOWN where the sentence does not say. */
struct scene {
    Span span;
    enum role from, to, by, other; /* `other` is named with "for", "with" or "at" */
    enum way particle;
    bool has_stray_word; /* an unknown one, outside any remark */
    bool has_remark;     /* with an unknown word in it */
    bool has_customer, has_supplier;
};

struct agent {
    enum role party;
    bool is_passive; /* the goods, or the party that got them, come before the verb */
};

struct scene scene_read(Span span);

/* Looks back from a verb for who did it, past any verbs that share the subject. */
struct agent scene_subject(Span span, const Token *verb);

/* The "us" of "sent us 5 mice", or ROLE_UNKNOWN. */
enum role scene_recipient(Span span, const Token *verb);

bool is_outsider(enum role party);

/* Which way goods go from one party to another. Either may be ROLE_UNKNOWN. */
enum way way_between(enum role source, enum role target);
