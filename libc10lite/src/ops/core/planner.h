/* What a shape function works with. It checks the arguments, may put them in normal form (wrapping
 * a negative dimension, say), and declares each output in turn. Whether that output is new memory
 * or the caller's `self` or `out` is settled here, so an op is written once for all its forms. */
#pragma once

#include "op_table.h"
#include "tensor/shape.h"

struct c10i_planner {
    c10l_plan plan;

    /* Set before declaring an output that gets one value throughout: it may then be expanded. */
    bool writes_one_value;

    /* Set before declaring an output that should not follow the order of its inputs. */
    bool row_major;

    bool is_elementwise; /* the plan has an iterator over all inputs */
    const c10i_call *call;
    bool may_resize;
    c10l_tensor *targets[C10L_MAX_OUTPUTS]; /* the caller's tensors, or NULL for a new result */
};

/* Declares the next output. The kernel gets it contiguous, and overlapping no input. */
c10l_status c10i_declare_output(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                c10l_dtype dtype);

/* Declares the output of an op that only moves elements: an `out` of another dtype is refused. */
c10l_status c10i_declare_uncast_output(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                       c10l_dtype dtype);

/* Declares an uncast output which, if it is new, has its dimensions in `order`, innermost first. */
c10l_status c10i_declare_ordered_output(c10i_planner *planner, const int64_t *sizes, int64_t ndim,
                                        const int8_t *order, c10l_dtype dtype);

/* Declares the output of an elementwise op, with the inputs' broadcast shape and their memory
 * order, and builds the plan's iterator. The inputs are converted to `dtype`. */
c10l_status c10i_declare_elementwise(c10i_planner *planner, c10l_tensor *const *inputs, int count,
                                     c10l_dtype dtype, c10l_dtype result_dtype);

/* Declares `self` as the output of an elementwise op that writes all of it, without reading it. */
c10l_status c10i_declare_overwrite(c10i_planner *planner, c10l_tensor *const *inputs, int count);

/* Declares a result that is `self` with some elements changed. In place it is `self` where it lies,
 * in any layout, and the kernel sees to inputs that overlap it. Else the kernel copies `self`. */
c10l_status c10i_declare_update(c10i_planner *planner, const c10l_tensor *self);

/* For builtin.c: checks that the caller's tensor can take a result. */
c10l_status c10i_check_target(const c10l_tensor *target, const int64_t *sizes, int64_t ndim,
                              c10l_dtype dtype, bool may_resize);
