/* Exports the library's mapping of files to Python. */
#include "mapping.h"

#include "base/os_file.h"

#include <c10lite/object.h>

c10l_tensor *c10l_python_map_file(const char *path) {
    c10i_mapping *mapping = c10i_map_file(path);
    if (!mapping)
        return NULL;
    c10l_tensor *bytes =
        c10l_tensor_from_blob(mapping->data, &mapping->size, NULL, 1, C10L_UINT8, false, mapping);
    c10l_release(mapping);
    return bytes;
}
