#include "db/url.h"

#include <glib.h>
#include <libpq-fe.h>
#include <stdbool.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PQconninfoOption, PQconninfoFree)

static const char *value_of(const PQconninfoOption *options, const char *keyword)
{
    for (; options && options->keyword; options++) {
        if (g_str_equal(options->keyword, keyword))
            return options->val;
    }
    return NULL;
}

char *db_url_part(const char *connection, const char *keyword)
{
    g_autoptr(PQconninfoOption) options = PQconninfoParse(connection ?: "", NULL);
    return g_strdup(value_of(options, keyword));
}

char **db_url_environment(const char *connection)
{
    g_autoptr(PQconninfoOption) options = PQconninfoParse(connection, NULL);
    char **env = g_environ_setenv(g_get_environ(), "PGTARGETSESSIONATTRS", "read-write", true);

    for (const PQconninfoOption *option = options; option && option->keyword; option++) {
        if (option->val && option->envvar)
            env = g_environ_setenv(env, option->envvar, option->val, true);
    }
    return env;
}

/* Hosts and ports may each be a list, and one port may serve every host. */
static void append_servers(GString *url, const char *host_list, const char *port_list)
{
    g_auto(GStrv) hosts = g_strsplit(host_list ?: "", ",", -1);
    g_auto(GStrv) ports = g_strsplit(port_list ?: "", ",", -1);
    size_t port_count = g_strv_length(ports);

    for (size_t i = 0; hosts[i]; i++) {
        g_autofree char *host = g_uri_escape_string(hosts[i], ":", false);
        g_string_append_printf(url, strchr(host, ':') ? "%s[%s]" : "%s%s", i ? "," : "", host);
        if (port_count && *ports[i % port_count])
            g_string_append_printf(url, ":%s", ports[i % port_count]);
    }
}

char *db_url_for(const char *connection, struct db_login login)
{
    g_autoptr(PQconninfoOption) options = PQconninfoParse(connection, NULL);
    g_autofree char *port = g_strdup_printf("%d", login.port);
    const char *database = value_of(options, "dbname") ?: value_of(options, "user");
    const char *tls = value_of(options, "sslmode");
    GString *url = g_string_new("postgresql://");

    g_string_append_uri_escaped(url, login.user, NULL, false);
    if (login.password)
        g_string_append_uri_escaped(g_string_append_c(url, ':'), login.password, NULL, false);
    g_string_append_c(url, '@');
    if (login.host)
        append_servers(url, login.host, port);
    else
        append_servers(url, value_of(options, "host"), value_of(options, "port"));
    g_string_append_uri_escaped(g_string_append_c(url, '/'), database ?: "", NULL, false);
    if (tls)
        g_string_append_printf(url, "?sslmode=%s", tls);
    return g_string_free(url, false);
}
