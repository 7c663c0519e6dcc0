/* The file is a 64-bit length, a JSON table of that length, and the numbers; all little-endian. */
#include "search/bert/tensors.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/json.h"

#define LONGEST_TABLE (1 << 20)

struct tensors {
    char *path;
    int file;
    off_t data_start, size;
    json_object *table;
    char *missing; /* the first tensor that was not found */
};
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tensors, tensors_free)

Tensors *tensors_open(const char *path, GError **error)
{
    g_autoptr(Tensors) self = g_new0(Tensors, 1);
    guint64 length = 0;

    self->path = g_strdup(path);
    if ((self->file = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        return fail(error, ERROR_NOT_FOUND, "Cannot read %s: %s.", path, g_strerror(errno));
    if (read(self->file, &length, sizeof length) == sizeof length && length < LONGEST_TABLE) {
        g_autofree char *table = g_malloc(length + 1);

        if (read(self->file, table, length) == (ssize_t)length)
            self->table = json_parse(table, (gssize)length, NULL);
    }
    if (!self->table)
        return fail(error, ERROR_UNREADABLE, "%s is not a safetensors file.", path);
    self->data_start = (off_t)(sizeof length + length);
    self->size = lseek(self->file, 0, SEEK_END);
    return g_steal_pointer(&self);
}

void tensors_free(Tensors *tensors)
{
    if (!tensors)
        return;
    if (tensors->file >= 0)
        close(tensors->file);
    json_object_put(tensors->table);
    g_free(tensors->missing);
    g_free(tensors->path);
    g_free(tensors);
}

off_t tensors_find(Tensors *tensors, const char *name, size_t count)
{
    g_autofree char *longer = g_strconcat("bert.", name, NULL);
    json_object *tensor = json_get(tensors->table, name) ?: json_get(tensors->table, longer);
    gint64 start = json_object_get_int64(json_at(json_get(tensor, "data_offsets"), 0));
    gint64 end = json_object_get_int64(json_at(json_get(tensor, "data_offsets"), 1));

    if (g_strcmp0(json_get_text(tensor, "dtype"), "F32") == 0 && start >= 0 && start < end &&
        end <= tensors->size - tensors->data_start &&
        (size_t)(end - start) == count * sizeof(float))
        return tensors->data_start + start;
    if (!tensors->missing)
        tensors->missing = g_strdup(name);
    return 0;
}

void tensors_read(const Tensors *tensors, off_t start, size_t count, float *out)
{
    size_t size = count * sizeof *out;

    if (start == 0 || pread(tensors->file, out, size, start) != (ssize_t)size)
        memset(out, 0, size);
}

bool tensors_check(Tensors *tensors, GError **error)
{
    if (tensors->missing)
        return fail(error, ERROR_UNREADABLE, "%s is cut short or is another model: it lacks %s.",
                    tensors->path, tensors->missing);
    return true;
}
