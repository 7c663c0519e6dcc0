/* A customer's turn, as a stream of events. */
#include <sched.h>

#include "agent/conversation.h"
#include "base/secret.h"
#include "server/dispatch.h"
#include "server/response.h"
#include "server/route.h"
#include "server/scoreboard.h"
#include "server/sse.h"
#include "tools/registry.h"

#define CROWD_PER_CORE 50

static void emit(const char *event, size_t length, void *req)
{
    sse_event(req, event, length);
}

static void flush(bool idle, void *req)
{
    sse_flush(req, idle);
}

static void emit_error(struct request *req, const GError *error)
{
    g_autoptr(json_object) event =
        json_texts("type", "error", "message", error_public_message(error), NULL);

    sse_json(req, event);
}

static bool is_crowded(const struct request *req)
{
    const Scoreboard *board = req->site->pools[POOL_AGENT].board;
    int busy = board ? scoreboard_census(board).seats[SEAT_BUSY] : 0;
    cpu_set_t cores;

    /* The first test spares most turns the system call. */
    return busy > CROWD_PER_CORE && sched_getaffinity(0, sizeof cores, &cores) == 0 &&
           busy > CROWD_PER_CORE * CPU_COUNT(&cores);
}

static json_object *chat(struct request *req, GError **error)
{
    const char *given = request_field(req, "session_id");
    g_autofree char *session_id = given ? g_ascii_strdown(given, -1) : secret_uuid();
    g_autofree const struct tool **tools = tools_for(AGENT_SUPPORT);
    const char *request_id = request_field(req, "request_id");
    const struct chat chat = {
        .session_id = session_id,
        .message = request_field(req, "message"),
        .model = request_field(req, "model"),
        .request_id = request_id && *request_id ? request_id : NULL,
        .client = req->client,
        .is_crowded = is_crowded(req),
    };

    response_header(req, "X-Session-ID", session_id);
    if (!conversation_answer(req->services, tools, &chat, &(struct listener){emit, flush, req},
                             error) &&
        sse_has_begun(req))
        emit_error(req, *error);
    return NULL;
}

const struct route chat_routes[] = {
    {"POST", "/api/chat", ACCESS_PUBLIC, chat,
     FIELDS({"message", FIELD_TEXT, .required = true, .max_chars = MAX_MESSAGE_CHARS},
            {"session_id", FIELD_UUID}, {"model", FIELD_TEXT},
            {"request_id", FIELD_TEXT, .max_chars = 200}),
     POOL_AGENT},
    {0},
};
