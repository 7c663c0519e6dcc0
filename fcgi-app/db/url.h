/* Connection strings for other programs. */
#pragma once

struct db_login {
    const char *user;
    const char *password;
    const char *host; /* NULL keeps the server that the connection string names */
    int port;
};

/* A URL for the database of a libpq connection string, under another login. */
char *db_url_for(const char *connection, struct db_login login);
