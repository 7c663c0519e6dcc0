/* The connection string that `shopdesk report-login` prints. */
#include <glib.h>

#include "db/url.h"

static void test_keeps_the_server(void)
{
    static const char *const cases[][2] = {
        {"postgresql://owner:secret@db.example:6543/shop?sslmode=require",
         "postgresql://reader:p%40ss@db.example:6543/shop?sslmode=require"},
        {"host=/run/postgresql user=shop password=secret",
         "postgresql://reader:p%40ss@%2Frun%2Fpostgresql/shop"},
        {"postgresql://a,[::1]:5433/my%20shop",
         "postgresql://reader:p%40ss@a,[::1]:5433/my%20shop"},
        {"host=a,b port=5433 dbname=shop", "postgresql://reader:p%40ss@a:5433,b:5433/shop"},
        {"dbname=shop", "postgresql://reader:p%40ss@/shop"},
    };

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *url = db_url_for(cases[i][0], (struct db_login){"reader", "p@ss"});
        g_assert_cmpstr(url, ==, cases[i][1]);
    }
}

static void test_takes_another_server(void)
{
    g_autofree char *url =
        db_url_for("host=/tmp dbname=shop", (struct db_login){"reader", NULL, "::1", 5433});
    g_assert_cmpstr(url, ==, "postgresql://reader@[::1]:5433/shop");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/url/keeps-the-server", test_keeps_the_server);
    g_test_add_func("/url/takes-another-server", test_takes_another_server);
    return g_test_run();
}
