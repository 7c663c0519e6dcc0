/* shopdesk doctor */
#include "doctor/doctor.h"
#include "cli/command.h"

extern const struct command command_doctor;

static bool run(const Settings *settings, int argc, char **argv, GError **error)
{
    if (!command_options(&command_doctor, NULL, &argc, &argv, error))
        return false;
    if (argc != 1)
        return command_misused(&command_doctor, error);

    int faults = doctor_visit(settings);
    return !faults ||
           fail(error, ERROR_INTERNAL, "Found %d %s.", faults, faults == 1 ? "fault" : "faults");
}

const struct command command_doctor = {
    .name = "doctor",
    .about = "Check the database, roles, stream, model, mail and OCR",
    .run = run,
    .asks_models = true,
};
