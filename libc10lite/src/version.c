/* The library's version, which the build passes in. */
#include <c10lite/api.h>

const char *c10l_version(void) {
    return C10I_VERSION;
}
