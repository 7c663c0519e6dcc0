#include "server/sse.h"

#include <string.h>

#include "server/response.h"

static void put(struct request *req, const char *text)
{
    response_write(req, text, strlen(text));
}

bool sse_has_begun(const struct request *req)
{
    return req->status != 0;
}

void sse_begin(struct request *req)
{
    if (!sse_has_begun(req)) {
        response_header(req, "X-Accel-Buffering", "no");
        response_begin(req, "text/event-stream; charset=utf-8");
    }
}

void sse_event(struct request *req, const char *data, size_t length)
{
    sse_begin(req);
    put(req, "data: ");
    response_write(req, data, length);
    put(req, "\n\n");
}

void sse_json(struct request *req, json_object *event)
{
    const char *text = json_dump(event);

    sse_event(req, text, strlen(text));
}

void sse_flush(struct request *req, bool heartbeat)
{
    if (!sse_has_begun(req))
        return;
    if (heartbeat)
        put(req, ": alive\n\n");
    response_flush(req);
}
