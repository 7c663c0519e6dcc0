#include "intake/import/workbook.h"

#include <csv.h>
#include <libxml/xmlreader.h>
#include <math.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "base/text.h"
#include "intake/import/table.h"
#include "text/html_tree.h"

/* What a part may unpack to, and a sheet come to as CSV; and the texts, which are held in memory.
 */
#define MAX_PART_MIB 400
#define MAX_TEXTS_MIB 100
#define MAX_ROWS 1048576
#define MAX_SHEETS 100
#define MAX_STYLES 65536
/* The first rows are made this wide, so that a note beside the table is not a cell too many. */
#define HEAD_ROWS 30
#define HEAD_WIDTH 100
#define STYLE_DATE (-1)

struct workbook {
    zip_t *zip;
    GPtrArray *names, *parts; /* of the sheets */
    GHashTable *targets;      /* a part's name by the id that refers to it */
    GHashTable *formats;      /* a format's style by its id */
    GArray *styles;           /* STYLE_DATE, or the digits that zeros fill a number up to */
    GPtrArray *texts;
    size_t texts_size;
    bool counts_from_1904;

    FILE *csv;
    gint64 row, last_row;
};

struct part {
    zip_file_t *file;
    size_t size;
};

/* Takes one element, whole. Returning false ends the reading. */
typedef bool element_fn(Workbook *book, const xmlNode *element);

static int read_part(void *data, char *buffer, int room)
{
    struct part *part = data;
    zip_int64_t length = zip_fread(part->file, buffer, room);

    part->size += MAX(length, 0);
    return part->size > (size_t)MAX_PART_MIB << 20 ? -1 : (int)length;
}

/* Streams a part, so that memory holds one of the listed elements at a time. A part may be absent.
 */
static bool each_element(Workbook *book, const char *name, const char *list, element_fn *take,
                         GError **error)
{
    struct part part = {zip_fopen(book->zip, name, ZIP_FL_NOCASE)};
    if (!part.file)
        return true;

    xmlTextReader *reader =
        xmlReaderForIO(read_part, NULL, &part, NULL, NULL,
                       XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NONET);
    int state = xmlTextReaderRead(reader);
    while (state == 1) {
        if (xmlTextReaderNodeType(reader) != XML_READER_TYPE_ELEMENT ||
            !html_is(xmlTextReaderCurrentNode(reader), list)) {
            state = xmlTextReaderRead(reader);
            continue;
        }
        const xmlNode *element = xmlTextReaderExpand(reader);
        state = !element ? -1 : take(book, element) ? xmlTextReaderNext(reader) : 0;
    }
    xmlFreeTextReader(reader);
    zip_fclose(part.file);

    if (part.size > (size_t)MAX_PART_MIB << 20 || book->texts_size > MAX_TEXTS_MIB << 20 ||
        (book->csv && ftell(book->csv) > MAX_PART_MIB << 20))
        return fail(error, ERROR_TOO_LARGE,
                    "The workbook is too large. Save the sheet as “CSV UTF-8”.");
    return state == 0 || fail(error, ERROR_UNREADABLE, "The workbook is damaged or cut short.");
}

static gint64 number_of(const xmlNode *element, const char *attribute)
{
    return g_ascii_strtoll(html_attribute(element, attribute), NULL, 10);
}

/* The text of a cell or a shared string, which may be in runs, less any phonetic reading. */
static char *text_of(const xmlNode *element)
{
    GString *text = g_string_new(NULL);

    for (const xmlNode *node = element; node;
         node = html_next(node, element, !html_is(node, " rPh "))) {
        if (node->type == XML_TEXT_NODE && html_is(node->parent, " t v "))
            g_string_append(text, (const char *)node->content);
    }
    g_string_replace(text, "_x000D_", "", 0);
    return g_string_free(text, false);
}

static bool take_relation(Workbook *book, const xmlNode *relation)
{
    const char *target = html_attribute(relation, "Target");

    g_hash_table_insert(book->targets, g_strdup(html_attribute(relation, "Id")),
                        *target == '/' ? g_strdup(target + 1) : g_strconcat("xl/", target, NULL));
    return g_hash_table_size(book->targets) < MAX_STYLES;
}

static bool take_sheet(Workbook *book, const xmlNode *element)
{
    const char *part = g_hash_table_lookup(book->targets, html_attribute(element, "id"));

    book->counts_from_1904 |= html_attribute_is(element, "date1904", " 1 true ");
    if (part && !html_attribute_is(element, "state", " hidden veryhidden ")) {
        g_ptr_array_add(book->names, g_strdup(html_attribute(element, "name")));
        g_ptr_array_add(book->parts, g_strdup(part));
    }
    return book->names->len < MAX_SHEETS;
}

static bool take_styles(Workbook *book, const xmlNode *list)
{
    for (const xmlNode *node = list->children; node; node = node->next) {
        int id = CLAMP(number_of(node, "numFmtId"), 0, G_MAXINT);
        if (html_is(node, " numFmt ")) {
            const char *code = html_attribute(node, "formatCode");
            int style = text_matches(code, "^0{2,20}$") ? (int)strlen(code) : 0;
            if (text_matches(code, "(\"[^\"]*\"|\\[[^]]*]|\\\\.)(*SKIP)(*FAIL)|[dy]"))
                style = STYLE_DATE;
            g_hash_table_insert(book->formats, GINT_TO_POINTER(id), GINT_TO_POINTER(style));
        } else if (html_is(node, " xf ")) {
            bool is_built_in_date = (id >= 14 && id <= 17) || id == 22;
            int style =
                is_built_in_date
                    ? STYLE_DATE
                    : GPOINTER_TO_INT(g_hash_table_lookup(book->formats, GINT_TO_POINTER(id)));
            g_array_append_val(book->styles, style);
        }
    }
    return book->styles->len < MAX_STYLES;
}

static bool take_text(Workbook *book, const xmlNode *element)
{
    char *text = text_of(element);

    g_ptr_array_add(book->texts, text);
    book->texts_size += strlen(text) + 4 * sizeof(char *);
    return book->texts_size <= MAX_TEXTS_MIB << 20;
}

static char *write_date(const Workbook *book, double days)
{
    double days_to_1970 = book->counts_from_1904 ? 24107 : 25569;
    g_autoptr(GDateTime) time =
        g_date_time_new_from_unix_utc(llround((days - days_to_1970) * 86400));

    return g_date_time_format(time, days == floor(days) ? "%F" : "%F %T");
}

static char *write_number(const Workbook *book, const char *digits, guint64 style_index)
{
    int style = style_index < book->styles->len ? g_array_index(book->styles, int, style_index) : 0;
    double number = g_ascii_strtod(digits, NULL);
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (style == STYLE_DATE && number >= 1 && number < 1e6)
        return write_date(book, number);

    /* Excel keeps 15 digits. A fourth decimal keeps 1.299 from being read as a thousand and more.
     */
    const char *point = strchr(g_ascii_formatd(text, sizeof text, "%.15g", number), '.');
    int zeros = point || number < 0 ? 0 : MAX(style - (int)strlen(text), 0);
    return g_strdup_printf("%.*s%s%s", zeros, "00000000000000000000", text,
                           point && strlen(point) == 4 ? "0" : "");
}

static char *write_cell(const Workbook *book, const xmlNode *cell)
{
    g_autofree char *value = text_of(cell);
    const char *type = html_attribute(cell, "t");
    guint64 index = g_ascii_strtoull(value, NULL, 10);

    if (*value && (!*type || g_str_equal(type, "n")))
        return write_number(book, value, number_of(cell, "s"));
    if (*value && g_str_equal(type, "s"))
        return g_strdup(index < book->texts->len ? book->texts->pdata[index] : "");
    if (*value && g_str_equal(type, "b"))
        return g_strdup(index ? "true" : "false");
    return g_steal_pointer(&value);
}

/* "C7" is in column 2. A cell that does not say follows the one before. */
static int column_of(const xmlNode *cell, int next)
{
    int column = 0;

    for (const char *at = html_attribute(cell, "r"); g_ascii_isupper(*at) && column < 1000000; at++)
        column = column * 26 + (*at - 'A' + 1);
    return MAX(column - 1, next);
}

static bool take_row(Workbook *book, const xmlNode *row)
{
    gint64 number = CLAMP(number_of(row, "r"), book->row + 1, MAX_ROWS + 1);
    int commas = 0, next = 0;

    if (number > book->last_row)
        return false;
    while (++book->row < number)
        fputc('\n', book->csv);
    for (const xmlNode *cell = row->children; cell; cell = cell->next) {
        if (!html_is(cell, " c "))
            continue;

        g_autofree char *text = write_cell(book, cell);
        int column = column_of(cell, next);
        next = column + 1;
        if (!*text)
            continue;
        for (; commas < MIN(column, TABLE_MAX_COLUMNS); commas++)
            fputc(',', book->csv);
        csv_fwrite(book->csv, text, strlen(text));
        if (column >= TABLE_MAX_COLUMNS)
            break;
    }
    for (; number <= HEAD_ROWS && commas < HEAD_WIDTH; commas++)
        fputc(',', book->csv);
    fputc('\n', book->csv);
    return ftell(book->csv) <= MAX_PART_MIB << 20;
}

bool workbook_write_csv(Workbook *book, guint sheet, gint64 rows, FILE *csv, GError **error)
{
    book->csv = csv;
    book->row = 0;
    book->last_row = MIN(rows, MAX_ROWS);

    bool is_read = each_element(book, book->parts->pdata[sheet], " row ", take_row, error);
    book->csv = NULL;
    return is_read && ((fflush(csv) == 0 && !ferror(csv)) ||
                       fail(error, ERROR_UNAVAILABLE, "There is no room to unpack the workbook."));
}

bool workbook_is_one(int fd)
{
    char magic[4];

    return pread(fd, magic, sizeof magic, 0) == sizeof magic &&
           (!memcmp(magic, "PK\3\4", 4) || !memcmp(magic, "\xD0\xCF\x11\xE0", 4));
}

Workbook *workbook_open(int fd, GError **error)
{
    g_autoptr(Workbook) book = g_new0(Workbook, 1);
    int own = dup(fd);

    if (!(book->zip = zip_fdopen(own, 0, NULL)))
        close(own);
    book->names = g_ptr_array_new_null_terminated(1, g_free, true);
    book->parts = g_ptr_array_new_with_free_func(g_free);
    book->texts = g_ptr_array_new_with_free_func(g_free);
    book->targets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    book->formats = g_hash_table_new(NULL, NULL);
    book->styles = g_array_new(false, false, sizeof(int));

    if (book->zip &&
        !(each_element(book, "xl/_rels/workbook.xml.rels", " Relationship ", take_relation,
                       error) &&
          each_element(book, "xl/workbook.xml", " sheet workbookPr ", take_sheet, error) &&
          each_element(book, "xl/styles.xml", " numFmts cellXfs ", take_styles, error) &&
          each_element(book, "xl/sharedStrings.xml", " si ", take_text, error)))
        return NULL;
    if (!book->names->len)
        return fail(
            error, ERROR_UNSUPPORTED,
            "This is an archive, or a workbook that is old, locked or not Excel's. Save the "
            "sheet as .xlsx or as “CSV UTF-8”.");
    return g_steal_pointer(&book);
}

const char *const *workbook_sheets(const Workbook *book)
{
    return (const char *const *)book->names->pdata;
}

void workbook_free(Workbook *book)
{
    if (book->zip)
        zip_discard(book->zip);
    g_ptr_array_unref(book->names);
    g_ptr_array_unref(book->parts);
    g_ptr_array_unref(book->texts);
    g_hash_table_unref(book->targets);
    g_hash_table_unref(book->formats);
    g_array_unref(book->styles);
    g_free(book);
}
