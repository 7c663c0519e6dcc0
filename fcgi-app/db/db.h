/*
 * The one door to PostgreSQL. A call is one statement and one transaction, with no session state,
 * so it works through pgbouncer. The connection is made on first use and remade when it breaks.
 *
 * SQLSTATE PTnnn becomes error code nnn with the function's own message, and is the only refusal.
 * A database that cannot serve is ERROR_UNAVAILABLE. All else is ERROR_INTERNAL, even a value that
 * breaks a type or a constraint; error_detail() tells those apart.
 */
#pragma once

#include "base/json.h"

typedef struct db Db;

/* `name` becomes the application_name, by which internal.is_desk() knows its caller. */
Db *db_new(const char *url, const char *name);
void db_free(Db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_free)

/* From now on, a statement that has waited this long for a lock fails with CAUSE_BUSY. */
void db_limit_waits(Db *db, int seconds);

/* Closes the connection, as a process must before it forks. The next call reconnects. */
void db_disconnect(Db *db);

/* A statement's parameters, as text; NULL is SQL's null. */
struct db_args {
    int count;
    const char *const *values;
};
#define DB_ARGS(...)                                                                               \
    ((struct db_args){G_N_ELEMENTS(((const char *[]){__VA_ARGS__})), (const char *[]){__VA_ARGS__}})
#define DB_NO_ARGS ((struct db_args){0})

/* A truth or a whole number as a parameter. The digits last until the end of the block. */
#define DB_FLAG(truth) ((truth) ? "true" : "false")
#define DB_INT(number) db_digits(number, (char[DB_DIGITS_SIZE]){0})
#define DB_DIGITS_SIZE sizeof "-9223372036854775808"
const char *db_digits(gint64 number, char out[DB_DIGITS_SIZE]);

/* Runs a statement that yields one JSON value. Null, void and no row give an empty object. */
json_object *db_call(Db *db, const char *sql, struct db_args args, GError **error);

/* Runs a statement for its effect. */
bool db_run(Db *db, const char *sql, struct db_args args, GError **error);

/* Runs a statement that yields one bytea, or one JSON value that is not to be parsed. */
GBytes *db_bytes(Db *db, const char *sql, struct db_args args, GError **error);

/* Hands over each row as it arrives, so a result of any size takes constant memory. */
struct db_row {
    int count;
    const char *const *names;
    const char *const *values;
};
typedef void db_row_fn(const struct db_row *row, void *data);
bool db_each(Db *db, const char *sql, struct db_args args, db_row_fn *each, void *data,
             GError **error);

/* Runs several statements, with no parameters. */
bool db_script(Db *db, const char *statements, GError **error);

/*
 * For work that spans statements. Each db_begin() that succeeds is ended by one db_commit() or one
 * db_rollback(); inside another it is a savepoint. A connection lost meanwhile is not remade until
 * the outermost has ended, so half of the work can never commit alone.
 */
bool db_begin(Db *db, GError **error);
bool db_commit(Db *db, GError **error);
void db_rollback(Db *db);

/* COPY ... FROM STDIN in text format. A db_copy_end() with a `reason` abandons the copy. */
bool db_copy_begin(Db *db, const char *sql, GError **error);
bool db_copy_row(Db *db, struct db_args fields, GError **error);
bool db_copy_end(Db *db, const char *reason, GError **error);
