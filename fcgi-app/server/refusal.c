#include "server/refusal.h"

#include "server/response.h"

static const char *name_in_table(GHashTable *values, const char *value)
{
    GHashTableIter iter;
    void *name, *each;

    for (g_hash_table_iter_init(&iter, values); g_hash_table_iter_next(&iter, &name, &each);) {
        if (g_str_equal(each, value))
            return name;
    }
    return NULL;
}

/* The query parameter or member of the body that has this value. */
static const char *name_of_value(const struct request *req, const char *value)
{
    if (json_object_is_type(req->json, json_type_object)) {
        json_object_object_foreach (req->json, name, member) {
            if (g_strcmp0(json_object_get_string(member), value) == 0)
                return name;
        }
    }
    return name_in_table(req->query_values, value);
}

/* The request's own values reach SQL as they are, so they are the likely cause of a data error. */
static GError *blame_request(const struct request *req, const struct error_detail *detail)
{
    const char *name = NULL;

    switch (detail->cause) {
    case CAUSE_DUPLICATE:
        return g_error_new(SHOPDESK_ERROR, ERROR_CONFLICT, "That exists already.");
    case CAUSE_BAD_COLUMN: {
        g_autofree char *words = g_strdelimit(g_strdup(detail->subject), "_", ' ');
        return g_error_new(SHOPDESK_ERROR, ERROR_INVALID,
                           "The %s is missing, or outside what is allowed.", words);
    }
    case CAUSE_BAD_ARGUMENT:
        if (name_in_table(req->path_values, detail->subject))
            return g_error_new(SHOPDESK_ERROR, ERROR_NOT_FOUND, "There is nothing with that id.");
        if ((name = name_of_value(req, detail->subject)))
            return g_error_new(SHOPDESK_ERROR, ERROR_INVALID,
                               "'%s' is out of range or in the wrong form.", name);
        G_GNUC_FALLTHROUGH;
    case CAUSE_BAD_DATA:
        return g_error_new(SHOPDESK_ERROR, ERROR_INVALID,
                           "A value is out of range or in the wrong form.");
    default:
        return NULL;
    }
}

void refusal_send(struct request *req, const GError *error)
{
    g_autoptr(GError) blamed = blame_request(req, error_detail(error));
    const GError *shown = blamed ?: error;
    int status = shown->domain == SHOPDESK_ERROR ? shown->code : ERROR_INTERNAL;
    g_autoptr(json_object) body = json_texts("error", error_public_message(shown), NULL);

    if (status == ERROR_UNAVAILABLE || status == ERROR_TOO_MANY)
        response_header(req, "Retry-After", status == ERROR_TOO_MANY ? "60" : "2");
    response_json(req, status, body);
}
