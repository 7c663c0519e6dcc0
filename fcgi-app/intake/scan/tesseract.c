#include "intake/scan/tesseract.h"

#include <string.h>
#include <sys/resource.h>

#include "base/confine.h"
#include "base/text.h"
#include "intake/scan/picture.h"

#define PATIENCE_US ((gint64)3500 * 1000)
#define LEGIBLE 62 /* tesseract's mean confidence; text upside down stays below it */
#define NOISE 30
#define WIDE_GAP 2.0 /* in letters: less is an ordinary space */

struct job {
    ScanJudge *judge;
    gint64 deadline;
};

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

struct word {
    char *text;
    int left, width;
    bool opens_line;
};

static void word_clear(void *word)
{
    g_free(((struct word *)word)->text);
}

/* Puts each word that follows a wide gap in the column where it was printed. */
static GString *lay_out(const GArray *words, double letter_width)
{
    GString *text = g_string_new(NULL);
    const struct word *all = (const struct word *)words->data;
    int column = 0;

    for (const struct word *word = all; word < all + words->len; word++) {
        int wanted = (int)(word->left / letter_width), spaces = 1;

        if (word->opens_line || word == all) {
            g_string_append(text, word > all ? "\n" : "");
            column = 0;
            spaces = wanted;
        } else if (word->left - word[-1].left - word[-1].width > WIDE_GAP * letter_width) {
            spaces = MAX(wanted - column, 2);
        }
        g_string_append_printf(text, "%*s%s", MIN(spaces, 200), "", word->text);
        column += spaces + (int)g_utf8_strlen(word->text, -1);
    }
    return text;
}

/* Tesseract's table has a row for each line (level 4) and each word (level 5). */
static void read_table(const char *table, Reading *reading)
{
    enum {
        LEVEL,
        LEFT = 6,
        WIDTH = 8,
        CONFIDENCE = 10,
        TEXT,
        COLUMNS
    };
    g_auto(GStrv) rows = g_strsplit(table, "\n", -1);
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(struct word));
    double letters = 0, confidence = 0, width = 0;
    bool opens_line = true;

    g_array_set_clear_func(words, word_clear);
    for (char **row = rows; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, "\t", COLUMNS);

        if (g_strv_length(cells) < COLUMNS)
            continue;
        opens_line |= *cells[LEVEL] == '4';
        /* The lines of a ruled table come out as bars in some rows and not in others. */
        if (*cells[LEVEL] != '5' || text_is_blank(g_strdelimit(cells[TEXT], "|", ' ')))
            continue;

        struct word word = {g_strdup(g_strstrip(cells[TEXT])),
                            (int)g_ascii_strtod(cells[LEFT], NULL),
                            (int)g_ascii_strtod(cells[WIDTH], NULL), opens_line};

        g_array_append_val(words, word);
        opens_line = false;
        letters += strlen(word.text);
        width += word.width;
        confidence += strlen(word.text) * g_ascii_strtod(cells[CONFIDENCE], NULL);
    }
    reading->text = lay_out(words, MAX(width / MAX(letters, 1), 1));
    reading->confidence = confidence / MAX(letters, 1);
}

/* Reads the page one way, and keeps the result if it is the best so far. */
static bool attempt(const struct job *job, GBytes *flat, float scale, int turns, Reading *best,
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
    g_autofree char *table = confine_text(argv, picture, job->deadline, error);
    g_auto(Reading) reading = {.turns = turns};

    if (!table)
        return false;
    read_table(table, &reading);
    reading.merit = job->judge(reading.text->str);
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
    return reading->confidence >= LEGIBLE || reading->merit == SCAN_CERTAIN ||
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
char *tesseract_read(GBytes *file, ScanJudge *judge, gint64 deadline, GError **error)
{
    const struct job *job = &(struct job){judge, deadline};
    static const int turns[] = {0, 2, 1, 3};
    static const float scales[] = {0.75f, 1.3f};
    gint64 started = children_time(), took = 0;
    g_autoptr(GBytes) flat = picture_flatten(file, job->deadline, error);
    g_auto(Reading) best = {0};

    if (!flat)
        return NULL;
    if (g_bytes_get_size(flat) == 0)
        return g_strdup("");
    for (size_t i = 0; i < G_N_ELEMENTS(turns) && !is_upright(&best); i++) {
        /* Its lines have been laid level, so on its side is the unlikely way. */
        if (turns[i] % 2 && (best.merit > 0 || children_time() + took >= started + PATIENCE_US))
            break;
        took = -children_time();
        if (!attempt(job, flat, 1, turns[i], &best, i == 0 ? error : NULL) && i == 0)
            return NULL;
        took += children_time();
    }
    for (size_t i = 0; i < G_N_ELEMENTS(scales) && best.merit < SCAN_CERTAIN; i++)
        if (children_time() + took < started + PATIENCE_US)
            attempt(job, flat, scales[i], best.turns, &best, NULL);
    return g_strdup(best.text && (best.confidence >= NOISE || best.merit > 0) ? best.text->str
                                                                              : "");
}
