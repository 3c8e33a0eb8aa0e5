/* Reporting an element that an op cannot take, such as a negative weight. The next wait for the
 * device raises it. */
#pragma once

#include "device/index_check.cuh"

struct ValueCheck {
    IndexCheck report;

    __device__ void require(bool is_valid, int64_t position) const {
        if (!is_valid)
            report.accepts(position, CUDA_BAD_VALUE);
    }
};

/* `op_and_rule` lives forever. */
inline c10l_status make_value_check(const c10l_plan *plan, const char *op_and_rule,
                                    ValueCheck *check) {
    return make_index_check(plan, op_and_rule, &check->report);
}
