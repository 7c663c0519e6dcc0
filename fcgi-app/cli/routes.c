/* shopdesk routes: the route table, for whoever audits what is open to whom. */
#include "api/routes.h"

#include <stdio.h>

#include "cli/command.h"

extern const struct command command_routes;

static bool run(G_GNUC_UNUSED const Settings *settings, int argc, char **argv, GError **error)
{
    static const char *const access[] = {[ACCESS_DENIED] = "nobody",
                                         [ACCESS_PUBLIC] = "public",
                                         [ACCESS_STAFF] = "staff",
                                         [ACCESS_OWNER] = "owner"};

    if (!command_options(&command_routes, NULL, &argc, &argv, error))
        return false;
    for (const struct route *const *table = api_routes; *table; table++) {
        for (const struct route *route = *table; route->method; route++)
            printf("%-7s%-7s%-7s%s\n", access[route->access],
                   route->pool == POOL_AGENT ? "agent" : "desk", route->method, route->path);
    }
    return true;
}

const struct command command_routes = {
    .name = "routes",
    .about = "List the HTTP routes: who may call each, its pool, method and path",
    .run = run,
};
