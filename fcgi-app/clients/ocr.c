#include "clients/ocr.h"

#include <string.h>
#include <sys/resource.h>

#include "base/json.h"
#include "base/text.h"
#include "clients/confine.h"
#include "clients/picture.h"

#define PDF "application/pdf"
#define LOCAL_LIMIT_US ((gint64)30 * G_USEC_PER_SEC)
#define PATIENCE_US ((gint64)3500 * 1000)
#define LEGIBLE 62 /* tesseract's mean confidence; text upside down stays below it */
#define NOISE 30

const char *ocr_check(GBytes *file, GError **error)
{
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);

    if (size == 0)
        return fail(error, ERROR_INVALID, "The file is empty.");
    return size > 5 && memcmp(bytes, "%PDF-", 5) == 0 ? PDF : picture_check(file, error);
}

static char *run_for_text(const char *const *argv, GBytes *input, gint64 deadline, GError **error)
{
    g_autoptr(GBytes) output =
        confine_run(&(struct confined){argv, .deadline = deadline}, input, error);

    if (!output)
        return NULL;
    return g_utf8_make_valid(g_bytes_get_data(output, NULL) ?: "", g_bytes_get_size(output));
}

typedef struct reading {
    GString *text;
    double confidence; /* the mean over its letters */
    int merit;
    int turns;
} Reading;

static void reading_clear(Reading *reading)
{
    if (reading->text)
        g_string_free(reading->text, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reading, reading_clear)

/* Tesseract's table has a row for each line (level 4) and each word (level 5). */
static void read_table(const char *table, Reading *reading)
{
    enum {
        LEVEL,
        CONFIDENCE = 10,
        TEXT,
        COLUMNS
    };
    g_auto(GStrv) rows = g_strsplit(table, "\n", -1);
    double letters = 0, sum = 0;

    reading->text = g_string_new(NULL);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, "\t", COLUMNS);
        GString *text = reading->text;

        if (g_strv_length(cells) < COLUMNS)
            continue;
        if (*cells[LEVEL] == '4' && text->len > 0)
            text->str[text->len - 1] = '\n';
        if (*cells[LEVEL] != '5' || text_is_blank(cells[TEXT]))
            continue;
        g_string_append_printf(text, "%s ", cells[TEXT]);
        letters += strlen(cells[TEXT]);
        sum += strlen(cells[TEXT]) * g_ascii_strtod(cells[CONFIDENCE], NULL);
    }
    reading->confidence = sum / MAX(letters, 1);
}

/* Reads the page one way, and keeps the result if it is the best so far. */
static bool attempt(const struct ocr *ocr, GBytes *flat, float scale, int turns, Reading *best,
                    GError **error)
{
    /* As one block, so that a row's figures stay on the line of its description. */
    static const char *const argv[] = {"tesseract",
                                       "stdin",
                                       "stdout",
                                       "--psm",
                                       "6",
                                       "--dpi",
                                       "300",
                                       "-c",
                                       "tessedit_do_invert=0",
                                       "-c",
                                       "tessedit_create_tsv=1",
                                       NULL};
    g_autoptr(GBytes) picture = picture_vary(flat, scale, scale != 1, turns);
    g_autofree char *table = run_for_text(argv, picture, ocr->deadline, error);
    g_auto(Reading) reading = {.turns = turns};

    if (!table)
        return false;
    read_table(table, &reading);
    reading.merit = ocr->judge(reading.text->str);
    if (!best->text || reading.merit > best->merit ||
        (reading.merit == best->merit && reading.confidence > best->confidence)) {
        Reading former = *best;

        *best = reading;
        reading = former;
    }
    return true;
}

static bool is_upright(const Reading *reading)
{
    return reading->confidence >= LEGIBLE || reading->merit == OCR_CERTAIN ||
           (reading->merit > 0 && reading->confidence >= LEGIBLE - 12);
}

/* Patience is counted in processor time, so that a busy machine reads a bill no worse. */
static gint64 children_time(void)
{
    struct rusage used;

    getrusage(RUSAGE_CHILDREN, &used);
    return (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * G_USEC_PER_SEC + used.ru_utime.tv_usec +
           used.ru_stime.tv_usec;
}

/* Tesseract's mistakes change with the size of the letters, so a doubtful page gets other sizes. */
static char *read_locally(const struct ocr *ocr, GBytes *file, GError **error)
{
    static const int turns[] = {0, 2, 1, 3};
    static const float scales[] = {0.75f, 1.3f};
    gint64 started = children_time(), took = 0;
    g_autoptr(GBytes) flat = picture_flatten(file, ocr->deadline, error);
    g_auto(Reading) best = {0};

    if (!flat)
        return NULL;
    if (g_bytes_get_size(flat) == 0)
        return g_strdup("");
    for (size_t i = 0; i < G_N_ELEMENTS(turns) && !is_upright(&best); i++) {
        /* Its lines have been laid level, so on its side is the unlikely way. */
        if (turns[i] % 2 && (best.merit > 0 || children_time() >= started + PATIENCE_US))
            break;
        took = -children_time();
        if (!attempt(ocr, flat, 1, turns[i], &best, i == 0 ? error : NULL) && i == 0)
            return NULL;
        took += children_time();
    }
    for (size_t i = 0; i < G_N_ELEMENTS(scales) && best.merit < OCR_CERTAIN; i++)
        if (children_time() + took < started + PATIENCE_US)
            attempt(ocr, flat, scales[i], best.turns, &best, NULL);
    return g_strdup(best.text && (best.confidence >= NOISE || best.merit > 0) ? best.text->str
                                                                              : "");
}

static char *text_of_reply(json_object *reply)
{
    static const char *const columns[][2] = {{"product", "product_raw"},
                                             {"quantity", "qty"},
                                             {"rate", "unit_price"},
                                             {"amount", "total"}};
    GString *text = g_string_new(json_get_text(reply, "raw_text"));

    if (text->len == 0)
        g_string_assign(text, json_get_text(reply, "text") ?: "");
    JSON_FOREACH (row, text->len == 0 ? json_get(reply, "rows") : NULL) {
        if (json_object_is_type(row, json_type_string))
            g_string_append(text, json_object_get_string(row));
        for (size_t i = 0; i < G_N_ELEMENTS(columns) && json_object_is_type(row, json_type_object);
             i++)
            g_string_append_printf(text, "%s%s", i ? " | " : "",
                                   json_get_text(row, columns[i][0]) ?: json_get_text(row, columns[i][1]) ?: "[unclear]");
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

static char *read_remotely(const struct ocr *ocr, GBytes *file, const char *type, GError **error)
{
    g_autofree char *name = g_strconcat("bill.", strchr(type, '/') + 1, NULL);
    const struct http_part parts[] = {
        {"image", .file = file, .file_name = name, .content_type = type}, {0}};
    /* A quarter of the time is kept for tesseract, should the service not answer. */
    const struct http_request request = {
        .url = ocr->endpoint,
        .parts = parts,
        .follow_redirects = true,
        .timeout_ms = MAX((ocr->deadline - g_get_monotonic_time()) / 1000 * 3 / 4, 1),
    };
    g_autoptr(HttpResponse) response = http_send(ocr->http, &request, error);

    if (!response)
        return NULL;
    if (response->status != 200)
        return fail(error, ERROR_UNAVAILABLE, "status %d", response->status);

    g_autoptr(json_object) reply = json_parse(response->body->str, response->body->len, NULL);
    g_autofree char *text = text_of_reply(reply);

    return text_is_blank(text) ? fail(error, ERROR_UNAVAILABLE, "no text in its reply")
                               : g_steal_pointer(&text);
}

static struct ocr within_local_limit(const struct ocr *ocr)
{
    struct ocr local = *ocr;

    local.deadline = MIN(ocr->deadline, g_get_monotonic_time() + LOCAL_LIMIT_US);
    return local;
}

static char *read_picture(const struct ocr *ocr, GBytes *file, const char *type, GError **error)
{
    g_autoptr(GError) failure = NULL;
    char *text = ocr->endpoint ? read_remotely(ocr, file, type, &failure) : NULL;
    struct ocr local = within_local_limit(ocr);

    if (failure)
        g_string_printf(ocr->account, "The remote OCR failed (%s), so it fell back to tesseract.",
                        failure->message);
    else
        g_string_assign(ocr->account, text ? "Read by the remote OCR." : "Read by tesseract.");
    return text ?: read_locally(&local, file, error);
}

static char *read_scanned_pages(const struct ocr *ocr, GBytes *file, int count, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);

    if (count > MAX_SCANNED_PAGES)
        return fail(error, ERROR_TOO_LARGE, "A scanned PDF may have at most %d pages.",
                    MAX_SCANNED_PAGES);
    for (int page = 1; page <= count; page++) {
        g_autofree char *number = g_strdup_printf("%d", page);
        const char *const argv[] = {"pdftoppm", "-f",     number,     "-l",         number,
                                    "-gray",    "-jpeg",  "-jpegopt", "quality=92", "-scale-to",
                                    "2800",     "fd://0", NULL};
        const struct confined child = {argv, .deadline = within_local_limit(ocr).deadline};
        g_autoptr(GBytes) picture = confine_run(&child, file, error);
        g_autofree char *words = picture ? read_picture(ocr, picture, "image/jpeg", error) : NULL;

        if (!words)
            return NULL;
        g_string_append_printf(text, "%s\n", words);
    }
    return g_strdup(text->str);
}

static char *read_pdf(const struct ocr *ocr, GBytes *file, GError **error)
{
    g_autofree char *last = g_strdup_printf("%d", MAX_PDF_PAGES + 1);
    const char *const argv[] = {"pdftotext", "-layout", "-l", last, "fd://0", "-", NULL};
    g_autofree char *text = run_for_text(argv, file, within_local_limit(ocr).deadline, error);
    int pages = 0;

    if (!text)
        return NULL;
    for (const char *end = text; (end = strchr(end, '\f')); end++)
        pages++;
    if (pages > MAX_PDF_PAGES)
        return fail(error, ERROR_TOO_LARGE, "A PDF may have at most %d pages.", MAX_PDF_PAGES);
    /* A scan has no text of its own, or only the scanner's stamp. */
    if (!strpbrk(text, "0123456789") || (strlen(text) < 200 && ocr->judge(text) == 0))
        return read_scanned_pages(ocr, file, pages, error);
    g_string_assign(ocr->account, "Took the PDF's own text.");
    return g_steal_pointer(&text);
}

char *ocr_read(const struct ocr *ocr, GBytes *file, GError **error)
{
    const char *type = ocr_check(file, error);

    if (!type)
        return NULL;
    return g_str_equal(type, PDF) ? read_pdf(ocr, file, error)
                                  : read_picture(ocr, file, type, error);
}
