/* The one error domain. A code is the HTTP status that the failure deserves. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define SHOPDESK_ERROR (shopdesk_error_quark())
GQuark shopdesk_error_quark(void);

/* The message of a 4xx is a sentence for the user. That of a 5xx is for the operator only. */
enum error_code {
    ERROR_INVALID = 400,
    ERROR_UNAUTHENTICATED = 401,
    ERROR_FORBIDDEN = 403,
    ERROR_NOT_FOUND = 404,
    ERROR_WRONG_METHOD = 405,
    ERROR_CONFLICT = 409,
    ERROR_TOO_LARGE = 413,
    ERROR_UNSUPPORTED = 415,
    ERROR_UNREADABLE = 422,
    ERROR_TOO_MANY = 429,
    ERROR_INTERNAL = 500,
    ERROR_UNAVAILABLE = 503,
};

/* Sets the error and yields NULL, so `return fail(...)` suits pointer and bool functions alike. */
#define fail(error, code, ...) (g_set_error(error, SHOPDESK_ERROR, code, __VA_ARGS__), NULL)

/* What is known of a database's failure, beyond its message. */
struct error_detail {
    enum error_cause {
        CAUSE_UNKNOWN,
        CAUSE_BUSY, /* a lock was not had in time */
        CAUSE_DISK_FULL,
        CAUSE_DUPLICATE,
        CAUSE_BAD_ARGUMENT, /* `subject` is a parameter that is not of its type */
        CAUSE_BAD_COLUMN,   /* `subject` is a column whose constraint was broken */
        CAUSE_BAD_DATA,
    } cause;
    char *subject;
};

/* Adds the detail to an error that has just been set. */
void error_explain(GError **error, enum error_cause cause, const char *subject);
const struct error_detail *error_detail(const GError *error);

/* Whether the error is the caller's doing, with a message fit to show them. */
bool error_is_refusal(const GError *error);

/* What anyone may be told: a refusal's own message, or else a sentence that gives nothing away. */
const char *error_public_message(const GError *error);
