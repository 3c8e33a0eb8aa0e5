#pragma once

#include <c10lite/dispatch.h>

/* Prints a call to standard error, since its input tells a person little. */
void trace_call(const c10l_schema *schema, const c10l_value *args);
