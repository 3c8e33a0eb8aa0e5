/* The reads through indices: index, index_select and gather. Each describes itself as one
 * c10i_gather. */
#include "cpu/driver/dtypes.h"
#include "cpu/index/indexed.h"
#include "cpu_kernels.h"

c10l_status c10i_cpu_index(const c10l_plan *plan, const c10l_index_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, args->self));
    c10i_gather gather;
    C10I_TRY(c10i_describe_index(&gather, args->self, args->indices));
    return c10i_read_indexed(plan->outputs[0], &gather);
}

c10l_status c10i_cpu_index_select(const c10l_plan *plan, const c10l_index_select_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, args->self));
    c10i_gather gather;
    C10I_TRY(c10i_describe_index_select(&gather, args->self, args->dim, args->index));
    return c10i_read_indexed(plan->outputs[0], &gather);
}

c10l_status c10i_cpu_gather(const c10l_plan *plan, const c10l_gather_args *args) {
    C10I_TRY(C10I_CHECK_DTYPES(C10I_CPU_STORABLE, args->self));
    c10i_gather gather;
    C10I_TRY(c10i_describe_gather(&gather, args->self, args->dim, args->index));
    return c10i_read_indexed(plan->outputs[0], &gather);
}
