/* What talking SMTP and IMAP have in common: the login, encryption, and naming a failure. */
#pragma once

#include "base/error.h"

struct mail_server {
    const char *url;   /* NULL for none; it may hold the login */
    const char *login; /* the rest may be NULL */
    const char *password;
    const char *token;   /* of OAuth, in place of a password */
    const char *ca_file; /* trusted in place of the system's bundle */
};

/* For clients/ alone, where `easy` is a libcurl handle and `code` one of its results. */
void mail_server_prepare(const struct mail_server *server, void *easy);

/* A sentence for the owner. `detail` is libcurl's, and `refusal` the server's own words or NULL. */
char *mail_server_explain(int code, const char *detail, const char *refusal);
