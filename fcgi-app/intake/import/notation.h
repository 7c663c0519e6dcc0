/*
 * Numbers and dates as people write them. Some have two readings, such as 1,299 and 01/02/2025,
 * and other values of the same column must then show which is meant.
 */
#pragma once

#include <glib.h>

/* A set of conventions. */
enum notation {
    NOTATION_INVALID = 0,
    DECIMAL_POINT = 1 << 0,
    DECIMAL_COMMA = 1 << 1,
    DAY_FIRST = 1 << 2,
    MONTH_FIRST = 1 << 3,
    /* The value has one reading, and shows nothing about its neighbours. */
    NOTATION_PLAIN = 1 << 4,

    EITHER_DECIMAL = DECIMAL_POINT | DECIMAL_COMMA,
    EITHER_ORDER = DAY_FIRST | MONTH_FIRST,
};

typedef struct notations Notations; /* the compiled patterns */
Notations *notations_new(void);
void notations_free(Notations *notations);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Notations, notations_free)

/*
 * Each returns the conventions under which the text makes sense, and writes it to `out` as
 * PostgreSQL reads it. Where there are two, it follows the one in `assumed`.
 */
enum notation notation_number(const Notations *notations, const char *text, enum notation assumed,
                              GString *out);
enum notation notation_time(const Notations *notations, const char *text, enum notation assumed,
                            GString *out);
