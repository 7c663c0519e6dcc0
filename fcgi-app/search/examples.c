#include "search/examples.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/mman.h>

#include "search/index_writer.h"
#include "search/terms.h"

static Index *build(const struct example *examples, size_t count, size_t labels,
                    const Encoder *encoder, int file, GError **error)
{
    g_autoptr(IndexWriter) writer = index_writer_new();
    struct index_stamp stamp = {.width = encoder ? ENCODER_WIDTH : 0};

    for (size_t label = 0, i = 0; label < labels; label++) {
        index_writer_begin_source(writer, SOURCE_FAQ, NULL, NULL, NULL);
        for (; i < count && examples[i].label == label; i++)
            index_writer_add(writer, examples[i].is_answer ? UNIT_SENTENCE : UNIT_PHRASING,
                             examples[i].text);
    }

    g_autoptr(Index) index = index_writer_finish(writer, stamp, NULL, file, error);

    for (guint32 unit = 0; index && encoder && unit < index->head->unit_count; unit++) {
        g_autoptr(GBytes) packed = encoder_embed(encoder, examples[unit].text);

        if (!index_set_vector(index, unit, vector_of(packed), error))
            return NULL;
    }
    return index && index_find_centre(index, error) ? g_steal_pointer(&index) : NULL;
}

static char *file_name(const struct example *examples, size_t count, size_t labels)
{
    guint32 hash = labels;

    for (size_t i = 0; i < count; i++)
        hash = term_of_bytes(hash + examples[i].label, examples[i].text, strlen(examples[i].text));
    return g_strdup_printf("examples-%08x.index", hash);
}

static Index *find_or_keep(const struct example *examples, size_t count, size_t labels,
                           const Encoder *encoder, const char *const *folders)
{
    g_autofree char *name = file_name(examples, count, labels);
    Index *index = NULL;

    for (const char *const *folder = folders; *folder && !index; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);

        index = index_map(open(path, O_RDONLY | O_CLOEXEC));
    }
    for (const char *const *folder = folders; *folder && !index; folder++) {
        g_autofree char *path = g_build_filename(*folder, name, NULL);
        g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);

        g_mkdir_with_parents(*folder, 0700);

        int file = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0644);

        if (file >= 0 && (index = build(examples, count, labels, encoder, file, NULL)))
            g_rename(draft, path);
        else
            g_unlink(draft);
    }
    return index;
}

Index *examples_index(const struct example *examples, size_t count, size_t labels,
                      const Encoder *encoder, const char *const *folders, GError **error)
{
    Index *index = encoder ? find_or_keep(examples, count, labels, encoder, folders) : NULL;

    return index
               ?: build(examples, count, labels, encoder, memfd_create("examples", MFD_CLOEXEC),
                        error);
}
