/* Which way each kind of verb sends the goods, given who takes part. */
#pragma once

#include "intake/stock/scene.h"

/* The verdict of all the verbs that move goods: OPEN unless they agree, and SILENT if there is
 * none. */
enum way verbs_judge(const struct scene *scene, enum role *subject);
