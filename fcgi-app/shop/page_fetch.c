#include "shop/page_fetch.h"

#include "intake/page/page.h"
#include "intake/page/sitemap.h"
#include "shop/pages.h"

#define MAX_REDIRECTS 5
#define MAX_SITEMAPS 20
#define MAX_LISTED_PAGES 500
#define PAGE_TIME_US (20 * G_USEC_PER_SEC)
#define SITEMAP_TIME_US (10 * G_TIME_SPAN_MINUTE)

typedef struct download {
    const struct page_fetch *fetch;
    char *address; /* after any redirects */
    char *type;
    GByteArray *bytes;
    GBytes *content;
} Download;

static void download_free(Download *download)
{
    g_free(download->address);
    g_free(download->type);
    g_clear_pointer(&download->bytes, g_byte_array_unref);
    g_bytes_unref(download->content);
    g_free(download);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Download, download_free)

static bool is_stopping(const struct page_fetch *fetch)
{
    return fetch->stop && *fetch->stop;
}

static bool goes_on(void *download)
{
    return !is_stopping(((Download *)download)->fetch);
}

static bool take_bytes(const char *bytes, size_t length, void *download)
{
    GByteArray *all = ((Download *)download)->bytes;

    return g_byte_array_append(all, (const guint8 *)bytes, length)->len <= MAX_PAGE_MIB << 20;
}

static HttpResponse *get(Download *download, gint64 deadline, GError **error)
{
    g_autoptr(GError) cause = NULL;
    const struct http_request request = {
        .url = download->address,
        .timeout_ms = MAX((deadline - g_get_monotonic_time()) / 1000, 1),
        .on_data = take_bytes,
        .on_wait = goes_on,
        .data = download,
    };
    g_autoptr(HttpResponse) response = http_send(download->fetch->http, &request, &cause);

    if (is_stopping(download->fetch))
        return fail(error, ERROR_UNAVAILABLE, "Stopped.");
    if (!response)
        return fail(error, ERROR_UNREADABLE, "The site did not answer: %s.", cause->message);
    if (download->bytes->len > MAX_PAGE_MIB << 20)
        return fail(error, ERROR_TOO_LARGE, "A page may be at most %d MiB.", MAX_PAGE_MIB);
    return g_steal_pointer(&response);
}

/* Redirects are followed here, not by libcurl, so that each is checked before it is asked for. */
static Download *download(const struct page_fetch *fetch, const char *address, GError **error)
{
    g_autoptr(Download) file = g_new(Download, 1);
    gint64 deadline = g_get_monotonic_time() + PAGE_TIME_US;

    *file = (Download){fetch, g_strdup(address), .bytes = g_byte_array_new()};
    for (int hops = 0; hops <= MAX_REDIRECTS; hops++) {
        g_autoptr(HttpResponse) response = get(file, deadline, error);
        if (!response)
            return NULL;
        if (response->status == 200) {
            file->type = g_utf8_make_valid(http_last_header(fetch->http, "Content-Type") ?: "", -1);
            file->content = g_byte_array_free_to_bytes(g_steal_pointer(&file->bytes));
            return g_steal_pointer(&file);
        }

        const char *location =
            response->status / 100 == 3 ? http_last_header(fetch->http, "Location") : NULL;
        g_autofree char *next = location ? address_resolve(file->address, location, NULL) : NULL;
        if (!next)
            return fail(error, ERROR_UNREADABLE, "The site answered with status %d%s.",
                        response->status, response->status == 404 ? ": there is no such page" : "");
        if (!address_is_same_site(address, next))
            return fail(error, ERROR_UNREADABLE,
                        "It redirects to another host. If that is yours, add %s instead.", next);
        g_free(file->address);
        file->address = g_steal_pointer(&next);
    }
    return fail(error, ERROR_UNREADABLE, "It redirects more than %d times.", MAX_REDIRECTS);
}

static bool save(const struct page_fetch *fetch, const char *address, const Download *file,
                 GError **error)
{
    g_autoptr(json_object) reading =
        page_read_file(file->content, file->type, file->address, error);
    if (!reading)
        return false;

    json_set_text(reading, "url", file->address);
    g_autoptr(json_object) saved = db_call(fetch->db, "select jobs.save_fetched_page($1, $2)",
                                           DB_ARGS(address, json_dump(reading)), error);
    if (saved && fetch->hear)
        fetch->hear(address, json_get_text(saved, "outcome"), NULL, fetch->data);
    return saved;
}

/* Records a failure that is the page's. Returns false for one that is ours. */
static bool blame(const struct page_fetch *fetch, const char *address, const GError *failure)
{
    return error_is_refusal(failure) && db_run(fetch->db, "select jobs.fail_page($1, $2)",
                                               DB_ARGS(address, failure->message), NULL);
}

/* Of what a sitemap lists, adds what may be followed and is not yet in `wanted`. */
static void choose(const char *sitemap, const GPtrArray *listed, GPtrArray *wanted, guint most)
{
    for (guint i = 0; i < listed->len && wanted->len <= most; i++) {
        g_autofree char *address = address_resolve(sitemap, listed->pdata[i], NULL);
        if (address && address_is_same_site(sitemap, address) && !address_is_storefront(address) &&
            !g_ptr_array_find_with_equal_func(wanted, address, g_str_equal, NULL))
            g_ptr_array_add(wanted, g_steal_pointer(&address));
    }
}

/* If any of an index's sitemaps fails, all do: its pages must not be taken for deleted. */
static json_object *list_pages(const struct page_fetch *fetch, const Download *index,
                               GError **error)
{
    g_autoptr(GPtrArray) pages = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) sitemaps = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_add(sitemaps, g_strdup(index->address));
    for (guint i = 0; i < sitemaps->len; i++) {
        g_autoptr(GPtrArray) its_pages = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GPtrArray) its_sitemaps = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(Download) part = i ? download(fetch, sitemaps->pdata[i], error) : NULL;

        if ((i && !part) ||
            !sitemap_read((part ?: index)->content, its_pages, its_sitemaps, error)) {
            if (i)
                g_prefix_error(error, "%s: ", (char *)sitemaps->pdata[i]);
            return NULL;
        }
        choose(index->address, its_pages, pages, MAX_LISTED_PAGES);
        choose(index->address, its_sitemaps, sitemaps, MAX_SITEMAPS);
        if (pages->len > MAX_LISTED_PAGES || sitemaps->len > MAX_SITEMAPS)
            return fail(error, ERROR_TOO_LARGE,
                        "It lists more than %d pages or %d sitemaps. Add a smaller sitemap, or the "
                        "pages that matter.",
                        MAX_LISTED_PAGES, MAX_SITEMAPS);
    }
    if (!pages->len)
        return fail(error, ERROR_UNREADABLE,
                    "It lists no pages on its own host, other than products.");

    json_object *list = json_object_new_array();
    for (guint i = 0; i < pages->len; i++)
        json_object_array_add(list, json_object_new_string(pages->pdata[i]));
    return list;
}

static bool fetch_listed(const struct page_fetch *fetch, const char *address, const Download *index,
                         GError **error)
{
    gint64 deadline = g_get_monotonic_time() + SITEMAP_TIME_US;
    g_autoptr(json_object) listed = list_pages(fetch, index, error);
    g_autoptr(json_object) wanted = listed ? db_call(fetch->db, "select jobs.save_sitemap($1, $2)",
                                                     DB_ARGS(address, json_dump(listed)), error)
                                           : NULL;
    size_t failures = 0;

    JSON_FOREACH (item, wanted) {
        const char *page = json_object_get_string(item);
        g_autoptr(GError) failure = NULL;

        if (g_get_monotonic_time() > deadline)
            return fail(error, ERROR_UNREADABLE,
                        "The site is too slow: %zu pages were not reached.",
                        json_length(wanted) - item_index);
        g_autoptr(Download) file = download(fetch, page, &failure);
        if (file && save(fetch, page, file, &failure))
            continue;
        if (!blame(fetch, page, failure))
            return fail(error, ERROR_UNAVAILABLE, "%s", failure->message);
        if (fetch->hear)
            fetch->hear(page, NULL, failure, fetch->data);
        failures++;
    }
    if (failures && failures == json_length(wanted))
        return fail(error, ERROR_UNREADABLE, "None of the pages that it lists could be read.");
    return wanted && db_run(fetch->db, "select jobs.finish_sitemap($1)", DB_ARGS(address), error);
}

bool page_fetch(const struct page_fetch *fetch, const char *address, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(Download) file = download(fetch, address, &failure);

    if (file && page_format_of(file->content, file->type, file->address) == PAGE_SITEMAP)
        fetch_listed(fetch, address, file, &failure);
    else if (file)
        save(fetch, address, file, &failure);
    if (!failure)
        return true;
    blame(fetch, address, failure);
    g_propagate_error(error, g_steal_pointer(&failure));
    return false;
}
