#include "base/address.h"

#include <string.h>

char *address_join(const char *host, int port)
{
    bool bare_ipv6 = strchr(host, ':') && *host != '[';
    return g_strdup_printf(bare_ipv6 ? "[%s]:%d" : "%s:%d", host, port);
}

char *address_local_url(const Settings *settings)
{
    g_autofree char *address = address_join(settings->host, settings->port);

    return g_str_equal(settings->host, "0.0.0.0")
               ? g_strdup_printf("http://127.0.0.1:%d", settings->port)
               : g_strconcat("http://", address, NULL);
}

char *address_site_url(const Settings *settings)
{
    return settings->public_url ? g_strdup(settings->public_url) : address_local_url(settings);
}
