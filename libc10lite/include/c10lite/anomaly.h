/* Anomaly detection, for finding the op whose backward fails or gives NaN. It is slow. */
#ifndef C10LITE_ANOMALY_H
#define C10LITE_ANOMALY_H

#include <c10lite/guard.h>
#include <stddef.h>

/* While it is on, each node that this thread records notes where that was, and a backward that
 * fails in such a node warns of the place. With `check_nan`, a node that gives NaN fails. */
C10L_API c10l_guard c10l_anomaly_detection_begin(bool enabled, bool check_nan);
C10L_API bool c10l_is_anomaly_detection_enabled(void);
C10L_API void c10l_set_anomaly_detection_enabled(bool enabled);

/* True on a new thread. It counts only while detection is on. */
C10L_API bool c10l_is_anomaly_nan_check_enabled(void);
C10L_API void c10l_set_anomaly_nan_check_enabled(bool enabled);

/* Describes the calling thread's place in the program, as a string of under `size` bytes. */
typedef c10l_status (*c10l_tracer_fn)(void *context, char *place, size_t size);

/* For the whole process, so `context` must last. With NULL, as at first, no place is noted. */
C10L_API void c10l_set_anomaly_tracer(c10l_tracer_fn tracer, void *context);

#endif
