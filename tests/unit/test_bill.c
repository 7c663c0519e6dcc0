/* The bill parser, the matching of its rows, and the check on a model's reading of a bill. */
#include <math.h>
#include <string.h>

#include "intake/bill/answer.h"

static char *read_case_file(const char *name)
{
    g_autofree char *path = g_build_filename("tests", "cases", name, NULL);
    char *text = NULL;

    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static const char *shown(json_object *object, const char *key)
{
    return json_object_get_string(json_get(object, key)) ?: "-";
}

static json_object *products;

static json_object *whole_catalogue(G_GNUC_UNUSED const char *description, G_GNUC_UNUSED void *data)
{
    return catalogue_merge(NULL, products);
}

static const struct bill_shop shop = {whole_catalogue};

/* The bill in the notation of the case file, with just those fields of the head that it names. */
static char *summarise(json_object *bill, const char *expected)
{
    static const char *const fields[] = {"supplier", "number", "date", "total"};
    GString *summary = g_string_new(NULL);
    double sum = json_get_double(bill, "extras");

    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (strstr(expected, fields[i]))
            g_string_append_printf(summary, "=> %s %s\n", fields[i], shown(bill, fields[i]));
    JSON_FOREACH (row, json_get(bill, "rows")) {
        gint64 id = json_get_int(row, "product_id");

        g_string_append_printf(summary, "=> %s%s | %s | %s%s\n",
                               g_str_equal(shown(row, "op"), "remove") ? "out " : "",
                               shown(row, "quantity"), shown(row, "amount"),
                               id ? shown(json_at(products, id - 1), "name") : "-",
                               json_get(row, "doubt") ? " ?" : "");
        sum += json_get_double(row, "amount");
    }
    if (json_get(bill, "total") && fabs(sum - json_get_double(bill, "total")) < 0.005)
        g_string_append(summary, "=> agrees\n");
    if (json_length(json_get(bill, "warnings")) > 0)
        g_string_append(summary, "=> warns\n");
    return g_string_free(summary, FALSE);
}

static void test_layouts(void)
{
    g_autofree char *file = read_case_file("bill-layouts.txt");
    g_auto(GStrv) cases =
        g_regex_split_simple("^----\\n|^# [A-Za-z].*\\n", file, G_REGEX_MULTILINE, 0);

    for (char **one = cases; *one; one++) {
        const char *expected = strstr(*one, "=> ");
        g_autofree char *text = g_strndup(*one, expected ? expected - *one : 0);
        g_autoptr(json_object) bill = bill_parse(text, false, &shop);
        g_autofree char *found = summarise(bill, expected ?: "");

        if (!g_str_equal(found, expected ?: "")) {
            g_test_message("%s\nbut read\n%s%s", *one, found, json_dump(bill));
            g_test_fail();
        }
    }
}

static void test_only_a_scanned_total_is_mended(void)
{
    const char *text = "Mug 4 x 25.00 100.00\nSubtotal 100.00\nVAT 20.00\nTotal 128.00";
    g_autoptr(json_object) typed = bill_parse(text, false, NULL);
    g_autoptr(json_object) scanned = bill_parse(text, true, NULL);

    g_assert_cmpfloat(json_get_double(typed, "total"), ==, 128);
    g_assert_cmpfloat(json_get_double(scanned, "total"), ==, 120);
    g_assert_nonnull(strstr(json_dump(json_get(scanned, "warnings")), "read as 128.00"));
}

static void test_sections_give_a_total_that_cannot_be_read(void)
{
    g_autoptr(json_object) bill =
        bill_parse("Loaf 5 x 2.10 10.50\nTotal zero-rated 10.50\nBun 20 x 0.70 14.00\n"
                   "Total excl. tax 14.00\nTax 0.84\nTotal incl. tax 14.84\nTotal Payable",
                   true, NULL);

    g_assert_cmpfloat(json_get_double(bill, "total"), ==, 25.34);
    g_assert_nonnull(strstr(json_dump(json_get(bill, "warnings")), "read as 14.84"));
}

#define BILL                                                                                       \
    "Northgate\nMechType Pro 4 X 87.00 = 348.00\nTabPro 12 1 X 480.00 = 480.00\nTotal 828.00"
#define ROW_1                                                                                      \
    "{\"description\": \"MechType Pro\", \"quantity\": 4, \"unit_cost\": 87, \"amount\": 348}"
#define ROW_2 "{\"product\": \"tabpro 12\", \"qty\": \"1\", \"amount\": 480}"

static void test_a_faithful_answer_is_taken(void)
{
    g_autoptr(json_object) bill = answer_parse(
        "Here:\n```json\n{\"rows\": [" ROW_1 "," ROW_2 "]}\n```", BILL, false, &shop, NULL);

    g_assert_cmpuint(json_length(json_get(bill, "rows")), ==, 2);
    g_assert_cmpfloat(json_get_double(bill, "total"), ==, 828);
}

static void test_an_unfaithful_answer_is_refused(void)
{
    static const char *const answers[][2] = {
        {"I cannot help with that.", "no rows"},
        {"{\"rows\": [1, null]}", "row 1 is not on the bill"},
        {"{\"rows\": [" ROW_1 ", {\"description\": \"Gold bar\", \"quantity\": 1}]}",
         "row 2 is not"},
        {"{\"rows\": [{\"description\": \"MechType Pro\", \"quantity\": 400}]}", "row 1 is not"},
        {"{\"rows\": [" ROW_1 "]}", "do not add up"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++) {
        g_autoptr(GError) error = NULL;

        g_assert_null(answer_parse(answers[i][0], BILL, false, &shop, &error));
        g_assert_nonnull(strstr(error->message, answers[i][1]));
    }
}

int main(int argc, char **argv)
{
    g_autofree char *catalogue = read_case_file("stock-catalogue.json");

    products = json_parse(catalogue, -1, NULL);
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/bill/layouts", test_layouts);
    g_test_add_func("/bill/mended-total", test_only_a_scanned_total_is_mended);
    g_test_add_func("/bill/total-of-sections", test_sections_give_a_total_that_cannot_be_read);
    g_test_add_func("/bill/faithful-answer", test_a_faithful_answer_is_taken);
    g_test_add_func("/bill/unfaithful-answer", test_an_unfaithful_answer_is_refused);
    return g_test_run();
}
