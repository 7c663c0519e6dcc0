#include "agent/search/library.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/log.h"
#include "base/share.h"
#include "search/index_writer.h"
#include "search/themes.h"

#define SERVER_TIMEOUT_MS 3000
#define FIRST_PAUSE (2 * G_TIME_SPAN_SECOND)
#define LONGEST_PAUSE G_TIME_SPAN_MINUTE

/* An index of up to so many units is remade in a moment, which is worth waiting for. */
#define SMALL_INDEX 3000
#define SMALL_WAIT_US G_TIME_SPAN_SECOND
#define FIRST_WAIT_US (5 * G_TIME_SPAN_SECOND)
#define WAIT_STEP_US 10000
#define PRIVATE_ENCODING_US (30 * G_TIME_SPAN_SECOND)

/* Forked workers share this, so that one customer waits on a dead server or indexer, not each. */
struct outage {
    _Atomic gint64 until;
    _Atomic gint64 pause; /* grows with each failure in a row, so a hiccup costs little */
    _Atomic gint64 impatient_until;
};

/* Another model's vectors cannot be compared with the built-in encoder's. */
static bool learn_themes(const Services *services, Index **themes, GError **error)
{
    if (!services->encoder || services->settings->embeddings_url)
        return true;

    g_autofree char *file = share_read("data/themes.txt", error);
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(struct example));
    size_t count = file ? themes_read(file, examples) : 0;

    return file && (*themes = services_examples(services, (void *)examples->data, examples->len,
                                                count, error));
}

Library *library_new(const Services *services, GError **error)
{
    static const char *const groups[] = {[TOPIC_PRODUCTS] = "products", [TOPIC_SHOP] = "shop"};
    Library library = {.topics =
                           services_learn_list(services, "topics", groups, TOPIC_COUNT, error)};

    if (!library.topics || !learn_themes(services, &library.themes, error)) {
        labeller_free(library.topics);
        return NULL;
    }
    library.outage = mmap(NULL, sizeof *library.outage, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (library.outage == MAP_FAILED)
        g_error("Out of memory.");
    return g_memdup2(&library, sizeof library);
}

void library_free(Library *library)
{
    if (!library)
        return;
    for (enum shelf shelf = 0; shelf < SHELF_COUNT; shelf++)
        index_free(library->indexes[shelf]);
    json_object_put(library->shelves);
    labeller_free(library->topics);
    index_free(library->themes);
    munmap(library->outage, sizeof *library->outage);
    g_free(library);
}

static struct meanings meanings_for(const Services *services)
{
    return (struct meanings){
        services->settings, services->encoder, services->http, {.timeout_ms = SERVER_TIMEOUT_MS}};
}

static void replace(Index **index, Index *newer)
{
    if (newer) {
        index_free(*index);
        *index = newer;
    }
}

/* Returns whether the file at the path is another than the one that was mapped. */
static bool remap(Index **index, const char *path)
{
    Index *newer = index_is_at(*index, path) ? NULL : index_map(open(path, O_RDONLY | O_CLOEXEC));

    replace(index, newer);
    return newer != NULL;
}

static bool await_indexer(Library *self, Index **index, const char *path, GError **error)
{
    gint64 now = g_get_monotonic_time(), until = now + (*index ? SMALL_WAIT_US : FIRST_WAIT_US);

    if (*index && ((*index)->head->unit_count > SMALL_INDEX || now < self->outage->impatient_until))
        return true;
    for (; g_get_monotonic_time() < until; g_usleep(WAIT_STEP_US))
        if (remap(index, path))
            return true;
    self->outage->impatient_until = until + FIRST_WAIT_US;
    if (!*index)
        replace(index, index_new_empty(error));
    return *index != NULL;
}

static bool build_privately(Services *services, enum shelf shelf, json_object *state,
                            GError **error)
{
    Index **index = &services->library->indexes[shelf];
    g_autoptr(Db) db = db_new(services->settings->jobs_database_url, "shopdesk-jobs");
    const struct shelver shelver = {shelf, db, meanings_for(services)};
    Index *built = shelf_build(&shelver, state, *index, memfd_create("index", MFD_CLOEXEC), error);
    g_autoptr(GError) failure = NULL;

    if (built &&
        !shelf_encode(&shelver, built, g_get_monotonic_time() + PRIVATE_ENCODING_US, &failure))
        log_error("Searching partly by words alone: %s", failure->message);
    replace(index, built);
    return built != NULL;
}

/* Maps the shelf's file, and tells whether that has the version that was last heard of. */
static bool map_shelf(Services *services, enum shelf shelf)
{
    Index **index = &services->library->indexes[shelf];
    json_object *state = json_get(services->library->shelves, shelf_names[shelf]);
    const struct meanings meanings = meanings_for(services);

    if (shelf_is_current(*index, state, &meanings) &&
        !(services->library->is_kept && index_is_replaced(*index)))
        return true;

    g_autofree char *path = shelf_path(services->settings, state);

    remap(index, path);
    return shelf_is_current(*index, state, &meanings);
}

static bool refresh_shelf(Services *services, enum shelf shelf, GError **error)
{
    Library *self = services->library;
    json_object *state = json_get(self->shelves, shelf_names[shelf]);
    g_autofree char *path = shelf_path(services->settings, state);

    return map_shelf(services, shelf) ||
           (self->is_kept ? await_indexer(self, &self->indexes[shelf], path, error)
                          : build_privately(services, shelf, state, error));
}

static bool has_version(Services *services, json_object *version)
{
    json_object *shelves = services->library->shelves;
    gint64 mapped = 0;

    for (enum shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
        if (!shelves || !map_shelf(services, shelf))
            return false;
        mapped ^= json_get_int(json_get(shelves, shelf_names[shelf]), "version");
    }
    return mapped == json_object_get_int64(version);
}

bool library_refresh(Services *services, json_object *version, GError **error)
{
    Library *self = services->library;

    if (version && has_version(services, version))
        return true;
    json_object_put(self->shelves);
    self->shelves = db_call(services->db, "select common.search_shelves()", DB_NO_ARGS, error);
    for (enum shelf shelf = 0; self->shelves && shelf < SHELF_COUNT; shelf++)
        if (!refresh_shelf(services, shelf, error))
            return false;
    return self->shelves != NULL;
}

Query *library_query(Services *services, const char *text)
{
    struct outage *outage = services->library->outage;
    const struct meanings meanings = meanings_for(services);
    Query *query =
        query_new(text, (const Index *const *)services->library->indexes, services->encoder);
    g_autoptr(GError) error = NULL;

    if (!meanings_model(&meanings) || g_get_monotonic_time() < outage->until)
        return query;
    query_set_meaning(query, meanings_of_one(&meanings, query->text, &error));
    outage->pause = error ? CLAMP(4 * outage->pause, FIRST_PAUSE, LONGEST_PAUSE) : 0;
    if (error) {
        outage->until = g_get_monotonic_time() + outage->pause;
        log_error("Searching without embeddings for a while: %s", error->message);
    }
    return query;
}
