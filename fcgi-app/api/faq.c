/* Searching the FAQ, by the ranking that search_faq uses. */
#include "agent/search/finding.h"
#include "base/text.h"
#include "server/route.h"

#define DEFAULT_LIMIT 5
#define MAX_LIMIT 50
#define MAX_QUERY_CHARS 2000

static json_object *search(struct request *req, GError **error)
{
    const char *query = request_query(req, "q");
    const char *limit_text = request_query(req, "limit");
    guint64 limit = DEFAULT_LIMIT;

    if (text_is_blank(query))
        return fail(error, ERROR_INVALID, "The parameter q, the text to search for, is missing.");
    if (g_utf8_strlen(query, -1) > MAX_QUERY_CHARS)
        return fail(error, ERROR_TOO_LARGE, "The parameter q is longer than %d characters.",
                    MAX_QUERY_CHARS);
    if (limit_text && !g_ascii_string_to_unsigned(limit_text, 10, 1, G_MAXUINT64, &limit, NULL))
        return fail(error, ERROR_INVALID, "The parameter limit must be a whole number above 0.");
    return finding_in_faq(req->services, query, MIN(limit, MAX_LIMIT), error);
}

const struct route faq_routes[] = {
    {"GET", "/api/faq/search", ACCESS_PUBLIC, search, .pool = POOL_AGENT},
    {0},
};
