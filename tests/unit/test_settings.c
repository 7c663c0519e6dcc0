#include <unistd.h>

#include "base/settings.h"

static Settings *load(const char *text, gssize length, GError **error)
{
    g_autofree char *path = NULL;

    close(g_file_open_tmp(NULL, &path, NULL));
    g_file_set_contents_full(path, text, length, G_FILE_SET_CONTENTS_NONE, 0600, NULL);

    Settings *settings = settings_load(path, error);
    unlink(path);
    return settings;
}

static void test_a_file_reads_alike_however_it_is_saved(void)
{
    const char *const files[] = {
        "PORT=81\nLLM_API_KEY=a=b #c\n",
        "\uFEFFPORT=81\r\nLLM_API_KEY=a=b #c\r\n",
        "PORT=81\rLLM_API_KEY=a=b #c",
        "# mine\n\n  export PORT = '81'\nLLM_API_KEY=\"a=b #c\"  \n",
    };

    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(Settings) settings = load(files[i], -1, NULL);
        g_assert_cmpint(settings->port, ==, 81);
        g_assert_cmpstr(settings->llm_api_key, ==, "a=b #c");
    }
}

static void test_utf16_is_named(void)
{
    g_autoptr(GError) error = NULL;

    g_assert_null(load("\xff\xfeP\0O\0", 6, &error));
    g_assert_nonnull(strstr(error->message, "UTF-8"));
}

static void test_the_environment_wins(void)
{
    g_setenv("PORT", "82", true);
    g_autoptr(Settings) settings = load("PORT=81", -1, NULL);
    g_unsetenv("PORT");

    g_assert_cmpint(settings->port, ==, 82);
}

static void test_hugging_faces_token_goes_to_its_router_alone(void)
{
    g_autoptr(Settings) router = load("HF_TOKEN=secret", -1, NULL);
    g_autoptr(Settings) other =
        load("HF_TOKEN=secret\nLLM_BASE_URL=http://127.0.0.1/v1/", -1, NULL);

    g_assert_cmpstr(router->llm_api_key, ==, "secret");
    g_assert_null(other->llm_api_key);
    g_assert_cmpstr(other->llm_base_url, ==, "http://127.0.0.1/v1");
}

int main(int argc, char **argv)
{
    /* Whatever the developer has set for a shop of their own. */
    clearenv();
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/settings/as-saved", test_a_file_reads_alike_however_it_is_saved);
    g_test_add_func("/settings/utf16", test_utf16_is_named);
    g_test_add_func("/settings/environment", test_the_environment_wins);
    g_test_add_func("/settings/hf-token", test_hugging_faces_token_goes_to_its_router_alone);
    return g_test_run();
}
