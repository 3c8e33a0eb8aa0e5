/* Whole pages of memory from the operating system. */
#pragma once

#include "base/common.h"

/* Zeroed pages, huge ones where they fit. NULL on failure, with no error set. */
void *c10i_pages_map(size_t bytes);
void c10i_pages_unmap(void *pages, size_t bytes);

/* Whether the process has a limit on its address space or data that leaves less than `bytes`. */
bool c10i_pages_near_limit(size_t bytes);

/* Has malloc give back what it holds free. */
void c10i_heap_trim(void);
