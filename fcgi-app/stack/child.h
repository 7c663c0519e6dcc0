/* A program that `shopdesk up` runs, in its own process group. It ends when `up` does. */
#pragma once

#include <sys/types.h>

#include "base/error.h"

/* Whom a child runs as. Only root has a choice. */
struct account {
    uid_t uid;
    gid_t gid;
};

/* The named account, or else nobody's, for root; for anyone else, their own. */
struct account account_for(const char *name);

/*
 * A child finds the descriptors that it is handed at these paths. A directory reached so is open
 * to it even under a parent that it may not enter, and has a short name free of spaces.
 */
#define HANDED "/proc/self/fd/"
#define HANDED_FIRST HANDED "3"
#define HANDED_SECOND HANDED "4"
#define MOST_HANDED 9

typedef struct child {
    const char *name;
    char **argv;
    char **env; /* NULL for up's own */
    struct account account;
    int handed[MOST_HANDED];
    int handed_count;
    char *log_path; /* NULL for up's stderr */
    int stop_signal;

    GPid pid; /* 0 unless it runs */
    gint64 started;
} Child;

/* Runs as up itself and stops on SIGTERM until told otherwise. Takes over `argv`. */
Child *child_new(const char *name, char **argv);
void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

/* Takes over the descriptor. */
void child_hand(Child *child, int descriptor);

bool child_start(Child *child, GError **error);

/* Reaps the child if it has ended, and then says why in the error. */
bool child_is_running(Child *child, GError **error);

/* A short pause while it starts. Fails if it has ended, or if up itself has been told to stop. */
bool child_bide(Child *child, GError **error);

/* Waits for a started child to succeed. */
bool child_finish(Child *child, GError **error);

/* These three do nothing with a child that is NULL or not running. */
void child_signal(const Child *child, int number);
/* Returns whether it ended in time. */
bool child_await(Child *child, int patience_ms);
/* Asks it to stop, and kills it if that takes too long. */
void child_stop(Child *child, int patience_ms);

/* A copy of the arguments as a vector. */
#define ARGV(...) g_strdupv((char **)(const char *[]){__VA_ARGS__, NULL})

/* The path of a program on PATH, or in the sbin folders that an ordinary user's PATH lacks. */
char *program_find(const char *name, GError **error);
