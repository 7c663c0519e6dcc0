#include "server/response.h"

#include <fcgiapp.h>
#include <string.h>

void response_header(struct request *req, const char *name, const char *value)
{
    g_string_append(req->headers, name);
    g_string_append(req->headers, ": ");
    for (; *value; value++)
        g_string_append_c(req->headers, g_ascii_iscntrl(*value) ? ' ' : *value);
    g_string_append(req->headers, "\r\n");
}

static void begin(struct request *req, int status, const char *content_type)
{
    req->status = status;
    response_header(req, "Content-Type", content_type);
    response_header(req, "X-Request-ID", req->id);
    if (!strstr(req->headers->str, "Cache-Control:"))
        response_header(req, "Cache-Control", "no-store");
    if (status != 200)
        g_string_append_printf(req->headers, "Status: %d\r\n", status);
    g_string_append(req->headers, "\r\n");
    response_write(req, req->headers->str, req->headers->len);
}

void response_begin(struct request *req, const char *content_type)
{
    begin(req, 200, content_type);
}

void response_write(struct request *req, const char *bytes, size_t length)
{
    FCGX_PutStr(bytes, length, req->fcgi->out);
}

void response_flush(struct request *req)
{
    FCGX_FFlush(req->fcgi->out);
}

void response_json(struct request *req, int status, json_object *body)
{
    const char *text = json_dump(body);

    begin(req, status, "application/json");
    response_write(req, text, strlen(text));
}
