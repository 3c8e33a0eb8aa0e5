/* The default size of the thread pools. */
#pragma once

#include "base/common.h"

/* The thread count that c10l_get_num_threads describes as the default. Worked out once. */
int32_t c10i_default_thread_count(void);
