#include "intake/bill/csv.h"

#include <csv.h>
#include <string.h>

#include "base/text.h"
#include "intake/bill/header.h"

#define MAX_HEAD_LINES 60
/* Without a header: a name, then only figures, with no space after any comma. */
#define BARE_RECORD                                                                                \
    "^(?:[\\w-]+,)?(?:\"[^\"]*\"|[^,]*[^,\\d\\s](?:[^,]*(?=,\\d+,\\d))?),\\d+(?:,[\\d.]+)*\\s*$"

struct records {
    GString *text;
    GPtrArray *fields;
    size_t columns;
};

static bool are_halves_of_a_sum(const char *left, const char *right)
{
    return *left && g_ascii_isdigit(left[strlen(left) - 1]) && !strpbrk(left, ". ") &&
           strspn(right, "0123456789") == 3 && (right[3] == '.' || !right[3]);
}

static void join_fields(GPtrArray *fields, size_t second)
{
    g_autofree char *left = fields->pdata[second - 1];

    fields->pdata[second - 1] = g_strconcat(left, ",", fields->pdata[second], NULL);
    g_ptr_array_remove_index(fields, second);
}

/* A comma that nobody quoted, in "Tea, Green" or "1,900.00", makes a field too many. */
static void rejoin(GPtrArray *fields, size_t wanted)
{
    char **field = (char **)fields->pdata;

    while (fields->len > wanted && !*field[fields->len - 1])
        g_ptr_array_remove_index(fields, fields->len - 1);
    for (size_t i = fields->len; i-- > 1 && fields->len > wanted;)
        if (field[i][0] == ' ' && g_ascii_isalpha(field[i][1]))
            join_fields(fields, i);
    for (size_t i = fields->len; i-- > 1 && fields->len > wanted;)
        if (are_halves_of_a_sum(field[i - 1], field[i]))
            join_fields(fields, i);
}

static void take_field(void *bytes, size_t length, void *data)
{
    struct records *records = data;

    g_ptr_array_add(records->fields, g_strdelimit(g_strndup(bytes ?: "", length), "\r\n\t|;", ' '));
}

static void take_record(G_GNUC_UNUSED int last, void *data)
{
    struct records *records = data;

    rejoin(records->fields, records->columns);
    for (size_t i = 0; i < records->fields->len; i++)
        g_string_append_printf(records->text, "%s%s", i ? " | " : "",
                               (char *)records->fields->pdata[i]);
    g_string_append_c(records->text, '\n');
    g_ptr_array_set_size(records->fields, 0);
}

static int is_never_space(G_GNUC_UNUSED unsigned char c)
{
    return false;
}

static char *rewrite(const char *text, char separator, size_t columns)
{
    g_autoptr(GPtrArray) fields = g_ptr_array_new_with_free_func(g_free);
    struct records records = {g_string_new(NULL), fields, columns};
    struct csv_parser parser;

    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
    /* rejoin() goes by the space after a comma, which matters only where nothing is quoted. */
    if (!strstr(text, ", \""))
        csv_set_space_func(&parser, is_never_space);
    csv_parse(&parser, text, strlen(text), take_field, take_record, &records);
    csv_fini(&parser, take_field, take_record, &records);
    csv_free(&parser);
    return g_string_free(records.text, FALSE);
}

/* How many columns the line names with this separator between them, or 0. */
static size_t count_columns(const char *text, char separator)
{
    g_autofree char *barred = rewrite(text, separator, G_MAXSIZE);
    g_autoptr(GArray) lines = lines_split(barred);
    struct header header;

    return lines->len == 1 && header_read(line_at(lines, 0), &header) && line_at(lines, 0)->bars > 0
               ? line_at(lines, 0)->bars + 1
               : 0;
}

char *csv_with_bars(const char *text)
{
    g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", MAX_HEAD_LINES + 1);
    size_t count = MIN(g_strv_length(lines), MAX_HEAD_LINES), columns;

    for (size_t i = 0; i < count; i++)
        for (const char *separator = ",;\t"; *separator; separator++)
            if (strchr(lines[i], *separator) && !strpbrk(lines[i], "0123456789|") &&
                (*separator == ',' || strchr(text, '"')) &&
                (columns = count_columns(lines[i], *separator)))
                return rewrite(text, *separator, columns);
    for (size_t i = 0; i < count; i++)
        if (strlen(lines[i]) < 400 && text_matches(lines[i], BARE_RECORD))
            return rewrite(text, ',', G_MAXSIZE);
    return NULL;
}
