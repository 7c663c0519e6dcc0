/* The import readers: notations, and tables that are cut anywhere. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "intake/import/notation.h"
#include "intake/import/text_file.h"

struct reading {
    const char *text;
    enum notation possible;
    const char *value; /* under a decimal comma, with the day first */
};

static void check(const struct reading *reading, bool is_time)
{
    g_autoptr(Notations) notations = notations_new();
    g_autoptr(GString) out = g_string_new(NULL);

    for (; reading->text; reading++) {
        g_test_message("%s", reading->text);
        g_assert_cmpint((is_time ? notation_time : notation_number)(notations, reading->text,
                                                                    DECIMAL_COMMA | DAY_FIRST, out),
                        ==, reading->possible);
        if (reading->value)
            g_assert_cmpstr(out->str, ==, reading->value);
    }
}

static void test_numbers(void)
{
    static const struct reading readings[] = {
        {"12", NOTATION_PLAIN, "12"},
        {"1,299", EITHER_DECIMAL, "1.299"},
        {"1.299", EITHER_DECIMAL, "1299"},
        {"0.125", DECIMAL_POINT, "0.125"},
        {"$1,299", DECIMAL_POINT, "1299"},
        {"1.234,5 €", DECIMAL_COMMA, "1234.5"},
        {"1 234,50", DECIMAL_COMMA, "1234.50"},
        {"CHF 1’234.50", DECIMAL_POINT, "1234.50"},
        {"₹1,00,000.00", DECIMAL_POINT, "100000.00"},
        {"(4.50)", DECIMAL_POINT, "-4.50"},
        {"12,- €", NOTATION_PLAIN, "12"},
        {"12 pcs", NOTATION_PLAIN, "12"},
        {"1.2E+3", NOTATION_PLAIN, "1.2E+3"},
        {"."},
        {"1,2,3"},
        {"12 34"},
        {"5k"},
        {"3 BOX"},
        {"10-20"},
        {"NaN"},
        {0},
    };
    check(readings, false);
}

static void test_times(void)
{
    static const struct reading readings[] = {
        {"2025-03-14T09:14:02.5+05:30", NOTATION_PLAIN, "2025-03-14 09:14:02.5+05:30"},
        {"01/02/2025", EITHER_ORDER, "2025-02-01 00:00:00"},
        {"14/3/25 9:05", DAY_FIRST, "2025-03-14 09:05:00"},
        {"3/14/2025 12:05 AM", MONTH_FIRST, "2025-03-14 00:05:00"},
        {"01.02.2025", NOTATION_PLAIN, "2025-02-01 00:00:00"},
        {"Fri, 14 Mar 2025 09:14:02 GMT", NOTATION_PLAIN, "2025-03-14 09:14:02Z"},
        {"March 2nd, 2025", NOTATION_PLAIN, "2025-03-02 00:00:00"},
        {"45730,5", NOTATION_PLAIN, "2025-03-14 12:00:00"},
        {"20250314", NOTATION_PLAIN, "2025-03-14"},
        {"1741943642000", NOTATION_PLAIN, "2025-03-14 09:14:02Z"},
        {"2025-02-29"},
        {"13/13/2025"},
        {"2025-03-14 25:00"},
        {"1 Smarch 2025"},
        {"soon"},
        {0},
    };
    check(readings, true);
}

static bool collect(const struct table_row *row, void *seen, GError **error G_GNUC_UNUSED)
{
    g_string_append_printf(seen, "%d", (int)row->number);
    for (int i = 0; i < row->count; i++)
        g_string_append_printf(seen, "<%s>", row->cells[i]);
    return true;
}

static int recognise(const struct table_row *row, void *data G_GNUC_UNUSED)
{
    return g_str_equal(row->cells[0], "sku");
}

static void test_any_cut_gives_the_same_csv_rows(void)
{
    const char *text = "Stock; all; of; it\r\n\r\nsku;name\r\n'07;\"a;\"\"b\r\nc\"\rB;27\" café";
    size_t length = strlen(text);

    for (size_t cut = 0; cut <= length; cut++) {
        g_autoptr(GString) seen = g_string_new(NULL);
        const struct table_sink sink = {recognise, collect, collect, seen};
        g_autoptr(CsvTable) table = csv_table_new(text, length, &sink);

        g_assert_true(csv_table_feed(table, text, cut, NULL) &&
                      csv_table_feed(table, text + cut, length - cut, NULL) &&
                      csv_table_end(table, NULL));
        g_assert_cmpstr(seen->str, ==, "3<sku><name>4<07><a;\"b\r\nc>5<B><27\" café>");
    }
}

static char *read_json(const char *text, size_t cut)
{
    g_autoptr(GString) seen = g_string_new(NULL);
    const struct table_sink sink = {recognise, collect, collect, seen};
    g_autoptr(JsonTable) table = json_table_new(&sink);
    bool is_read = json_table_feed(table, text, cut, NULL) &&
                   json_table_feed(table, text + cut, strlen(text) - cut, NULL) &&
                   json_table_end(table, NULL);

    return is_read ? g_strdup(seen->str) : NULL;
}

#define FIRST "{\"a\": \"}\\\"]\", \"b\": [{\"c\": 1.50}, {\"c\": 2}]}"
#define SECOND "{\"a\": null}"

static void test_any_wrapping_and_cut_give_the_same_json_rows(void)
{
    const char *texts[] = {"[" FIRST " , " SECOND "]", FIRST "\n" SECOND "\n",
                           "{\"page\": [1], \"orders\": [" FIRST "," SECOND "], \"next\": {}}"};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        for (size_t cut = 0; cut <= strlen(texts[i]); cut++) {
            g_autofree char *rows = read_json(texts[i], cut);
            g_assert_cmpstr(rows, ==, "1<a><b.c>1<}\"]><1.50>1<}\"]><2>22");
        }
    }
}

static void test_malformed_json_is_refused(void)
{
    const char *texts[] = {"[{} {}]", "[{},]", "[{}", "[{}}", "[1]",
                           "[[{}]]",  "{} x",  "{]",  "[,{}]"};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_assert_null(read_json(texts[i], 0));
}

static void ignore_progress(G_GNUC_UNUSED double share, G_GNUC_UNUSED void *data)
{
}

static void test_a_code_fence_is_named_only_where_it_harms(void)
{
    const char *texts[] = {"```json\r\n[{}]\r\n```", "\n```\n {}\n```", "```json {}```",
                           "```csv\nsku,name\nA,Mug\n```\n"};

    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GString) seen = g_string_new(NULL);
        g_autoptr(GError) error = NULL;
        struct text_file file = {memfd_create("import", 0), NULL, ignore_progress};

        g_assert_cmpint(write(file.fd, texts[i], strlen(texts[i])), >, 0);
        text_file_read(&file, &(struct table_sink){recognise, collect, collect, seen}, &error);
        g_assert_true(strchr(texts[i], '{') ? error && strstr(error->message, "fence") : !error);
        close(file.fd);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/numbers", test_numbers);
    g_test_add_func("/import/times", test_times);
    g_test_add_func("/import/csv-cuts", test_any_cut_gives_the_same_csv_rows);
    g_test_add_func("/import/json-cuts", test_any_wrapping_and_cut_give_the_same_json_rows);
    g_test_add_func("/import/json-malformed", test_malformed_json_is_refused);
    g_test_add_func("/import/code-fence", test_a_code_fence_is_named_only_where_it_harms);
    return g_test_run();
}
