/* The modules' assert, since they cannot see the library's. Only the test builds check it. */
#pragma once

/* For an invariant of a module's own, in host code, and never for a caller's mistake. */
#ifdef MODULE_CHECKS_INVARIANTS
#include <assert.h>
#define MODULE_ASSERT(condition) assert(condition)
#else
#define MODULE_ASSERT(condition) ((void)sizeof(!(condition)))
#endif
