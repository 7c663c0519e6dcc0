/* What a worker keeps from one turn to the next. All of it can be rebuilt. */
#pragma once

#include "base/settings.h"
#include "clients/http.h"
#include "db/db.h"
#include "search/labeller.h"

typedef struct services {
    const Settings *settings;
    Db *db;
    Http *http;
    Encoder *encoder;            /* NULL if it is off, or its files are missing */
    char *no_encoder;            /* why, and what is lost by that */
    const struct services *host; /* whose the encoder is; NULL if it is our own */
    struct library *library;
    Labeller *follow_ups; /* see agent/follow_up.h */
    struct planner *builtin;
    struct planner *planner; /* for customers: the model's if one is set up, else `builtin` */
    gint64 warm_after;       /* monotonic time before which this worker wakes no endpoint again */
} Services;

/* Does what is costly but needs no connection, so that forked workers share it. Borrows `db`. */
Services *services_new(const Settings *settings, Db *db, GError **error);

/* The same for another thread. It borrows the host's encoder, which is 24 MiB. */
Services *services_new_beside(const Services *host, const Settings *settings, Db *db,
                              GError **error);

void services_free(Services *services);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Services, services_free)

/* These use this worker's encoder, if it has one. Call them before the fork. */
Index *services_examples(const Services *services, const struct example *examples, size_t count,
                         size_t labels, GError **error);
Labeller *services_labeller(const Services *services, const struct example *examples, size_t count,
                            size_t labels, GError **error);

/* The same from a word list, with one of its groups for each label. */
Labeller *services_learn_list(const Services *services, const char *list, const char *const *groups,
                              size_t count, GError **error);
