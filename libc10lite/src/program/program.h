/* Programs and sessions inside the library. */
#pragma once

#include "base/os_file.h"
#include "program/graph.h"

/* Only the elements of its weights and its plan change after it is made. Here and in a session,
 * `plan` is the latest of optimize/plan.c or NULL, and is guarded by C10I_LOCK_PROGRAMS. */
struct c10l_program {
    c10i_object object;
    c10i_graph *graph;
    c10l_device device;
    c10l_passes skipped_passes;
    struct c10i_plan *plan;
    _Atomic uint32_t planning_turn; /* 0 while no thread is making a plan */
    c10l_tensor *weights[];         /* a reference for each of the graph's */
};

enum { C10I_BUFFER_PLANS = 17 /* a prime, since sizes are often multiples of two */ };

/* `users` counts the calls that read `weights`, or is -1 for one that changes them or the state.
 * `buffer_plans` is a hash table by the inputs' shapes. A run takes its entry out while it lasts.
 */
struct c10l_session {
    c10i_object object;
    c10l_program *program;
    struct c10i_plan *plan;
    _Atomic int32_t users;
    struct c10i_buffer_plan *_Atomic buffer_plans[C10I_BUFFER_PLANS];
    c10l_tensor *weights[];
};

/* With no weights yet. Retains the graph. */
c10l_program *c10i_program_new(c10i_graph *graph, c10l_device device, c10l_passes skipped_passes);

/* Reads an archive in place. */
c10l_program *c10i_read_archive(char *data, int64_t bytes, bool read_only, void *owner,
                                const c10l_program_options *options);

/* For a program that nothing has seen yet, which is of no use after a failure. The pages of the
 * matrices that it replaces are evicted from `mapping`, which may be NULL. */
c10l_status c10i_quantize_program(c10l_program *program, int bits, const c10i_mapping *mapping);

/* Fills `copies`, which starts as NULLs and is the caller's to release, with a tensor for each
 * weight. All, or else only the state, are copied to `device`, and share among them what they did.
 */
c10l_status c10i_copy_weights(const c10l_program *program, bool copies_all, c10l_device device,
                              c10l_tensor **copies);

void c10i_release_all(c10l_tensor **tensors, int64_t count);

/* -1, with an error that names `function`, if there is none. */
int32_t c10i_weight_named(const c10i_graph *graph, const char *name, const char *function);

/* Brackets a call that uses the session's weights. */
c10l_status c10i_session_enter(c10l_session *session, bool is_exclusive, const char *function);
void c10i_session_leave(c10l_session *session, bool is_exclusive);
