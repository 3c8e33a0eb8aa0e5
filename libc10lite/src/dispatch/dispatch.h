/* Running a call. */
#pragma once

#include "dispatch/symbols.h"
#include "tensor/reassign.h"

/* Runs the kernel of the highest key left in the call. A built-in kernel passes a call on by
 * calling this again. On failure the caller still owns whatever is in the results. */
c10l_status c10i_dispatch(c10i_call *call);

/* Boxes the call's arguments, runs a boxed kernel on them, and checks its results. */
c10l_status c10i_run_boxed(c10l_boxed_kernel kernel, void *context, c10i_symbol_use symbol_use,
                           c10i_call *call);

/* For a call that the kernel of its accelerator has declined. */
c10l_status c10i_run_fallback(c10i_call *call);

/* Checks boxed arguments and completes the call from them. `values` gets one per parameter. The
 * tensors are in use to the end of the scope. The call is declared with C10I_ENDS_CALL. */
c10l_status c10i_bind_call(c10i_call *call, const c10l_value *args, int32_t count,
                           const c10i_use_scope *uses, c10l_value *values);

/* A result marked Tensor(a!) becomes the argument marked so, whatever the kernel gave. */
void c10i_return_written_args(const c10l_schema *schema, const c10l_value *values,
                              c10l_value *results);

/* The typed path, which the generated functions take. On failure the results are all None. */
c10l_status c10i_call_typed(const c10l_op *op, void *args, c10l_value *results);

/* c10i_call_typed for an op with one result, a tensor or a list of them. NULL is a failure. */
c10l_tensor *c10i_call_for_tensor(const c10l_op *op, void *args);
c10l_tensor_list *c10i_call_for_list(const c10l_op *op, void *args);

/* For an op that returns nothing but what it writes to. */
c10l_status c10i_call_writing(const c10l_op *op, void *args);

/* For any other op. `places` has a pointer for each result, but for one that is written to. After a
 * failure a tensor or a list is NULL, and a number is as it was. */
c10l_status c10i_call_for_results(const c10l_op *op, void *args, void *const *places);

/* An op that writes, run by its back end alone, as a step of another op. */
c10l_status c10i_call_backend(const c10l_op *op, void *args);
