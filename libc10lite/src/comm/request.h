/* A request is a caller's c10l_collective as this rank has to carry it out. Its `input` is what the
 * rank reads and its `output` what it writes; either may be C10L_NONE, and NULL only by a mistake
 * of the caller's. Members that its kind does not read are 0. */
#pragma once

#include "comm/lane.h"

/* The kind must be a public one. */
c10l_collective c10i_request_of(const c10l_collective *call, int32_t rank);

/* All that one rank can check by itself, but for the peer of a message. */
c10l_status c10i_check_request(const c10i_roster *roster, const c10l_collective *request);
c10l_status c10i_check_peer(const c10i_roster *roster, const c10l_collective *request);

/* For a checked gather, scatter or all-to-all: the elements that come from each rank, and that go
 * to each. */
void c10i_count_parts(const c10i_roster *roster, const c10l_collective *request,
                      int64_t *output_counts, int64_t *input_counts);

/* For a checked request: the accelerator of one of its tensors, or else the CPU. */
c10l_device c10i_device_of(const c10l_collective *request);

/* Whether the group's device transport serves that device. */
bool c10i_is_served_on_device(const c10i_roster *roster, c10l_device device);
