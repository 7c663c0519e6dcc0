#include "jobs/model_files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "clients/http.h"
#include "search/encoder.h"

#define SILENCE_MS 30000
#define PROGRESS_STEPS 10

struct download {
    const struct model_file *file;
    FILE *out;
    GChecksum *sum;
    size_t received;
};

static bool take(const char *bytes, size_t length, void *data)
{
    struct download *self = data;
    size_t step = self->received * PROGRESS_STEPS / self->file->size;

    if ((self->received += length) > self->file->size)
        return false;
    while (++step <= self->received * PROGRESS_STEPS / self->file->size)
        fprintf(stderr, " %zu%%", step * 100 / PROGRESS_STEPS);
    g_checksum_update(self->sum, (const guchar *)bytes, (gssize)length);
    return fwrite(bytes, 1, length, self->out) == length;
}

static bool receive(const char *url, const struct model_file *file, FILE *out, GError **error)
{
    g_autoptr(Http) http = http_new();
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *size = g_format_size(file->size);
    struct download download = {file, out, sum};
    const struct http_request request = {.url = url,
                                         .follow_redirects = true,
                                         .silence_ms = SILENCE_MS,
                                         .on_data = take,
                                         .data = &download};

    fprintf(stderr, "Downloading %s/%s (%s):", file->model, file->name, size);

    g_autoptr(HttpResponse) response = http_send(http, &request, error);

    fputc('\n', stderr);
    if (!response)
        return false;
    if (response->status != 200)
        return fail(error, ERROR_UNAVAILABLE, "The server answered with status %d.",
                    response->status);
    if (fflush(out) != 0 || ferror(out))
        return fail(error, ERROR_UNAVAILABLE, "%s.", g_strerror(errno));
    if (!g_str_equal(g_checksum_get_string(sum), file->sha256))
        return fail(error, ERROR_UNREADABLE, "Its checksum is not the expected one.");
    return true;
}

static bool fetch(const Settings *settings, const struct model_file *file, const char *path,
                  GError **error)
{
    g_autofree char *url = g_strdup_printf("%s/%s/%s/resolve/main/%s", settings->hf_endpoint,
                                           file->publisher, file->model, file->name);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_strconcat(path, ".part", NULL);
    FILE *out = g_mkdir_with_parents(folder, 0755) == 0 ? fopen(draft, "we") : NULL;

    if (!out)
        return fail(error, ERROR_INVALID, "Cannot write in %s: %s.", folder, g_strerror(errno));

    bool is_whole = receive(url, file, out, error);

    fclose(out);
    if (is_whole && g_rename(draft, path) == 0)
        return true;
    if (is_whole)
        g_set_error(error, SHOPDESK_ERROR, ERROR_INVALID, "%s.", g_strerror(errno));
    g_unlink(draft);
    g_prefix_error(error, "Cannot download %s. ", url);
    return false;
}

bool model_files_fetch(const Settings *settings, GError **error)
{
    g_autofree char *folder = settings_cache(settings->models_dir, "models");
    bool has_all = true;

    /* Shops that start together share the folder: one downloads, and the others wait. */
    g_mkdir_with_parents(folder, 0755);
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

    flock(lock, LOCK_EX);
    for (const struct model_file *file = model_files; file->name && has_all; file++) {
        g_autofree char *path = g_build_filename(folder, file->model, file->name, NULL);
        GStatBuf found;

        has_all = (g_stat(path, &found) == 0 && (size_t)found.st_size == file->size) ||
                  fetch(settings, file, path, error);
    }
    if (lock >= 0)
        close(lock);
    return has_all;
}
