/* Telling whether some code has drawn random numbers, while other threads may draw too. */
#ifndef C10LITE_DRAW_COUNT_H
#define C10LITE_DRAW_COUNT_H

#include <c10lite/api.h>

/* How often the calling thread has drawn from any generator. */
C10L_API uint64_t c10l_thread_draw_count(void);

#endif
