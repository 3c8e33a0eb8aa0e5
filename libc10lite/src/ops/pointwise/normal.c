/* The shape functions of the relatives of the error function. Each takes integers as floats. */
#include "ops/pointwise/elementwise.h"

c10l_status c10i_erfc_shape(c10i_planner *planner, c10l_erfc_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_erfinv_shape(c10i_planner *planner, c10l_erfinv_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_special_erfcx_shape(c10i_planner *planner, c10l_special_erfcx_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_special_log_ndtr_shape(c10i_planner *planner, c10l_special_log_ndtr_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}

c10l_status c10i_special_ndtri_shape(c10i_planner *planner, c10l_special_ndtri_args *args) {
    return c10i_declare_floating(planner, &args->self, 1);
}
