#include "db/db.h"

#include <libpq-fe.h>
#include <poll.h>
#include <string.h>

#include "base/log.h"
#include "db/failure.h"

#define COPY_BATCH_BYTES 65536
#define TEXT_RESULT 0
#define BINARY_RESULT 1

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

struct db {
    char *url;
    char *name;
    PGconn *connection;
    bool in_transaction;
    int savepoints;
    char *limit_waits; /* a statement, or NULL */
    bool login_limits; /* the login has that limit already */
    GString *copy_batch;
};

Db *db_new(const char *url, const char *name)
{
    Db *db = g_new0(Db, 1);
    db->url = g_strdup(url);
    db->name = g_strdup(name);
    db->copy_batch = g_string_new(NULL);
    return db;
}

void db_disconnect(Db *db)
{
    g_clear_pointer(&db->connection, PQfinish);
    db->login_limits = false;
}

void db_free(Db *db)
{
    db_disconnect(db);
    g_string_free(db->copy_batch, true);
    g_free(db->limit_waits);
    g_free(db->name);
    g_free(db->url);
    g_free(db);
}

void db_limit_waits(Db *db, int seconds)
{
    g_free(db->limit_waits);
    db->limit_waits = g_strdup_printf("select current_setting('lock_timeout') = '%ds', "
                                      "set_config('lock_timeout', '%ds', true)",
                                      seconds, seconds);
}

static void log_warning(void *data G_GNUC_UNUSED, const PGresult *notice)
{
    if (g_strcmp0(PQresultErrorField(notice, PG_DIAG_SEVERITY_NONLOCALIZED), "WARNING") == 0)
        log_error("database: %s", PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY));
}

static bool fail_connection(Db *db, GError **error)
{
    const char *reason = PQerrorMessage(db->connection);

    g_set_error(error, SHOPDESK_ERROR, ERROR_UNAVAILABLE,
                "The database cannot be reached (%.*s). Check DATABASE_URL and that it is running.",
                (int)strcspn(reason, "\n"), reason);
    db_disconnect(db);
    return false;
}

/*
 * libpq's own complaint would quote the string, password and all. A password's bare @ or / does
 * parse, but leaves part of it in the host or the port, which a failure to connect would quote.
 */
static bool is_well_formed(const char *url)
{
    PQconninfoOption *parsed = PQconninfoParse(url, NULL);
    bool sound = parsed != NULL;

    for (const PQconninfoOption *option = parsed; sound && option->keyword; option++) {
        const char *value = option->val ?: "";

        if (g_str_equal(option->keyword, "port"))
            sound = !value[strspn(value, G_CSET_DIGITS ", ")];
        else if (g_str_equal(option->keyword, "host"))
            sound = strchr("/@", *value) || !strchr(value, '@');
    }
    PQconninfoFree(parsed);
    return sound;
}

static bool open_connection(Db *db, GError **error)
{
    if (!db->url)
        return fail(error, ERROR_UNAVAILABLE, "Set DATABASE_URL, or name a file with --config.");

    if (!is_well_formed(db->url))
        return fail(error, ERROR_UNAVAILABLE,
                    "DATABASE_URL is not a libpq connection string. In a URL's password, write "
                    "@ as %%40, / as %%2F and %% as %%25.");

    /* The URL, given as dbname, overrides what stands before it and not what follows. */
    const char *keys[] = {"connect_timeout",
                          "tcp_user_timeout",
                          "target_session_attrs",
                          "dbname",
                          "application_name",
                          "client_encoding",
                          NULL};
    const char *values[] = {"3", "10000", "read-write", db->url, db->name, "UTF8", NULL};

    db->connection = PQconnectdbParams(keys, values, true);
    if (PQstatus(db->connection) != CONNECTION_OK)
        return fail_connection(db, error);
    PQsetNoticeReceiver(db->connection, log_warning, NULL);
    return true;
}

/*
 * Data on an idle connection means that the server has closed it. Checking before each statement
 * lets a request survive a restart, without repeating a statement that may have run.
 */
static bool ensure_connection(Db *db, GError **error)
{
    if (db->in_transaction)
        return db->connection || fail(error, ERROR_UNAVAILABLE, "The database went away.");
    if (db->connection && poll(&(struct pollfd){PQsocket(db->connection), POLLIN}, 1, 0) > 0)
        db_disconnect(db);
    return db->connection || open_connection(db, error);
}

static bool fail_statement(Db *db, const PGresult *result, struct db_args args, GError **error)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);

    /* 25006 is a primary that has become a standby: connecting again finds the new one. */
    if (!state || PQstatus(db->connection) != CONNECTION_OK || g_str_equal(state, "25006"))
        return fail_connection(db, error);
    failure_describe(result, args.values, args.count, error);
    return false;
}

static bool check(Db *db, const PGresult *result, struct db_args args, GError **error)
{
    db->in_transaction |= PQtransactionStatus(db->connection) == PQTRANS_INTRANS;
    db->in_transaction &= PQtransactionStatus(db->connection) != PQTRANS_IDLE;
    return PQresultStatus(result) != PGRES_FATAL_ERROR || fail_statement(db, result, args, error);
}

/*
 * A setting of the session would be lost behind pgbouncer. So unless the login has the limit,
 * it travels with the statement, in one transaction and one round trip. Returns the first failure,
 * or else the statement's result.
 */
static PGresult *execute_limited(Db *db, const char *sql, struct db_args args, int format)
{
    PGconn *connection = db->connection;
    PGresult *kept = NULL;

    if (!PQenterPipelineMode(connection) ||
        !PQsendQueryParams(connection, db->limit_waits, 0, NULL, NULL, NULL, NULL, TEXT_RESULT) ||
        !PQsendQueryParams(connection, sql, args.count, NULL, args.values, NULL, NULL, format) ||
        !PQpipelineSync(connection))
        return NULL;

    /* Each result is followed by a NULL. A failure to commit comes as one more, before the sync. */
    while (PQstatus(connection) == CONNECTION_OK) {
        g_autoptr(PGresult) result = PQgetResult(connection);

        if (result && PQresultStatus(result) == PGRES_PIPELINE_SYNC &&
            PQexitPipelineMode(connection))
            return kept;
        if (!kept && PQresultStatus(result) == PGRES_TUPLES_OK)
            db->login_limits = *PQgetvalue(result, 0, 0) == 't';
        if (result && (!kept || PQresultStatus(kept) != PGRES_FATAL_ERROR)) {
            PQclear(kept);
            kept = g_steal_pointer(&result);
        }
    }
    PQclear(kept);
    return NULL;
}

static PGresult *execute(Db *db, const char *sql, struct db_args args, int format, GError **error)
{
    if (!ensure_connection(db, error))
        return NULL;

    g_autoptr(PGresult) result =
        db->limit_waits && !db->login_limits &&
                !db->in_transaction /* which has set its limit already */
            ? execute_limited(db, sql, args, format)
            : PQexecParams(db->connection, sql, args.count, NULL, args.values, NULL, NULL, format);
    return check(db, result, args, error) ? g_steal_pointer(&result) : NULL;
}

static int first_length(const PGresult *result)
{
    return PQntuples(result) > 0 ? PQgetlength(result, 0, 0) : 0;
}

json_object *db_call(Db *db, const char *sql, struct db_args args, GError **error)
{
    g_autoptr(PGresult) result = execute(db, sql, args, TEXT_RESULT, error);

    if (!result)
        return NULL;
    if (first_length(result) == 0)
        return json_object_new_object();
    return json_parse(PQgetvalue(result, 0, 0), first_length(result), error);
}

bool db_run(Db *db, const char *sql, struct db_args args, GError **error)
{
    g_autoptr(PGresult) result = execute(db, sql, args, TEXT_RESULT, error);
    return result != NULL;
}

GBytes *db_bytes(Db *db, const char *sql, struct db_args args, GError **error)
{
    g_autoptr(PGresult) result = execute(db, sql, args, BINARY_RESULT, error);

    if (!result)
        return NULL;
    return g_bytes_new(first_length(result) ? PQgetvalue(result, 0, 0) : "", first_length(result));
}

static void hand_over_row(const PGresult *result, db_row_fn *each, void *data)
{
    int count = PQnfields(result);
    const char **names = g_newa(const char *, count), **values = g_newa(const char *, count);

    for (int i = 0; i < count; i++) {
        names[i] = PQfname(result, i);
        values[i] = PQgetisnull(result, 0, i) ? NULL : PQgetvalue(result, 0, i);
    }
    each(&(struct db_row){count, names, values}, data);
}

/* Reads every result of the running statement, and judges it by the last. */
static bool drain(Db *db, db_row_fn *each, void *data, GError **error)
{
    g_autoptr(PGresult) last = NULL;

    for (PGresult *result; (result = PQgetResult(db->connection));) {
        if (each && PQresultStatus(result) == PGRES_SINGLE_TUPLE)
            hand_over_row(result, each, data);
        PQclear(last);
        last = result;
        if (PQstatus(db->connection) != CONNECTION_OK)
            return fail_connection(db, error);
    }
    return check(db, last, DB_NO_ARGS, error);
}

bool db_each(Db *db, const char *sql, struct db_args args, db_row_fn *each, void *data,
             GError **error)
{
    if (!ensure_connection(db, error))
        return false;
    if (!PQsendQueryParams(db->connection, sql, args.count, NULL, args.values, NULL, NULL, 0))
        return fail_connection(db, error);
    PQsetSingleRowMode(db->connection);
    return drain(db, each, data, error);
}

bool db_script(Db *db, const char *statements, GError **error)
{
    if (!ensure_connection(db, error))
        return false;

    g_autoptr(PGresult) result = PQexec(db->connection, statements);
    return check(db, result, DB_NO_ARGS, error);
}

bool db_begin(Db *db, GError **error)
{
    bool is_inner = db->in_transaction;
    g_autofree char *begin = g_strconcat("begin;", db->limit_waits, NULL);

    if (!db_script(db, is_inner ? "savepoint inner_work" : begin, error))
        return false;
    db->savepoints += is_inner;
    return true;
}

/* PostgreSQL would answer the commit of a failed transaction with a rollback, and no error. */
bool db_commit(Db *db, GError **error)
{
    if (db->connection && PQtransactionStatus(db->connection) == PQTRANS_INERROR) {
        db_rollback(db);
        return fail(error, ERROR_INTERNAL, "A statement failed, so nothing was committed.");
    }
    if (!db_script(db, db->savepoints ? "release inner_work" : "commit", error)) {
        db_rollback(db);
        return false;
    }
    db->savepoints -= db->savepoints > 0;
    return true;
}

void db_rollback(Db *db)
{
    if (db->savepoints) {
        db->savepoints--;
        db_script(db, "rollback to inner_work; release inner_work", NULL);
        return;
    }
    if (db->connection && PQtransactionStatus(db->connection) != PQTRANS_IDLE &&
        !db_script(db, "rollback", NULL))
        db_disconnect(db);
    db->in_transaction = false;
}

bool db_copy_begin(Db *db, const char *sql, GError **error)
{
    g_string_truncate(db->copy_batch, 0);
    return db_script(db, sql, error);
}

static bool send_copy_batch(Db *db, GError **error)
{
    int sent = PQputCopyData(db->connection, db->copy_batch->str, db->copy_batch->len);

    g_string_truncate(db->copy_batch, 0);
    return sent == 1 || fail_connection(db, error);
}

static void append_copy_field(GString *batch, const char *text)
{
    while (*text) {
        size_t plain = strcspn(text, "\\\t\n\r");
        g_string_append_len(batch, text, plain);
        text += plain;
        if (*text)
            g_string_append_printf(batch, "\\%03o", *text++);
    }
}

bool db_copy_row(Db *db, struct db_args fields, GError **error)
{
    for (int i = 0; i < fields.count; i++) {
        if (fields.values[i])
            append_copy_field(db->copy_batch, fields.values[i]);
        else
            g_string_append(db->copy_batch, "\\N");
        g_string_append_c(db->copy_batch, i + 1 < fields.count ? '\t' : '\n');
    }
    return db->copy_batch->len < COPY_BATCH_BYTES || send_copy_batch(db, error);
}

bool db_copy_end(Db *db, const char *reason, GError **error)
{
    if (!send_copy_batch(db, error))
        return false;
    if (PQputCopyEnd(db->connection, reason) != 1)
        return fail_connection(db, error);
    return drain(db, NULL, NULL, error);
}

const char *db_digits(gint64 number, char out[DB_DIGITS_SIZE])
{
    g_snprintf(out, DB_DIGITS_SIZE, "%" G_GINT64_FORMAT, number);
    return out;
}
