#include "server/download.h"

#include <string.h>

#include "db/csv.h"
#include "server/response.h"

struct download {
    struct request *req;
    const char *name;
};

static void send_piece(const char *bytes, size_t length, void *data)
{
    const struct download *download = data;

    if (!download->req->status) {
        g_autofree char *disposition =
            g_strdup_printf("attachment; filename=\"%s.csv\"", download->name);

        response_header(download->req, "Content-Disposition", disposition);
        response_begin(download->req, "text/csv; charset=utf-8");
    }
    response_write(download->req, bytes, length);
}

bool download_csv(struct request *req, const char *name, const char *sql, struct db_args args,
                  const char *if_empty, GError **error)
{
    struct download download = {req, name};

    if (!db_csv(req->db, sql, args, send_piece, &download, error))
        return false;
    if (!req->status)
        send_piece(if_empty, strlen(if_empty), &download);
    return true;
}
