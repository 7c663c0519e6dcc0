/* The command parser, given a whole small catalogue as its shortlist. */
#include "intake/stock/command.h"

static char *read_case_file(const char *name)
{
    g_autofree char *path = g_build_filename("tests", "cases", name, NULL);
    char *text = NULL;

    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return text;
}

static json_object *load_catalogue(void)
{
    g_autofree char *text = read_case_file("stock-catalogue.json");
    g_autofree char *shop =
        g_strdup_printf("{\"suppliers\": [\"Northgate Wholesale\"], \"products\": %s}", text);

    return json_parse(shop, -1, NULL);
}

/* "add 2 Mug; set 0 Cup", or "ask" where there are no rows. */
static char *summarise(json_object *rows)
{
    GString *summary = g_string_new(NULL);

    JSON_FOREACH (row, rows)
        g_string_append_printf(summary, "%s%s %g %s", row_index ? "; " : "",
                               json_get_text(row, "op"), json_get_double(row, "quantity"),
                               json_get_text(row, "product"));
    if (summary->len == 0)
        g_string_assign(summary, "ask");
    return g_string_free(summary, FALSE);
}

static void check(json_object *catalogue, const char *text, const char *expected)
{
    g_autoptr(json_object) result = command_parse(text, catalogue, NULL);
    g_autofree char *found = summarise(json_get(result, "rows"));

    g_assert_true(!json_get(result, "rows") != !json_get(result, "question"));
    if (!g_str_equal(found, expected)) {
        g_test_message("%s: wanted %s, got %s", text, expected,
                       json_get_text(result, "question") ?: found);
        g_test_fail();
    }
}

static void test_phrases(void)
{
    g_autoptr(json_object) catalogue = load_catalogue();
    g_autofree char *text = read_case_file("stock-phrases.txt");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);

    for (char **line = lines; *line; line++) {
        g_auto(GStrv) sides = g_strsplit(*line, " => ", 2);

        if (**line && **line != '#')
            check(catalogue, sides[0], sides[1]);
    }
}

/* Whatever digits a name holds, they are never taken for the quantity, nor the quantity for them.
 */
static void test_any_name_with_any_quantity(void)
{
    static const int quantities[] = {1, 4, 7, 8, 12, 14, 15, 27, 65, 500};
    g_autoptr(json_object) catalogue = load_catalogue();

    JSON_FOREACH (product, json_get(catalogue, "products")) {
        const char *name = json_get_text(product, "name");
        g_autofree char *bare = g_strconcat("add ", name, NULL);

        check(catalogue, bare, "ask");
        for (size_t i = 0; i < G_N_ELEMENTS(quantities); i++) {
            g_autofree char *add = g_strdup_printf("add %d %s", quantities[i], name);
            g_autofree char *set = g_strdup_printf("set %s to %d", name, quantities[i]);
            g_autofree char *was_set = g_strdup_printf("set %d %s", quantities[i], name);

            check(catalogue, add, add);
            check(catalogue, set, was_set);
        }
    }
}

static void test_a_question_names_the_choices(void)
{
    g_autoptr(json_object) catalogue = load_catalogue();
    g_autoptr(json_object) result = command_parse("add 3 crisps", catalogue, NULL);

    g_assert_cmpstr(
        json_get_text(result, "question"), ==,
        "Which do you mean by “crisps”: Salt and Vinegar Crisps or Cheese & Onion Crisps?");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stock-command/phrases", test_phrases);
    g_test_add_func("/stock-command/any-name-with-any-quantity", test_any_name_with_any_quantity);
    g_test_add_func("/stock-command/question-names-choices", test_a_question_names_the_choices);
    return g_test_run();
}
