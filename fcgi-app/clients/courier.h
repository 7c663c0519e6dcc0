/* Carries mail and webhooks, many at once, so that a slow receiver holds up no other. */
#pragma once

#include "base/error.h"

typedef struct courier Courier;

/* `failure` is NULL once the receiver has it. `final` means that trying again would not help. */
typedef void courier_done_fn(const char *id, const char *failure, bool final, void *data);

Courier *courier_new(courier_done_fn *done, void *data);

/* Abandons whatever is still under way, without a word to `done`. */
void courier_free(Courier *courier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Courier, courier_free)

/* Each starts a delivery, and copies its arguments. Any 2xx accepts a POST. */
void courier_post(Courier *courier, const char *id, const char *url, const char *const *headers,
                  const char *body);
void courier_mail(Courier *courier, const char *id, const char *smtp_url, const char *from,
                  const char *to, const char *message);
/* Only connects and logs in. */
void courier_greet(Courier *courier, const char *id, const char *smtp_url);

/* Works until a delivery has ended or the time is up. When idle, a signal ends the wait too. */
void courier_work(Courier *courier, int milliseconds);

bool courier_is_idle(const Courier *courier);
