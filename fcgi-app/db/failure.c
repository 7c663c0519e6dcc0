#include "db/failure.h"

#include <libpq-fe.h>
#include <string.h>

#define BINDING "unnamed portal parameter $"

static bool in_class(const char *state, const char *classes)
{
    for (; *classes; classes += 2) {
        if (strncmp(state, classes, 2) == 0)
            return true;
    }
    return false;
}

/* The parameter that could not be read as its type, if that is what failed. */
static const char *bad_argument(const PGresult *result, const char *const *args, int count)
{
    const char *where = PQresultErrorField(result, PG_DIAG_CONTEXT) ?: "";
    gint64 number =
        g_str_has_prefix(where, BINDING) ? g_ascii_strtoll(where + strlen(BINDING), NULL, 10) : 0;

    return number >= 1 && number <= count ? args[number - 1] : NULL;
}

/* PostgreSQL names the check on one column TABLE_COLUMN_check. */
static char *bad_column(const PGresult *result)
{
    const char *table = PQresultErrorField(result, PG_DIAG_TABLE_NAME);
    const char *check = PQresultErrorField(result, PG_DIAG_CONSTRAINT_NAME);

    if (table && check && g_str_has_prefix(check, table) && g_str_has_suffix(check, "_check")) {
        const char *start = check + strlen(table) + 1, *end = strrchr(check, '_');
        return start < end ? g_strndup(start, end - start) : NULL;
    }
    return g_strdup(PQresultErrorField(result, PG_DIAG_COLUMN_NAME));
}

static void explain(const PGresult *result, const char *state, const char *argument, GError **error)
{
    g_autofree char *column = bad_column(result);

    if (g_str_equal(state, "55P03"))
        error_explain(error, CAUSE_BUSY, NULL);
    else if (g_str_equal(state, "53100"))
        error_explain(error, CAUSE_DISK_FULL, NULL);
    else if (g_str_equal(state, "23505"))
        error_explain(error, CAUSE_DUPLICATE, NULL);
    else if (argument)
        error_explain(error, CAUSE_BAD_ARGUMENT, argument);
    else if (in_class(state, "22" /* data */ "23" /* constraint */ "54" /* limit */))
        error_explain(error, column ? CAUSE_BAD_COLUMN : CAUSE_BAD_DATA, column);
}

void failure_describe(const PGresult *result, const char *const *args, int count, GError **error)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *where = PQresultErrorField(result, PG_DIAG_CONTEXT);

    if (in_class(state, "PT"))
        g_set_error_literal(error, SHOPDESK_ERROR, (int)g_ascii_strtoll(state + 2, NULL, 10),
                            message);
    else if (g_str_equal(state, "55P03") ||
             in_class(state, "08" /* link */ "40" /* deadlock */ "53" /* resources */ "57"
                             "58"))
        g_set_error(error, SHOPDESK_ERROR, ERROR_UNAVAILABLE, "The database cannot serve: %s.",
                    message);
    else
        g_set_error(error, SHOPDESK_ERROR, ERROR_INTERNAL, "SQL error %s: %s (%s).", state, message,
                    where ?: "at top level");
    explain(result, state, bad_argument(result, args, count), error);
}
