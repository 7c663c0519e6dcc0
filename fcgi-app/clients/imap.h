/* Reading one folder of a mailbox. Nothing is deleted, and unread mail is left unread. */
#pragma once

#include "clients/mail_server.h"

typedef struct imap Imap;

/* UIDs mean something only together with the validity. */
struct imap_counters {
    gint64 validity, next_uid;
};

struct imap_entry {
    gint64 uid, size;
    gint64 arrived_at; /* seconds since the epoch */
    bool is_read;
};

/* Logs in and asks for the counters. The URL's path names the folder: INBOX if it has none. */
Imap *imap_open(const struct mail_server *server, struct imap_counters *counters, GError **error);
void imap_close(Imap *imap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Imap, imap_close)

/* Names the folder without the password: the same for the same folder, however it is reached. */
char *imap_folder_key(const struct mail_server *server);

/* The struct imap_entry of each mail from one UID to another, in order. Ask for a few hundred. */
GArray *imap_list(Imap *imap, gint64 first, gint64 last, GError **error);

/* The same, from the server's reply. */
GArray *imap_read_list(const char *bytes, gint64 first, gint64 last);

/* A mail, or only its headers. One past `max_bytes` is ERROR_TOO_LARGE. */
GBytes *imap_fetch(Imap *imap, const struct imap_entry *entry, bool only_headers, size_t max_bytes,
                   GError **error);
