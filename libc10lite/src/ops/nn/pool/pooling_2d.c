/* The shape functions of the kernels over two axes. */
#include "ops/nn/pool/pooling_2d.h"

c10l_status c10i_max_pool2d_values_shape(c10i_planner *planner, c10l_max_pool2d_values_args *args) {
    c10l_max_pool_values_args general = c10i_as_max_pool_values(args);
    return c10i_max_pool_values_shape(planner, &general);
}

c10l_status c10i_max_pool2d_indices_shape(c10i_planner *planner,
                                          c10l_max_pool2d_indices_args *args) {
    c10l_max_pool_indices_args general = c10i_as_max_pool_indices(args);
    return c10i_max_pool_indices_shape(planner, &general);
}

c10l_status c10i_avg_pool2d_shape(c10i_planner *planner, c10l_avg_pool2d_args *args) {
    c10l_avg_pool_args general = c10i_as_avg_pool(args);
    return c10i_avg_pool_shape(planner, &general);
}

c10l_status c10i_adaptive_avg_pool2d_uneven_shape(c10i_planner *planner,
                                                  c10l_adaptive_avg_pool2d_uneven_args *args) {
    c10l_adaptive_avg_pool_args general = c10i_as_adaptive_avg_pool(args);
    return c10i_adaptive_avg_pool_shape(planner, &general);
}

c10l_status c10i_max_pool2d_backward_shape(c10i_planner *planner,
                                           c10l_max_pool2d_backward_args *args) {
    c10l_max_pool_backward_args general = c10i_as_max_pool_backward(args);
    return c10i_max_pool_backward_shape(planner, &general);
}

c10l_status c10i_avg_pool2d_backward_shape(c10i_planner *planner,
                                           c10l_avg_pool2d_backward_args *args) {
    c10l_avg_pool_backward_args general = c10i_as_avg_pool_backward(args);
    return c10i_avg_pool_backward_shape(planner, &general);
}

c10l_status c10i_adaptive_avg_pool2d_backward_shape(c10i_planner *planner,
                                                    c10l_adaptive_avg_pool2d_backward_args *args) {
    c10l_adaptive_avg_pool_backward_args general = c10i_as_adaptive_avg_pool_backward(args);
    return c10i_adaptive_avg_pool_backward_shape(planner, &general);
}
