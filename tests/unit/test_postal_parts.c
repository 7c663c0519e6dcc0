#include "text/postal_parts.h"

static void test_addresses_are_split(void)
{
    static const char *const cases[][3] = {
        {"4 Pine St, Apt 2, Portland, OR 97201", "x\nUS", "4 Pine St|Apt 2|Portland|OR|97201|US"},
        {"10250 Bay Rd\nSan Jose CA 95112-1234\nUSA", NULL,
         "10250 Bay Rd||San Jose|CA|95112-1234|US"},
        {"1 Elm St, Fresno, CA", "x\nUS", "1 Elm St||Fresno|CA||US"},
        {"flat 3, 9 mill lane, leeds, ls1 4ab", "x\nUnited Kingdom",
         "flat 3|9 mill lane|leeds||LS1 4AB|GB"},
        {"Hauptstraße 5, 10115 Berlin, Deutschland", "x\nAT", "Hauptstraße 5||Berlin||10115|DE"},
        {"Kade 1, 1012 AB Amsterdam", "x\nNL", "Kade 1||Amsterdam||1012 AB|NL"},
        {"7 Quay Road", NULL, "7 Quay Road|||||"},
        {"", "", "|||||"},
    };
    static const char *const keys[] = {"address1", "address2", "city",
                                       "region",   "postcode", "country"};

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_object) address = postal_split(cases[i][0], cases[i][1]);
        g_autoptr(GString) parts = g_string_new(NULL);

        for (size_t k = 0; k < G_N_ELEMENTS(keys); k++)
            g_string_append_printf(parts, "%s%s", k ? "|" : "",
                                   json_get_text(address, keys[k]) ?: "");
        g_assert_cmpstr(parts->str, ==, cases[i][2]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/postal/split", test_addresses_are_split);
    return g_test_run();
}
