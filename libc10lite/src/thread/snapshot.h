/* The snapshot of the default state. */
#pragma once

#include <c10lite/snapshot.h>

/* A new reference to the state of a new thread. */
c10l_snapshot *c10i_default_snapshot(void);
