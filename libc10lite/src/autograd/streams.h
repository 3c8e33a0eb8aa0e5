/* Backward on accelerators. A node runs on the stream of its forward op, and a leaf's on the
 * caller's. All of this runs under the caller's state, and does nothing for the CPU. */
#pragma once

#include "autograd/graph.h"
#include "device/stream.h"

/* The stream on which a node, or the caller if that is NULL, takes gradients on a device. */
c10l_stream c10i_consumer_stream(const c10l_node *node, c10l_device device);

/* Lets one stream use a tensor that another has made or changed. */
c10l_status c10i_hand_over(const c10l_tensor *tensor, c10l_stream from, c10l_stream to);

/* Whether only the current stream can have work queued on the tensor's memory. */
bool c10i_is_on_one_stream(const c10l_tensor *tensor);

/* Runs `task` on the device's worker thread, under this thread's state, and waits for it. It runs
 * here for the CPU, with multithreading off, on any such worker, and if no thread can be had. */
c10l_status c10i_run_for_device(c10l_device device, c10l_status (*task)(void *), void *context);
