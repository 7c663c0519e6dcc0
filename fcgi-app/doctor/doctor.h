/* Tries everything that the shop depends on, and says how to mend what fails. */
#pragma once

#include "base/settings.h"

/* Prints a line for each finding. Returns the number of faults. */
int doctor_visit(const Settings *settings);
