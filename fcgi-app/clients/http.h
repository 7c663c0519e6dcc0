/* Outgoing HTTP, on connections that are kept between requests. */
#pragma once

#include "base/error.h"

typedef struct http Http;

/* Connects to nothing yet, so it may be made before a fork. */
Http *http_new(void);
void http_free(Http *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, http_free)

/* A field of a multipart form: `text`, or a `file` with its name and type. */
struct http_part {
    const char *name;
    const char *text;
    GBytes *file;
    const char *file_name;
    const char *content_type;
};

/* A POST if it has a body, else a GET. Whatever is zero does not apply. */
struct http_request {
    const char *url;
    const char *method; /* in place of GET or POST */
    const char *bearer;
    const char *const *headers; /* "Name: value", NULL-terminated */
    const char *json;
    const char *form;              /* name=value&…, already escaped */
    const struct http_part *parts; /* ended by {0} */
    bool follow_redirects;
    /* If a kept connection dies unanswered, libcurl sends the request again. This forbids that. */
    bool at_most_once;

    int timeout_ms; /* for the whole exchange */
    int silence_ms; /* for the gap between two reads */
    int pace_ms;    /* while the body flows, gather it this long; a callback may change it */

    /* Takes the body of a 2xx reply as it arrives. Returning false ends the exchange, no error. */
    bool (*on_data)(const char *bytes, size_t length, void *data);
    /* Called before each wait, and at least once a second. Returning false does the same. */
    bool (*on_wait)(void *data);
    void *data;
};

typedef struct http_response {
    int status;
    int retry_after_ms; /* 0 if the server gave none */
    GString *body;      /* what on_data did not take; at most 16 MiB */
} HttpResponse;

void http_response_free(HttpResponse *response);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HttpResponse, http_response_free)

/* A header of the latest response, borrowed until the next request; or NULL. */
const char *http_last_header(Http *http, const char *name);

/* The server's clock by the Date of the latest response, in seconds since the epoch; or ours. */
gint64 http_last_date(Http *http);

/* Any status is a response. A failure to connect, a time-out or a cut is ERROR_UNAVAILABLE. */
HttpResponse *http_send(Http *http, const struct http_request *request, GError **error);
