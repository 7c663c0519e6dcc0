#include "clients/imap.h"

#include <curl/curl.h>
#include <string.h>

#include "base/text.h"

#define COMMAND_TIMEOUT_S 10L
#define BYTES_PER_SECOND 250000L
#define MOST_REPLY_BYTES ((size_t)1 << 20)
#define LONGEST_REFUSAL 300

struct imap {
    CURL *easy;
    char *server_url; /* ends in a slash */
    char *folder;
    gint64 validity;

    /* Of the command under way. */
    GString *reply;
    size_t room;
    char *refusal;
    char failure[CURL_ERROR_SIZE];
};

static size_t receive(char *bytes, size_t size, size_t count, void *data)
{
    Imap *imap = data;

    g_string_append_len(imap->reply, bytes, size * count);
    return imap->reply->len > imap->room ? 0 : size * count;
}

static size_t note_refusal(char *bytes, size_t size, size_t count, void *data)
{
    Imap *imap = data;
    g_autofree char *line = g_utf8_make_valid(bytes, MIN(size * count, LONGEST_REFUSAL));
    char *refusal = *line == '*' ? NULL : text_find(line, "^\\w+ (?:NO|BAD) ([^\\r\\n]*)");

    if (refusal) {
        g_free(imap->refusal);
        imap->refusal = refusal;
    }
    return size * count;
}

/* Takes `path`. With no `command`, the path itself says what to fetch. */
static bool perform(Imap *imap, char *path, const char *command, size_t room, GError **error)
{
    g_autofree char *owned = path, *url = g_strconcat(imap->server_url, owned, NULL);

    g_string_truncate(imap->reply, 0);
    g_clear_pointer(&imap->refusal, g_free);
    imap->room = room;
    curl_easy_setopt(imap->easy, CURLOPT_URL, url);
    curl_easy_setopt(imap->easy, CURLOPT_CUSTOMREQUEST, command);

    CURLcode code = curl_easy_perform(imap->easy);
    if (code == CURLE_OK)
        return true;
    if (imap->reply->len > room)
        return fail(error, ERROR_TOO_LARGE, "The server sent over %zu MiB.", room >> 20);

    g_autofree char *cause = mail_server_explain(code, imap->failure, imap->refusal);
    return fail(error, code == CURLE_LOGIN_DENIED ? ERROR_UNAUTHENTICATED : ERROR_UNAVAILABLE, "%s",
                cause);
}

/* With the validity in it, a command fails rather than act on a folder that was renumbered. */
static char *folder_path(const Imap *imap)
{
    g_autofree char *escaped = g_uri_escape_string(imap->folder, "/", false);

    return g_strdup_printf("%s;UIDVALIDITY=%" G_GINT64_FORMAT, escaped, imap->validity);
}

/* The number that follows a word of the protocol, or 0. */
static gint64 number_after(const char *line, const char *word)
{
    const char *found = strcasestr(line, word);

    return found ? g_ascii_strtoll(found + strlen(word), NULL, 10) : 0;
}

static char *folder_of(GUri *uri)
{
    const char *path = g_uri_get_path(uri);
    char *folder = g_uri_unescape_string(*path ? path + 1 : "", "\r\n");

    if (folder && *folder)
        return folder;
    g_free(folder);
    return g_strdup("INBOX");
}

static GUri *parse(const char *url, GError **error)
{
    GUri *uri = g_uri_parse(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_HAS_PASSWORD, NULL);

    if (uri && g_uri_get_host(uri))
        return uri;
    g_clear_pointer(&uri, g_uri_unref);
    return fail(error, ERROR_INVALID,
                "The server’s address cannot be read. Percent-encode @, : and / in the login.");
}

char *imap_folder_key(const struct mail_server *server)
{
    g_autoptr(GUri) uri = parse(server->url, NULL);
    g_autofree char *folder = uri ? folder_of(uri) : NULL;
    g_autofree char *user = uri ? g_uri_unescape_string(g_uri_get_user(uri), NULL) : NULL;

    return uri ? g_strjoin(" ", server->login ?: user ?: "", g_uri_get_host(uri), folder, NULL)
               : g_strdup("");
}

static bool read_counters(Imap *imap, struct imap_counters *counters, GError **error)
{
    g_autoptr(GString) name = g_string_new(imap->folder);

    g_string_replace(name, "\\", "\\\\", 0);
    g_string_replace(name, "\"", "\\\"", 0);
    g_string_replace(name, "%", "%25", 0); /* libcurl decodes a command as it does a URL */

    g_autofree char *command = g_strdup_printf("STATUS \"%s\" (UIDVALIDITY UIDNEXT)", name->str);
    if (!perform(imap, g_strdup(""), command, MOST_REPLY_BYTES, error))
        return false;

    const char *list = strrchr(imap->reply->str, '(') ?: "";
    counters->validity = imap->validity = number_after(list, "UIDVALIDITY ");
    counters->next_uid = number_after(list, "UIDNEXT ");
    return counters->next_uid > 0 ||
           fail(error, ERROR_UNAVAILABLE,
                "The server does not say how it numbers the folder’s mail.");
}

Imap *imap_open(const struct mail_server *server, struct imap_counters *counters, GError **error)
{
    g_autoptr(GUri) uri = parse(server->url, error);
    if (!uri)
        return NULL;

    g_autoptr(Imap) imap = g_new0(Imap, 1);
    imap->easy = curl_easy_init();
    imap->reply = g_string_new(NULL);
    imap->folder = folder_of(uri);
    imap->server_url =
        g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), g_uri_get_userinfo(uri),
                   g_uri_get_host(uri), g_uri_get_port(uri), "/", NULL, NULL);

    mail_server_prepare(server, imap->easy);
    curl_easy_setopt(imap->easy, CURLOPT_PROTOCOLS_STR, "imap,imaps");
    curl_easy_setopt(imap->easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(imap->easy, CURLOPT_TIMEOUT, COMMAND_TIMEOUT_S);
    curl_easy_setopt(imap->easy, CURLOPT_SERVER_RESPONSE_TIMEOUT, COMMAND_TIMEOUT_S);
    curl_easy_setopt(imap->easy, CURLOPT_ERRORBUFFER, imap->failure);
    curl_easy_setopt(imap->easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(imap->easy, CURLOPT_WRITEDATA, imap);
    curl_easy_setopt(imap->easy, CURLOPT_HEADERFUNCTION, note_refusal);
    curl_easy_setopt(imap->easy, CURLOPT_HEADERDATA, imap);
    return read_counters(imap, counters, error) ? g_steal_pointer(&imap) : NULL;
}

void imap_close(Imap *imap)
{
    curl_easy_cleanup(imap->easy);
    g_string_free(imap->reply, true);
    g_free(imap->refusal);
    g_free(imap->folder);
    g_free(imap->server_url);
    g_free(imap);
}

static int by_uid(const void *a, const void *b)
{
    gint64 first = ((const struct imap_entry *)a)->uid,
           second = ((const struct imap_entry *)b)->uid;

    return (first > second) - (first < second);
}

GArray *imap_read_list(const char *bytes, gint64 first, gint64 last)
{
    g_autofree char *reply = g_utf8_make_valid(bytes, -1);
    g_auto(GStrv) lines = g_strsplit(reply, "\n", -1);
    GArray *entries = g_array_new(false, false, sizeof(struct imap_entry));

    for (char **line = lines; *line; line++) {
        /* The server may slip in news of other mail, which has no date. */
        g_autofree char *date = text_find(*line, "INTERNALDATE \"([^\"]*)\"");
        struct imap_entry entry = {
            .uid = number_after(*line, "UID "),
            .size = number_after(*line, "RFC822.SIZE "),
            .arrived_at = date ? curl_getdate(date, NULL) : 0,
            .is_read = strcasestr(*line, "\\Seen") != NULL,
        };
        if (date && entry.uid >= first && entry.uid <= last)
            g_array_append_val(entries, entry);
    }
    g_array_sort(entries, by_uid);
    return entries;
}

GArray *imap_list(Imap *imap, gint64 first, gint64 last, GError **error)
{
    g_autofree char *command = g_strdup_printf("UID FETCH %" G_GINT64_FORMAT ":%" G_GINT64_FORMAT
                                               " (UID RFC822.SIZE INTERNALDATE FLAGS)",
                                               first, last);
    if (!perform(imap, folder_path(imap), command, MOST_REPLY_BYTES, error))
        return NULL;
    return imap_read_list(imap->reply->str, first, last);
}

GBytes *imap_fetch(Imap *imap, const struct imap_entry *entry, bool only_headers, size_t max_bytes,
                   GError **error)
{
    g_autofree char *folder = folder_path(imap);
    char *path = g_strdup_printf("%s/;UID=%" G_GINT64_FORMAT "%s", folder, entry->uid,
                                 only_headers ? "/;SECTION=HEADER" : "");
    long seconds = MIN((size_t)entry->size, max_bytes) / BYTES_PER_SECOND;

    curl_easy_setopt(imap->easy, CURLOPT_TIMEOUT, COMMAND_TIMEOUT_S + seconds);
    GBytes *mail = perform(imap, path, NULL, max_bytes, error)
                       ? g_bytes_new(imap->reply->str, imap->reply->len)
                       : NULL;
    curl_easy_setopt(imap->easy, CURLOPT_TIMEOUT, COMMAND_TIMEOUT_S);

    /* libcurl cannot fetch a mail without marking it as read. */
    g_autofree char *unread =
        g_strdup_printf("UID STORE %" G_GINT64_FORMAT " -FLAGS.SILENT (\\Seen)", entry->uid);
    if (!entry->is_read)
        perform(imap, folder_path(imap), unread, MOST_REPLY_BYTES, NULL);
    return mail;
}
