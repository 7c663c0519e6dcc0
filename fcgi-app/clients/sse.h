/* Reads a text/event-stream that arrives in pieces of any size. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct sse_reader SseReader;

/*
 * Takes one event's data, which is followed by a NUL but may hold any bytes. `is_error` marks an
 * event named "error", or the `error:` field that llama.cpp once sent in place of `data:`.
 */
typedef void sse_event_fn(const char *event, size_t length, bool is_error, void *data);

SseReader *sse_reader_new(sse_event_fn *on_event, void *data);
void sse_reader_free(SseReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SseReader, sse_reader_free)

/* Returns false once an event has grown past 1 MiB. An unfinished event is never handed over. */
bool sse_reader_feed(SseReader *reader, const char *bytes, size_t length);
