#include "agent/services.h"

#include "text/wordlist.h"

Index *services_examples(const Services *services, const struct example *examples, size_t count,
                         size_t labels, GError **error)
{
    g_autofree char *models = settings_cache(services->settings->models_dir, "models");
    g_autofree char *indexes = settings_cache(services->settings->index_dir, "index");

    return examples_index(examples, count, labels, services->encoder,
                          (const char *[]){models, indexes, NULL}, error);
}

Labeller *services_labeller(const Services *services, const struct example *examples, size_t count,
                            size_t labels, GError **error)
{
    return labeller_new(services_examples(services, examples, count, labels, error),
                        services->encoder);
}

Labeller *services_learn_list(const Services *services, const char *list, const char *const *groups,
                              size_t count, GError **error)
{
    g_autoptr(GArray) examples = g_array_new(FALSE, FALSE, sizeof(struct example));

    for (guint label = 0; label < count; label++)
        for (const char *const *text = wordlist_phrases(list, groups[label]); *text; text++)
            g_array_append_vals(examples, &(struct example){*text, label}, 1);
    return services_labeller(services, (void *)examples->data, examples->len, count, error);
}
