/* Carries mail and webhooks, many at once, so that a slow receiver holds up no other. */
#pragma once

#include "clients/mail_server.h"

typedef struct courier Courier;

enum outcome {
    OUTCOME_SENT,
    OUTCOME_PASSING, /* trying again may help */
    OUTCOME_FINAL,   /* it would not */
    OUTCOME_ACCOUNT, /* the mail server would refuse any mail of the shop's */
};

/* `failure` is NULL once the receiver has it. */
typedef void courier_done_fn(const char *id, enum outcome outcome, const char *failure, void *data);

Courier *courier_new(courier_done_fn *done, void *data);

/* Abandons whatever is still under way, without a word to `done`. */
void courier_free(Courier *courier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Courier, courier_free)

/* Each starts a delivery, and copies its arguments. Any 2xx accepts a POST. */
void courier_post(Courier *courier, const char *id, const char *url, const char *const *headers,
                  const char *body);
void courier_mail(Courier *courier, const char *id, const struct mail_server *server,
                  const char *from, const char *to, GBytes *message);

/* Works until a delivery has ended or the time is up. When idle, a signal ends the wait too. */
void courier_work(Courier *courier, int milliseconds);

bool courier_is_idle(const Courier *courier);

/* Only connects and logs in, and waits for that. */
bool courier_greet(const struct mail_server *server, GError **error);
