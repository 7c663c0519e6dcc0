/* What forms and mail both need of GMime. */
#pragma once

#include <gmime/gmime.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeMessage, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeObject, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeParser, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GMimeStream, g_object_unref)

/* A parser over a copy of `head` followed by `body`. Starts GMime if need be. */
GMimeParser *mime_parser_new(const char *head, GBytes *body);

/* A part's bytes, with its transfer encoding undone. */
GBytes *mime_content(GMimePart *part);

/* A message as it would be sent, with CRLF line ends. */
GBytes *mime_write(GMimeMessage *message);

/* Bytes in base64 on one line, as SQL's decode() takes them. */
char *mime_base64(GBytes *bytes);
