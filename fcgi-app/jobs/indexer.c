/*
 * An index is written under a draft's name and renamed into place, so workers serve the old one
 * meanwhile. Two indexers on one host, as during a reload, only repeat each other's work.
 */
#include "jobs/indexer.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/log.h"

#define NICENESS 10
#define POLL_US 150000
#define POLLS_AFTER_FAILURE 12
#define SERVER_TIMEOUT_MS 30000
#define SLICE_US (G_TIME_SPAN_SECOND / 2) /* of encoding, between two looks at the database */
#define ONCE_US (20 * G_TIME_SPAN_SECOND)

struct keeper {
    struct shelver shelver;
    const volatile sig_atomic_t *stop; /* may be NULL */
    GThread *thread;
    Index *index;
    gint64 read_at;
    bool is_settled; /* the index is complete, and the database knows that */
};

struct indexer {
    struct keeper keepers[SHELF_COUNT];
};

static bool goes_on(void *data)
{
    const struct keeper *self = data;

    return !self->stop || !*self->stop;
}

static void keeper_init(struct keeper *self, enum shelf shelf, const Settings *settings,
                        const Encoder *encoder)
{
    const struct http_request patience = {
        .timeout_ms = SERVER_TIMEOUT_MS, .on_wait = goes_on, .data = self};

    self->shelver = (struct shelver){shelf,
                                     db_new(settings->jobs_database_url, "shopdesk-indexer"),
                                     {settings, encoder, http_new(), patience}};
}

static void keeper_clear(struct keeper *self)
{
    index_free(self->index);
    db_free(self->shelver.db);
    http_free(self->shelver.meanings.http);
}

static void adopt(struct keeper *self, Index *index)
{
    index_free(self->index);
    self->index = index;
    self->is_settled = false;
}

static bool rebuild(struct keeper *self, json_object *state, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int file = g_mkdir_with_parents(folder, 0700) == 0 ? g_mkstemp(draft) : -1;
    gint64 started = g_get_monotonic_time();

    if (file < 0)
        return fail(error, ERROR_UNAVAILABLE,
                    "Cannot write in %s: %s. Mend that, or set INDEX_DIR.", folder,
                    g_strerror(errno));

    Index *index = shelf_build(&self->shelver, state, self->index, file, error);

    if (!index)
        return g_unlink(draft), false;
    adopt(self, index);
    self->read_at = started;
    /* A small edit is thus found by meaning from the first. A failure here is met again below. */
    shelf_encode(&self->shelver, index, g_get_monotonic_time() + SLICE_US, NULL);
    fdatasync(index->file);
    g_rename(draft, path);
    malloc_trim(0);
    return true;
}

/* An index made while the embeddings server was down has no room for vectors. */
static bool needs_room(const struct keeper *self, GError **error)
{
    const struct meanings *meanings = &self->shelver.meanings;
    g_autoptr(GBytes) sample = self->index->head->stamp.width == 0 && meanings_model(meanings)
                                   ? meanings_of_one(meanings, "shop", error)
                                   : NULL;

    return sample != NULL;
}

static bool keep_up(struct keeper *self, gint64 slice_us, GError **error)
{
    const struct shelver *shelver = &self->shelver;
    g_autoptr(json_object) shelves =
        db_call(shelver->db, "select common.search_shelves()", DB_NO_ARGS, error);
    if (!shelves)
        return false;

    json_object *state = json_get(shelves, shelf_names[shelver->shelf]);
    g_autofree char *path = shelf_path(shelver->meanings.settings, state);
    g_autoptr(GError) failure = NULL;

    if (!index_is_at(self->index, path))
        adopt(self, index_map(open(path, O_RDWR | O_CLOEXEC)));
    if ((!shelf_is_current(self->index, state, &shelver->meanings) || needs_room(self, &failure)) &&
        !rebuild(self, state, path, error))
        return false;
    if (!self->is_settled) {
        if (!shelf_report(shelver, self->index, self->read_at, error))
            return false;
        self->is_settled = shelf_count_unencoded(self->index) == 0;
        if (!self->is_settled)
            shelf_encode(shelver, self->index, g_get_monotonic_time() + slice_us, &failure);
    }
    if (!failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}

static void *keep_up_until_stopped(void *data)
{
    struct keeper *self = data;
    bool was_well = true;

    /* Encoding a catalogue takes minutes, and chats come first. Linux applies this to one thread.
     */
    setpriority(PRIO_PROCESS, 0, MAX(getpriority(PRIO_PROCESS, 0), NICENESS));
    while (goes_on(self)) {
        g_autoptr(GError) error = NULL;

        /* An outage is logged once. */
        if (!keep_up(self, SLICE_US, &error) && was_well && goes_on(self))
            log_error("search index: %s", error->message);
        was_well = !error;
        for (int naps = error ? POLLS_AFTER_FAILURE : self->is_settled; naps > 0 && goes_on(self);
             naps--)
            g_usleep(POLL_US);
    }
    return NULL;
}

Indexer *indexer_start(const Settings *settings, const Encoder *encoder,
                       const volatile sig_atomic_t *stop)
{
    Indexer *self = g_new0(Indexer, 1);

    for (enum shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
        struct keeper *keeper = &self->keepers[shelf];

        keeper_init(keeper, shelf, settings, encoder);
        keeper->stop = stop;
        keeper->thread = g_thread_new("indexer", keep_up_until_stopped, keeper);
    }
    return self;
}

void indexer_free(Indexer *indexer)
{
    for (enum shelf shelf = 0; shelf < SHELF_COUNT; shelf++) {
        g_thread_join(indexer->keepers[shelf].thread);
        keeper_clear(&indexer->keepers[shelf]);
    }
    g_free(indexer);
}

bool indexer_run_once(const Settings *settings, const Encoder *encoder, GError **error)
{
    bool is_well = true;

    for (enum shelf shelf = 0; shelf < SHELF_COUNT && is_well; shelf++) {
        struct keeper keeper = {0};

        keeper_init(&keeper, shelf, settings, encoder);
        is_well = keep_up(&keeper, ONCE_US, error) &&
                  shelf_report(&keeper.shelver, keeper.index, keeper.read_at, error);
        keeper_clear(&keeper);
    }
    return is_well;
}
