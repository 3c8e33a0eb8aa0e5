#include "derivatives.h"

c10l_tensor *c10i_unsupported_option(const char *option) {
    return c10i_fail_null(C10L_ERROR_NOT_IMPLEMENTED, "the derivative with %s is not implemented",
                          option);
}
