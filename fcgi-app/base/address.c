#include "base/address.h"

#include <string.h>

char *address_to_listen_on(const Settings *settings)
{
    bool bare_ipv6 = strchr(settings->host, ':') && *settings->host != '[';
    return g_strdup_printf(bare_ipv6 ? "[%s]:%d" : "%s:%d", settings->host, settings->port);
}

char *address_local_url(const Settings *settings)
{
    g_autofree char *address = address_to_listen_on(settings);

    return g_str_equal(settings->host, "0.0.0.0")
               ? g_strdup_printf("http://127.0.0.1:%d", settings->port)
               : g_strconcat("http://", address, NULL);
}

char *address_site_url(const Settings *settings)
{
    return settings->public_url ? g_strdup(settings->public_url) : address_local_url(settings);
}
