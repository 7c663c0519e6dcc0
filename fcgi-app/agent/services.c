#include "agent/services.h"

#include "agent/faq_library.h"
#include "agent/planner.h"
#include "text/replies.h"

Services *services_new(const Settings *settings, Db *db, GError **error)
{
    struct planner *builtin = replies_load(error) ? builtin_planner_new(error) : NULL;
    if (!builtin)
        return NULL;

    Services *services = g_new(Services, 1);
    *services = (Services){
        .settings = settings,
        .db = db,
        .http = http_new(),
        .faq = faq_library_new(),
        .builtin = builtin,
        .planner = model_planner_new(settings, builtin),
    };
    return services;
}

void services_free(Services *services)
{
    if (services->planner != services->builtin)
        services->planner->free(services->planner);
    services->builtin->free(services->builtin);
    faq_library_free(services->faq);
    http_free(services->http);
    g_free(services);
}
