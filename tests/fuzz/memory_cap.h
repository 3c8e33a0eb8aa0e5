#pragma once

#include <stdbool.h>

/* While set, any one allocation of more than a megabyte fails, so a huge size costs no time. */
void cap_memory(bool capped);
