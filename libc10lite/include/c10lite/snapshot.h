/* Carrying a thread's state to another thread, or to a later time. */
#ifndef C10LITE_SNAPSHOT_H
#define C10LITE_SNAPSHOT_H

#include <c10lite/guard.h>

/* The autograd flags, autocast, both key sets, the dispatch modes, the hooks on saved tensors, the
 * execution group, the default and the current devices, the streams, the profile in progress, and
 * the floating-point control word. It never changes, and any number of threads may apply it at
 * once. */
typedef struct c10l_snapshot c10l_snapshot;

C10L_API c10l_snapshot *c10l_snapshot_take(void);

/* Replaces all of that state on the calling thread. The guard does not need the snapshot to live.
 */
C10L_API c10l_guard c10l_snapshot_begin(const c10l_snapshot *snapshot);

#endif
