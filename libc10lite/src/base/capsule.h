/* Running the deleters that callers give with their pointers. */
#pragma once

#include <c10lite/object.h>

/* Runs a caller's deleter, if there is one, and keeps it from touching the pending error. */
void c10i_run_deleter(c10l_deleter deleter, void *pointer);
