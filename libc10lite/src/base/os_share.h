/* Memory that processes of one user share. It has no name, so it goes with the last of them,
 * however they end. They pass it over an abstract Unix socket, which leaves no file either. */
#pragma once

#include "base/common.h"

#include <c10lite/error.h>
#include <stdatomic.h>

typedef struct c10i_segment {
    char *data; /* NULL if it is not open */
    size_t bytes;
    int descriptor; /* -1 if it has been closed early */
} c10i_segment;

/* Zeroed, and reserved in full, so that touching it cannot fault. */
c10l_status c10i_segment_create(c10i_segment *segment, size_t bytes);

/* Maps all of what a descriptor is open on, and keeps a duplicate of the descriptor. */
c10l_status c10i_segment_open(c10i_segment *segment, int descriptor);

/* The memory stays mapped. */
void c10i_segment_close_descriptor(c10i_segment *segment);
void c10i_segment_close(c10i_segment *segment);

/* A mark shows that a process is alive. It is a POSIX record lock on the byte `index`, so it lasts
 * until its process ends or closes the segment, no child inherits it, and a process does not see
 * its own. */
c10l_status c10i_segment_mark(const c10i_segment *segment, int32_t index);
bool c10i_segment_is_marked(const c10i_segment *segment, int32_t index);

/* Listens under a name for processes that want a segment. Returns the socket, or -1. */
int c10i_offer_begin(const char *name);
void c10i_offer_end(int offer);

/* Hands the segment to one process that asks within a few milliseconds, if any does. */
void c10i_offer_serve(int offer, const c10i_segment *segment);

/* Asks for the segment of that name for a few milliseconds. If nobody offers it, that is no error,
 * and it stays closed. */
c10l_status c10i_segment_request(c10i_segment *segment, const char *name);

/* A futex that works between processes, for a word in a segment. The wait may return early. */
void c10i_shared_wait(_Atomic uint32_t *word, uint32_t expected, int64_t timeout_ns);
void c10i_shared_wake_all(_Atomic uint32_t *word);
