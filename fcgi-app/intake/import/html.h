/* Moved. */
#pragma once

#include "text/html.h"
