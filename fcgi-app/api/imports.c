/* Files in and out of the console, and the upsert API, whose body is read as a file is. */
#include "server/download.h"
#include "server/route.h"
#include "server/sse.h"
#include "shop/load.h"
#include "shop/shelf.h"
#include "shop/spool.h"

#define INDEX_PATIENCE_S 25

#define PROGRESS_EVERY_US (200 * G_TIME_SPAN_MILLISECOND)

/* A sender that left half-way must not have half of their file loaded. */
static Spool *spool_body(struct request *req, GError **error)
{
    g_autoptr(Spool) spool = spool_new(error);
    guint64 missing = g_ascii_strtoull(request_variable(req, "CONTENT_LENGTH") ?: "0", NULL, 10);
    char piece[32 * KIB];

    for (size_t length; spool && (length = request_read(req, piece, sizeof piece));) {
        if (!spool_write(spool, piece, length, error))
            return NULL;
        missing -= MIN(length, missing);
    }
    if (spool && missing)
        return fail(error, ERROR_INVALID, "The upload was cut off.");
    return g_steal_pointer(&spool);
}

static json_object *query_pairs(const struct request *req, const char *name, GError **error)
{
    g_autoptr(json_object) pairs = json_parse(request_query(req, name) ?: "{}", -1, NULL);

    if (!json_object_is_type(pairs, json_type_object))
        return fail(error, ERROR_INVALID, "“%s” must be a JSON object.", name);
    return g_steal_pointer(&pairs);
}

static bool query_flag(const struct request *req, const char *name)
{
    const char *value = request_query(req, name) ?: "";
    return g_str_equal(value, "1") || g_str_equal(value, "true");
}

struct progress_stream {
    struct request *req;
    gint64 sent_at;
};

static void send_event(struct request *req, json_object *event)
{
    sse_json(req, event);
    sse_flush(req, false);
}

static void send_progress(const char *stage, double share, void *data)
{
    struct progress_stream *stream = data;

    if (share > 0 && g_get_monotonic_time() < stream->sent_at + PROGRESS_EVERY_US)
        return;
    g_autoptr(json_object) event = json_texts("type", "progress", "stage", stage, NULL);
    json_set_double(event, "share", share);
    send_event(stream->req, event);
    stream->sent_at = g_get_monotonic_time();
}

static json_object *field_choices(const struct import_kind *kind)
{
    json_object *choices = json_object_new_array();

    for (const struct import_field *field = kind->fields; field->label; field++)
        json_object_array_add(choices,
                              json_texts("value", field->name, "label", field->label, NULL));
    return choices;
}

/* A file's rows can be asked about once its import has returned. */
static bool load_and_await(struct request *req, const struct load *load, int fd,
                           json_object *report, GError **error)
{
    if (!load_file(req->db, load, fd, report, error))
        return false;
    if (request_path(req, "kind") && !g_str_equal(load->kind->name, "orders") && !load->dry_run)
        shelf_await(req->db, INDEX_PATIENCE_S, NULL);
    return true;
}

/* The last event carries the report even after a refusal, so that the columns can be mapped. */
static bool load_with_progress(struct request *req, struct load *load, int fd, json_object *report,
                               GError **error)
{
    struct progress_stream stream = {req};

    load->progress = send_progress;
    load->data = &stream;

    bool loaded = load_and_await(req, load, fd, report, error);
    json_set_text(report, "type", loaded ? "done" : "error");
    json_set(report, "fields", field_choices(load->kind));
    if (loaded) {
        sse_begin(req);
        return true;
    }
    json_set_text(report, "message",
                  (*error)->code == ERROR_INTERNAL
                      ? "The import failed. The server's log has the cause."
                      : error_public_message(*error));
    send_event(req, report);
    return false;
}

static json_object *load_body(struct request *req, const char *kind_name, const char *source,
                              GError **error)
{
    const struct import_kind *kind = import_kind_find(kind_name, error);
    g_autoptr(json_object) columns = kind ? query_pairs(req, "map", error) : NULL;
    g_autoptr(json_object) statuses = columns ? query_pairs(req, "status", error) : NULL;
    g_autoptr(Spool) file = statuses ? spool_body(req, error) : NULL;
    g_autoptr(json_object) report = json_object_new_object();
    bool replace = g_str_equal(source, "file") && query_flag(req, "replace");
    struct load load = {
        .kind = kind,
        .options = {columns, statuses, request_query(req, "dates"), request_query(req, "decimal"),
                    request_query(req, "encoding"), request_query(req, "sheet")},
        .begin = "select staff.begin_import($1, $2, $3, $4)",
        .begin_args = DB_ARGS(req->session, kind_name, source, DB_FLAG(replace)),
        .dry_run = query_flag(req, "dry_run"),
    };

    if (!file)
        return NULL;
    if (query_flag(req, "progress"))
        return load_with_progress(req, &load, fileno(file), report, error)
                   ? g_steal_pointer(&report)
                   : NULL;
    if (load_and_await(req, &load, fileno(file), report, error))
        return g_steal_pointer(&report);
    if (json_get(report, "needs"))
        g_prefix_error(error, "The query parameter “%s” can settle this. ",
                       json_get_text(report, "needs"));
    return NULL;
}

static json_object *import_file(struct request *req, GError **error)
{
    return load_body(req, request_path(req, "kind"), "file", error);
}

static json_object *upsert_orders(struct request *req, GError **error)
{
    return load_body(req, "orders", "api", error);
}

static json_object *upsert_products(struct request *req, GError **error)
{
    return load_body(req, "products", "api", error);
}

static json_object *export_file(struct request *req, GError **error)
{
    const struct import_kind *kind = import_kind_find(request_path(req, "kind"), error);
    if (!kind)
        return NULL;

    g_autofree char *sql = g_strdup_printf("select * from staff.export_%s($1)", kind->name);

    download_csv(req, kind->name, sql, DB_ARGS(req->session), "", error);
    return NULL;
}

const struct route import_routes[] = {
    {"POST", "/api/staff/imports/:kind", ACCESS_OWNER, import_file, .body = BODY_STREAM,
     .max_body = 200 * MIB},
    {"POST", "/api/staff/orders", ACCESS_STAFF, upsert_orders, .body = BODY_STREAM,
     .max_body = 8 * MIB},
    {"POST", "/api/staff/products", ACCESS_OWNER, upsert_products, .body = BODY_STREAM,
     .max_body = 8 * MIB},
    {"GET", "/api/staff/exports/:kind", ACCESS_OWNER, export_file},
    {0},
};
