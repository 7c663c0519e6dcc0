/* Makes and frees the services. It stands above their parts, which each use services.c. */
#include "agent/services.h"

#include "agent/follow_up.h"
#include "agent/planner.h"
#include "agent/search/library.h"
#include "text/replies.h"

#define WHAT_IS_LOST                                                                               \
    "Questions are matched by their words alone, so many that are worded otherwise than the "      \
    "shop's texts go unanswered."
#define WHAT_IS_LOST_WITH_SERVER                                                                   \
    "Passages are not reranked, and requests are recognised by their words alone."

static void open_encoder(Services *services)
{
    g_autofree char *folder = settings_cache(services->settings->models_dir, "models");
    g_autoptr(GError) error = NULL;
    const char *lost = services->settings->embeddings_url ? WHAT_IS_LOST_WITH_SERVER : WHAT_IS_LOST;

    if (g_str_equal(services->settings->encoder, "off"))
        services->no_encoder = g_strconcat("ENCODER is off. ", lost, NULL);
    else if (!(services->encoder = encoder_open(folder, &error)))
        services->no_encoder =
            g_strconcat("The encoder's files are missing or damaged. ", lost,
                        " Run `shopdesk models`, then restart. ", error->message, NULL);
}

Services *services_new(const Settings *settings, Db *db, GError **error)
{
    return services_new_beside(NULL, settings, db, error);
}

Services *services_new_beside(const Services *host, const Settings *settings, Db *db,
                              GError **error)
{
    g_autoptr(Services) services = g_new(Services, 1);

    *services = (Services){.settings = settings, .db = db, .http = http_new(), .host = host};
    if (host)
        services->encoder = host->encoder;
    else
        open_encoder(services);
    if (!(services->library = library_new(services, error)))
        return NULL;
    if (!replies_load(error) || !(services->builtin = builtin_planner_new(services, error)))
        return NULL;
    if (!(services->follow_ups = follow_up_learn(services, error)))
        return NULL;
    services->planner = model_planner_new(settings, services->builtin);
    return g_steal_pointer(&services);
}

void services_free(Services *services)
{
    if (services->planner != services->builtin)
        services->planner->free(services->planner);
    if (services->builtin)
        services->builtin->free(services->builtin);
    library_free(services->library);
    labeller_free(services->follow_ups);
    if (!services->host)
        encoder_free(services->encoder);
    http_free(services->http);
    g_free(services->no_encoder);
    g_free(services);
}
