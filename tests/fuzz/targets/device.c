/* The input is the name of a device. */
#include "device/registry.h"
#include "harness.h"

static bool run(const char *input, size_t size) {
    (void)size;
    /* This may load a module, but only from C10LITE_MODULE_PATH or beside this program. Both lie in
     * the build, and a name with a slash must not lead out of it. */
    const c10l_device device = c10l_device_parse(input);
    const bool tried_to_load = strstr(c10l_last_error_message(), "libc10lite_") != NULL &&
                               strstr(input, "libc10lite_") == NULL;
    expect(!tried_to_load || !memchr(input, '/', strcspn(input, ":")), "no path for a module");
    if (!check_outcome(device != C10L_DEVICE_INVALID))
        return false;
    expect(c10l_device_parse(c10i_format_device(device).chars) == device,
           "the same device from its printed name");
    return true;
}

const target device_target = {.name = "device", .run = run};
