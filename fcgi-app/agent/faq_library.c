/* Keeps the FAQ's index in step with the database. */
#include "agent/faq_library.h"

#include <malloc.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "base/log.h"
#include "clients/embeddings.h"
#include "search/faq_index.h"

#define EMBEDDING_TIMEOUT_MS 3000
#define FIRST_PAUSE (2 * G_TIME_SPAN_SECOND)
#define LONGEST_PAUSE G_TIME_SPAN_MINUTE

/* Forked workers share this, so that one customer waits on a dead embeddings server, not each. */
struct outage {
    _Atomic gint64 until;
    _Atomic gint64 pause; /* grows with each failure in a row, so a hiccup costs little */
};

struct shared {
    struct outage outage;
    _Atomic gint64 version; /* the one that any process loaded last */
};

struct faq_library {
    gint64 version;
    FaqIndex *index;
    struct shared *shared;
};

FaqLibrary *faq_library_new(void)
{
    FaqLibrary *library = g_new0(FaqLibrary, 1);

    library->index = faq_index_new(NULL);
    library->shared = mmap(NULL, sizeof(struct shared), PROT_READ | PROT_WRITE,
                           MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (library->shared == MAP_FAILED)
        g_error("Out of memory.");
    return library;
}

void faq_library_free(FaqLibrary *library)
{
    if (!library)
        return;
    faq_index_free(library->index);
    munmap(library->shared, sizeof(struct shared));
    g_free(library);
}

bool faq_library_refresh(Services *services, GError **error)
{
    FaqLibrary *library = services->faq;
    const char *known = DB_INT(library->version);
    g_autoptr(json_object) faq =
        db_call(services->db, "select common.faq($1, $2)",
                DB_ARGS(known, embeddings_model(services->settings)), error);

    if (!faq)
        return false;
    if (json_get(faq, "entries")) {
        faq_index_free(library->index);
        library->index = faq_index_new(json_get(faq, "entries"));
        library->shared->version = library->version = json_get_int(faq, "version");
        /* Training takes several times the memory that its result keeps. */
        g_clear_pointer(&faq, json_object_put);
        malloc_trim(0);
    }
    return true;
}

bool faq_library_was_overtaken(FaqLibrary *library)
{
    return atomic_exchange(&library->shared->version, library->version) != library->version;
}

bool faq_library_refresh_for(const Turn *turn, GError **error)
{
    gint64 version = json_get_int(json_get(turn->context, "shop"), "faq_version");

    return (version != 0 && version == turn->services->faq->version) ||
           faq_library_refresh(turn->services, error);
}

/* A list of the one embedding; NULL where search must do without. */
static GPtrArray *embed_query(Services *services, const char *query)
{
    struct outage *outage = &services->faq->shared->outage;

    if (!faq_index_has_embeddings(services->faq->index) || g_get_monotonic_time() < outage->until)
        return NULL;

    g_autoptr(json_object) texts = json_object_new_array();
    g_autoptr(GError) error = NULL;

    json_object_array_add(texts, json_object_new_string(query));

    GPtrArray *vectors =
        embeddings_fetch(services->http, services->settings, texts,
                         (struct http_request){.timeout_ms = EMBEDDING_TIMEOUT_MS}, &error);

    outage->pause = vectors ? 0 : CLAMP(4 * outage->pause, FIRST_PAUSE, LONGEST_PAUSE);
    if (!vectors) {
        outage->until = g_get_monotonic_time() + outage->pause;
        log_error("Searching without embeddings for a while: %s", error->message);
    }
    return vectors;
}

json_object *faq_library_search(Services *services, const char *query, size_t limit)
{
    g_autoptr(GPtrArray) vectors = embed_query(services, query);

    return faq_index_search(services->faq->index, query, vectors ? vectors->pdata[0] : NULL, limit);
}

json_object *faq_library_match(const FaqLibrary *library, const char *query)
{
    return faq_index_search(library->index, query, NULL, 1);
}
