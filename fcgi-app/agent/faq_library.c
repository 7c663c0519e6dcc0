/* Keeps the FAQ's index in step with the database. */
#include "agent/faq_library.h"

#include "search/faq_index.h"

struct faq_library {
    gint64 version;
    FaqIndex *index;
};

FaqLibrary *faq_library_new(void)
{
    FaqLibrary *library = g_new0(FaqLibrary, 1);

    library->index = faq_index_new(NULL);
    return library;
}

void faq_library_free(FaqLibrary *library)
{
    if (!library)
        return;
    faq_index_free(library->index);
    g_free(library);
}

bool faq_library_refresh(Services *services, GError **error)
{
    FaqLibrary *library = services->faq;
    g_autofree char *known = g_strdup_printf("%" G_GINT64_FORMAT, library->version);
    g_autoptr(json_object) faq =
        db_call(services->db, "select common.faq($1, $2)", DB_ARGS(known, NULL), error);

    if (!faq)
        return false;
    if (json_get(faq, "entries")) {
        faq_index_free(library->index);
        library->index = faq_index_new(json_get(faq, "entries"));
        library->version = json_get_int(faq, "version");
    }
    return true;
}

bool faq_library_refresh_for(const Turn *turn, GError **error)
{
    gint64 version = json_get_int(json_get(turn->context, "shop"), "faq_version");

    return (version != 0 && version == turn->services->faq->version) ||
           faq_library_refresh(turn->services, error);
}

json_object *faq_library_search(Services *services, const char *query, size_t limit)
{
    return faq_index_search(services->faq->index, query, limit);
}

json_object *faq_library_match(const FaqLibrary *library, const char *query)
{
    return faq_index_search(library->index, query, 1);
}
