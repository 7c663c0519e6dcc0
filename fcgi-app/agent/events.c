/* Events are written as text, not built as trees: a turn has a score of them, and its tokens. */
#include "agent/events.h"

#include <string.h>

#include "base/text.h"

static void add_text(GString *object, const char *key, const char *text)
{
    g_string_append(object, object->str[object->len - 1] == '{' ? "\"" : ",\"");
    g_string_append(object, key);
    g_string_append(object, "\":");
    json_append_string(object, text, -1);
}

static void add_time(GString *object, const char *key, gint64 microseconds)
{
    add_text(object, key, text_timestamp(microseconds, (char[TIMESTAMP_SIZE]){0}));
}

static void add_ms(GString *object, const char *key, gint64 microseconds)
{
    gint64 hundredths = MAX(microseconds, 0) / 10;
    g_string_append_printf(object, ",\"%s\":%d.%02d", key, (int)(hundredths / 100),
                           (int)(hundredths % 100));
}

static void emit(Turn *turn, const char *event, size_t length)
{
    turn->last_emitted = g_get_monotonic_time();
    if (turn->listener.emit)
        turn->listener.emit(event, length, turn->listener.data);
}

static GString *begin(const char *type)
{
    GString *event = g_string_append_c(g_string_sized_new(120), '{');

    add_text(event, "type", type);
    return event;
}

/* Ends the event, emits it and frees it. */
static void finish(Turn *turn, GString *event)
{
    g_string_append_c(event, '}');
    emit(turn, event->str, event->len);
    g_string_free(event, true);
}

void event_token(Turn *turn)
{
    if (turn->answer_sent == turn->answer->len)
        return;

    GString *event = begin("token");
    add_text(event, "content", turn->answer->str + turn->answer_sent);
    turn->answer_sent = turn->answer->len;
    finish(turn, event);
}

static void publish(Turn *turn, GString *event)
{
    event_token(turn);
    finish(turn, event);
}

struct node event_node_enter(Turn *turn, const char *name)
{
    struct node node = {name, g_get_real_time()};
    GString *event = begin("node_enter");

    add_text(event, "node", name);
    add_time(event, "timestamp", node.entered_at);
    publish(turn, event);
    return node;
}

void event_node_exit(Turn *turn, struct node node, bool succeeded)
{
    gint64 now = g_get_real_time();
    GString *event = begin("node_exit"), *row = turn->trace;

    add_text(event, "node", node.name);
    add_time(event, "timestamp", now);
    add_ms(event, "duration_ms", now - node.entered_at);
    publish(turn, event);

    g_string_append(row, row->len ? ",{" : "{");
    add_text(row, "node_name", node.name);
    add_time(row, "entered_at", node.entered_at);
    add_time(row, "exited_at", now);
    add_ms(row, "duration_ms", now - node.entered_at);
    add_text(row, "status", succeeded ? "completed" : "failed");
    g_string_append_c(row, '}');
}

void event_thought(Turn *turn, const char *thought)
{
    if (!turn->shows_thoughts || text_is_blank(thought))
        return;

    GString *event = begin("thought");
    add_text(event, "content", thought);
    publish(turn, event);
}

void event_tool_call(Turn *turn, const Step *step)
{
    GString *event = begin("tool_call");

    add_text(event, "name", step->tool);
    g_string_append(g_string_append(event, ",\"input\":"), json_dump(step->input));
    add_time(event, "timestamp", step->started_at);
    publish(turn, event);
}

void event_tool_result(Turn *turn, const Step *step)
{
    GString *event = begin("tool_result");

    add_text(event, "name", step->tool);
    add_text(event, "output", step->output);
    add_ms(event, "latency_ms", step->latency_ms * 1000);
    add_time(event, "timestamp", g_get_real_time());
    publish(turn, event);
}

void event_answer_reset(Turn *turn)
{
    publish(turn, begin("answer_reset"));
}

void event_model_switch(Turn *turn, const char *from, const char *to)
{
    GString *event = begin("model_switch");

    add_text(event, "from", from);
    add_text(event, "to", to);
    publish(turn, event);
}

void event_done(Turn *turn, const char *session_id, const char *outcome, size_t length)
{
    GString *event = begin("done");

    add_text(event, "session_id", session_id);
    g_string_append_len(g_string_append_c(event, ','), outcome + 1, (gssize)length - 2);
    publish(turn, event);
}
