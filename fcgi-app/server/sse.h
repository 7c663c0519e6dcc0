/* A reply of server-sent events. It begins with the first event, so a refusal can come before. */
#pragma once

#include "server/request.h"

/* `data` holds no line break. */
void sse_event(struct request *req, const char *data, size_t length);
void sse_json(struct request *req, json_object *event);

/* Sends the events so far; with `heartbeat`, a comment that keeps proxies from timing out. */
void sse_flush(struct request *req, bool heartbeat);

void sse_begin(struct request *req);
bool sse_has_begun(const struct request *req);
