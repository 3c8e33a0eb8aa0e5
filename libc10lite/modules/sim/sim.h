/* The sim back end: two devices that need no hardware. It uses public headers only, and is the one
 * to copy for a back end of your own. */
#pragma once

#include <c10lite/c10lite.h>

enum { SIM_DEVICE_COUNT = 2 };

/* memory.c. A device address faults when it is touched; work on a stream translates it.
 */
void sim_set_capacity(size_t bytes_per_device);
c10l_status sim_get_properties(int32_t index, c10l_device_properties *properties);
c10l_status sim_free_bytes(int32_t index, size_t *bytes);
c10l_status sim_allocate(int32_t index, size_t bytes, void **data);
void sim_deallocate(int32_t index, void *data, size_t bytes);
c10l_status sim_allocate_host(size_t bytes, void **data);
void sim_deallocate_host(void *data, size_t bytes);

/* The bytes behind a range of addresses, or NULL if it lies in no allocation of that device. */
char *sim_translate(int32_t index, const void *address, size_t bytes);

/* streams.c. Work runs on its stream's thread, and returns false for a bad address. As on a real
 * device, that error is sticky: every later call on the device fails. */
typedef bool (*sim_work)(int32_t index, void *arguments);

void sim_set_delay(int64_t microseconds);

/* Queues work with a copy of its arguments. */
c10l_status sim_launch(int32_t index, void *handle, sim_work work, const void *arguments,
                       size_t size);

/* Fills in the table's functions for streams and events. */
void sim_add_stream_functions(c10l_backend *table);

/* kernels.c */
c10l_status sim_copy(int32_t index, void *stream, c10l_copy_kind kind, void *to, const void *from,
                     size_t bytes);
c10l_status sim_register_kernels(c10l_device_type type);
