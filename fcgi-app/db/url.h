/* Connection strings for other programs. */
#pragma once

struct db_login {
    const char *user;
    const char *password;
    const char *host; /* NULL keeps the server that the connection string names */
    int port;
};

/* One part of a libpq connection string, such as "user"; NULL if it has none. */
char *db_url_part(const char *connection, const char *keyword);

/* This process's environment, with the connection as libpq's variables: no password on a command
 * line. */
char **db_url_environment(const char *connection);

/* A URL for the database of a libpq connection string, under another login. */
char *db_url_for(const char *connection, struct db_login login);
