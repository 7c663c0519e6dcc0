/* Writing a reply. Writes to a client that has left are dropped, so the work still finishes. */
#pragma once

#include "server/request.h"

/* Adds a header to whichever reply follows. Control characters in the value become spaces. */
void response_header(struct request *req, const char *name, const char *value);

/* Sends the status line and headers of a 200 whose body the handler writes itself. */
void response_begin(struct request *req, const char *content_type);

void response_write(struct request *req, const char *bytes, size_t length);
void response_flush(struct request *req);

/* A whole JSON reply. */
void response_json(struct request *req, int status, json_object *body);
