/* What a program's file may hold. Each is far above real models, and docs/programs.md states it. */
#pragma once

enum {
    C10I_MAX_JSON_BYTES = 1 << 30,
    C10I_MAX_JSON_VALUES = 1 << 26, /* a node takes about 60 */
    C10I_MAX_JSON_DEPTH = 256,      /* a region takes 8 levels */
    C10I_MAX_NODES = 1 << 20,
    C10I_MAX_REGION_DEPTH = 24,
    C10I_MAX_EXPRESSION_DEPTH = 128,
    /* A value's sizes are read again for each output and each as_strided that names it. */
    C10I_MAX_SIZE_TEXT_PER_JSON_BYTE = 8,
};
