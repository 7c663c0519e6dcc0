/* A route's row carries its preconditions: the handler runs only when all of them hold. */
#pragma once

#include "server/request.h"

enum access {
    ACCESS_DENIED,
    ACCESS_PUBLIC,
    ACCESS_STAFF,
    ACCESS_OWNER,
};

/* Whatever may wait on a model runs in the agent pool, under its weaker database login. */
enum pool {
    POOL_DESK,
    POOL_AGENT,
    POOL_COUNT,
};

enum body_kind {
    BODY_JSON,   /* an object; no body counts as {} */
    BODY_FORM,   /* multipart/form-data */
    BODY_RAW,    /* bytes, in req->body */
    BODY_STREAM, /* left for request_read() */
};

enum field_type {
    FIELD_TEXT,
    FIELD_INTEGER,
    FIELD_NUMBER,
    FIELD_FLAG,
    FIELD_UUID,
    FIELD_LIST,
    FIELD_OBJECT,
};

/* A member of a JSON body. Required text may not be blank; text past `max_chars` is a 413. */
struct field {
    const char *name;
    enum field_type type;
    bool required;
    size_t max_chars;
};
#define FIELDS(...) ((const struct field[]){__VA_ARGS__, {0}})

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

struct route {
    const char *method;
    const char *path; /* a ":name" segment matches any one segment */
    enum access access;
    /*
     * Returns the JSON reply, which is the last event if a stream has begun; or NULL with an error;
     * or NULL after using server/response.h.
     */
    json_object *(*handle)(struct request *req, GError **error);
    const struct field *fields;
    enum pool pool;
    enum body_kind body;
    size_t max_body; /* 128 KiB if zero */
    /* Running it twice does no harm, so an Idempotency-Key opens no transaction around it. */
    bool is_repeatable;
    bool is_polled; /* by every open page, so only its failures are logged */
};

/* Finds the route among NULL-terminated tables and fills in req->path_values. 404 or 405. */
const struct route *route_find(const struct route *const *tables, struct request *req,
                               GError **error);
