#include "search/index.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The next part of the file. Each starts at a multiple of eight bytes. */
static const void *take(const struct index_head *head, size_t *used, size_t count, size_t size)
{
    const void *part = (const void *)((guintptr)head + *used); /* NOLINT: may be past the end */

    *used += (count * size + 7) & ~(size_t)7;
    return part;
}

size_t index_lay_out(Index *index, const struct index_head *head)
{
    size_t used = 0;

    index->head = take(head, &used, 1, sizeof *head);
    index->units = take(head, &used, head->unit_count, sizeof *index->units);
    index->sources = take(head, &used, head->source_count, sizeof *index->sources);
    index->terms = take(head, &used, head->term_count + 1, sizeof *index->terms);
    index->postings = take(head, &used, head->posting_count, sizeof *index->postings);
    index->features = take(head, &used, head->feature_count, sizeof *index->features);
    index->centre = take(head, &used, head->stamp.width, sizeof *index->centre);
    index->scales = take(head, &used, head->unit_count, sizeof *index->scales);
    index->texts = take(head, &used, head->text_size, 1);
    index->vectors = take(head, &used, head->unit_count, head->stamp.width);
    return used;
}

Index *index_map(int file)
{
    struct index_head head;
    Index index = {.file = file};
    void *mapped = MAP_FAILED;

    if (pread(file, &head, sizeof head, 0) == sizeof head && head.format == INDEX_FORMAT &&
        head.size == (guint64)lseek(file, 0, SEEK_END) && head.size == index_lay_out(&index, &head))
        mapped = mmap(NULL, head.size, PROT_READ, MAP_SHARED, file, 0);
    if (mapped != MAP_FAILED) {
        index_lay_out(&index, mapped);
        return g_memdup2(&index, sizeof index);
    }
    if (file >= 0)
        close(file);
    return NULL;
}

void index_free(Index *index)
{
    if (!index)
        return;
    munmap((void *)index->head, index->head->size);
    close(index->file);
    g_free(index);
}

bool index_is_at(const Index *index, const char *path)
{
    struct stat mapped, named;

    return index && fstat(index->file, &mapped) == 0 && stat(path, &named) == 0 &&
           mapped.st_ino == named.st_ino && mapped.st_dev == named.st_dev;
}

bool index_is_replaced(const Index *index)
{
    struct stat mapped;

    return fstat(index->file, &mapped) != 0 || mapped.st_nlink == 0;
}

char *index_unit_text(const char *heading, const char *text)
{
    const char *joint = !*heading ? "" : g_str_has_suffix(heading, "?") ? " " : ": ";

    return g_strconcat(heading, joint, text, NULL);
}

char *index_read_unit(const Index *index, guint32 unit)
{
    return index_unit_text(index_text(index, index->units[unit].heading),
                           index_text(index, index->units[unit].text));
}

struct vector index_vector(const Index *index, guint32 unit)
{
    guint32 width = index->head->stamp.width;

    return (struct vector){index->vectors + (size_t)unit * width, width, index->scales[unit]};
}

static int by_hash(const void *hash, const void *term)
{
    guint32 a = *(const guint32 *)hash, b = ((const struct index_term *)term)->hash;

    return (a > b) - (a < b);
}

struct postings index_postings(const Index *index, guint32 term)
{
    const struct index_term *found =
        bsearch(&term, index->terms, index->head->term_count, sizeof *found, by_hash);

    if (!found)
        return (struct postings){0};
    return (struct postings){index->postings + found->first_posting,
                             found[1].first_posting - found->first_posting, true};
}
