/* The readers of words, numbers, money, dates and languages. */
#include "text/date.h"
#include "text/language.h"
#include "text/money.h"
#include "text/number.h"
#include "text/units.h"
#include "text/words.h"

static void test_pieces(void)
{
    static const char *const cases[][2] = {
        {"X15", "X"},        {"15W", "15"}, {"we’re in", "we’re"},          {"dogs' bed", "dogs"},
        {"d'été!", "d'été"}, {"€€", "€"},   {"Zoe\u0308-Ann", "Zoe\u0308"}, {"दाल 5", "दाल"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *text = cases[i][0];
        g_autofree char *piece = g_strndup(text, words_skip_piece(text) - text);

        g_assert_cmpstr(piece, ==, cases[i][1]);
    }
}

static void test_folding(void)
{
    g_autofree char *folded = words_fold("Zoë’s ＸL दाल");
    g_auto(GStrv) words = words_split("Don't e-mail Zoë"), broken = words_split("A\xc3 b\xff");

    g_assert_cmpstr(folded, ==, "zoes xl दाल");
    g_assert_cmpstrv(words, ((const char *[]){"dont", "e", "mail", "zoe", NULL}));
    g_assert_cmpstrv(broken, ((const char *[]){"a", "b", NULL}));
}

static void test_digits(void)
{
    static const struct {
        const char *text;
        char usual_mark;
        double value;
        const char *rest;
    } cases[] = {
        {"1,299", '.', 1299, ""},  {"1,299", ',', 1.299, ""},     {"1.299,50 €", '.', 1299.5, " €"},
        {"0,500", '.', 0.5, ""},   {"0.500", ',', 0.5, ""},       {"1,00,000", '.', 100000, ""},
        {"2,5kg", '.', 2.5, "kg"}, {"1'299.50", '.', 1299.5, ""}, {"1.2.3", '.', 1.2, ".3"},
        {"12.", '.', 12, "."},     {"1.000.000", '.', 1e6, ""},   {"x1", '.', 0, "x1"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct number number = number_read(cases[i].text, cases[i].usual_mark);

        g_assert_cmpfloat(number.value, ==, cases[i].value);
        g_assert_cmpstr(cases[i].text + number.length, ==, cases[i].rest);
    }
}

static const char *word_at(void *words, int index)
{
    return index < (int)g_strv_length(words) ? ((char **)words)[index] : "";
}

static void test_words(void)
{
    static const struct {
        const char *text;
        double value;
        int words;
    } cases[] = {
        {"twenty - five mice", 25, 3},
        {"a hundred and five", 105, 4},
        {"half a dozen", 6, 3},
        {"two dozen and a half", 30, 5},
        {"one point five", 1.5, 3},
        {"twenty first of may", 21, 2},
        {"five twenty", 5, 1},
        {"two thousand three hundred", 2300, 4},
        {"a mouse", 0, 0},
        {"half the stock", 0, 0},
        {"a grand total", 0, 0},
        {"dozens of them", 0, 0},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(GStrv) words = g_strsplit(cases[i].text, " ", -1);
        struct spelled_number number = number_read_spelled((struct word_source){word_at, words}, 0);

        g_assert_cmpfloat(number.value, ==, cases[i].value);
        g_assert_cmpint(number.end, ==, cases[i].words);
    }
}

static void test_money(void)
{
    g_assert_cmpstr(money_currency("bucks"), ==, "$");
    g_assert_cmpstr(money_currency("thb"), ==, "thb");
    g_assert_null(money_currency("all"));
    g_assert_cmpuint(money_sign_length("US$5"), ==, 3);
    g_assert_cmpuint(money_sign_length("Rs. 5"), ==, 3);
    g_assert_cmpuint(money_sign_length("Europe"), ==, 0);
    g_assert_cmpstr(money_likeliest_code("£"), ==, "gbp");
    g_assert_cmpstr(money_find_code("Total (EUR)"), ==, "EUR");
    g_assert_cmpstr(money_find_code("R$ 5"), ==, "BRL");
    g_assert_cmpstr(money_find_code("5,00 zł"), ==, "PLN");
    g_assert_null(money_find_code("Grandeur $5, Rs. 5, 5 kr, ¥5"));
    g_assert_true(money_may_mean("$", "cad") && money_may_mean("₹", "pkr"));
    g_assert_false(money_may_mean("$", "eur") || money_may_mean("usd", "cad"));
}

static void test_dates(void)
{
    static const char *const cases[][2] = {
        {"Date: 3rd March 2026.", "3rd March 2026"},
        {"am 4. März 2026", "4. März 2026"},
        {"Sept 9, 26", "Sept 9, 26"},
        {"no 7 on 2026-01-31T09:00", "2026-01-31"},
        {"INV-12/01/2026", NULL},
        {"Mug 2 10.12 20.24", NULL},
        {"31/02/2026", NULL},
    };
    struct date date;

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *at = date_find(cases[i][0], &date);
        g_autofree char *found = at ? g_strndup(at, date.length) : NULL;

        g_assert_cmpstr(found, ==, cases[i][1]);
    }
    date = date_read("01/02/2025");
    g_assert_cmpint(g_date_get_month(&date.day_first), ==, 2);
    g_assert_cmpint(g_date_get_month(&date.month_first), ==, 1);
    g_assert_cmpint(date_weekday("sunday"), ==, 7);
}

static void test_languages(void)
{
    static const char *const cases[][2] = {
        {"non stick e-bike"},
        {"sale items, sale prices"},
        {"im after den lights"},
        {"van heel pads"},
        {"Le Creuset pour over"},
        {"ship Los Angeles or Las Vegas"},
        {"price per non member"},
        {"iPhone SE, Mac OS, AI"},
        {"hola hola"},
        {"non è arrivato", "it"},
        {"cuanto sale", "es"},
        {"wo ist mein e-bike", "de"},
        {"prijs van een e-bike", "nl"},
        {"avez-vous du sel", "fr"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i][0]);
        g_assert_cmpstr(language_foreign(cases[i][0]), ==, cases[i][1]);
    }
}

static void test_measures(void)
{
    g_assert_cmpstr(unit_symbol("kilos"), ==, "kg");
    g_assert_null(unit_symbol("days"));
    g_assert_cmpint(unit_of("days"), ==, UNIT_NONE);
    g_assert_cmpfloat(unit_worth("days").size, ==, 24 * unit_worth("hr").size);
    g_assert_cmpfloat_with_epsilon(unit_ratio("lb", "oz"), 16, 1e-12);
    g_assert_cmpfloat(unit_ratio("kg", "l"), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/pieces", test_pieces);
    g_test_add_func("/text/folding", test_folding);
    g_test_add_func("/text/digits", test_digits);
    g_test_add_func("/text/words", test_words);
    g_test_add_func("/text/money", test_money);
    g_test_add_func("/text/dates", test_dates);
    g_test_add_func("/text/languages", test_languages);
    g_test_add_func("/text/measures", test_measures);
    return g_test_run();
}
