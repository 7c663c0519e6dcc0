/* One HTTP request, already checked against its route. Everything here is borrowed. */
#pragma once

#include "base/settings.h"
#include "db/db.h"

struct request {
    const char *id; /* in the log line and the X-Request-ID header */
    const char *method;
    const char *path;
    const char *client; /* the address, as nginx resolved it */
    const struct route *route;

    const struct site *site; /* see server/dispatch.h */
    const Settings *settings;
    Db *db;                    /* with the login of the route's pool */
    struct services *services; /* see agent/services.h */

    /* On staff routes: the hash of the cookie or token, which SQL functions take as p_session. */
    char *session;

    GBytes *body;
    json_object *json; /* the body of a BODY_JSON route; always an object */

    /* For server/ alone. */
    struct FCGX_Request *fcgi;
    GHashTable *path_values, *query_values, *uploads;
    GChecksum *stream_sum; /* if set, takes in what request_read() reads */
    GString *headers;
    int status;
};

/* The segment that matched ":name" in the route's path. */
const char *request_path(const struct request *req, const char *name);

/* A query parameter; NULL if absent or empty. */
const char *request_query(const struct request *req, const char *name);

/* All query parameters as a JSON object of strings, for an SQL function that takes filters. */
json_object *request_query_object(const struct request *req);

/* A member of the JSON body as text (lists and objects as JSON); NULL if absent or null. */
const char *request_field(const struct request *req, const char *name);

/* A header by its usual name, such as "X-Shopify-Topic"; NULL if absent or not UTF-8. */
const char *request_header(const struct request *req, const char *name);

/* A CGI variable, such as "HTTPS"; NULL if absent, empty or not UTF-8. */
const char *request_variable(const struct request *req, const char *name);

/* A part of a BODY_FORM request. Its name and type are the sender's claims. */
struct upload {
    GBytes *bytes;
    char *file_name;
    char *content_type;
};
const struct upload *request_upload(const struct request *req, const char *name, GError **error);

/* Reads the next piece of a BODY_STREAM request. Returns 0 at its end. */
size_t request_read(struct request *req, char *buffer, size_t size);
