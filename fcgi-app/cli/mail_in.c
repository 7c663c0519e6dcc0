/* shopdesk mail-in: the host's mail server pipes each message for the shop to this command. */
#include <stdio.h>

#include "cli/command.h"
#include "db/db.h"
#include "intake/mail/letter.h"

#define MAX_MAIL_MIB 25

extern const struct command command_mail_in;

static GBytes *read_input(GError **error)
{
    size_t limit = (size_t)MAX_MAIL_MIB << 20;
    g_autofree char *bytes = g_malloc(limit + 1);
    size_t length = fread(bytes, 1, limit + 1, stdin);

    if (length > limit)
        return fail(error, ERROR_TOO_LARGE, "The mail is over %d MiB.", MAX_MAIL_MIB);
    return g_bytes_new_take(g_steal_pointer(&bytes), length);
}

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    if (!command_options(&command_mail_in, NULL, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_mail_in, error);

    g_autoptr(GBytes) raw = read_input(error);
    g_autoptr(json_object) letter = raw ? letter_read(raw, error) : NULL;
    if (!letter)
        return false;

    g_autoptr(Db) db = db_new(settings->database_url, "shopdesk-admin");
    json_object *bounce = json_get(letter, "bounce");
    if (bounce &&
        !db_run(db, "select admin.note_bounce($1, $2)",
                DB_ARGS(json_get_text(bounce, "id"), json_get_text(bounce, "cause")), error))
        return false;
    /* Success, since a failure would bounce, and a bounce is one more automatic mail. */
    if (json_get_bool(letter, "is_automatic"))
        return puts("ignored: an automatic mail") != EOF;

    g_autoptr(json_object) receipt =
        db_call(db, "select admin.receive_mail($1)", DB_ARGS(json_dump(letter)), error);
    return receipt && printf("%s: %s\n", json_get_text(receipt, "outcome"),
                             json_get_text(receipt, "ticket")) > 0;
}

const struct command command_mail_in = {
    .name = "mail-in",
    .about = "Take one mail on stdin: a reply joins its ticket, a new mail opens one",
    .run = run,
};
