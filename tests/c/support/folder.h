/* A temporary folder for the tests that save and load. */
#pragma once

#include "support/test.h"

typedef struct folder {
    char path[32], first[64], second[64], index[64];
    c10l_tensor *tensors[2]; /* for the test to fill */
} folder;

/* It is removed at the end of the scope, which fails the test if it holds any other file. */
folder *new_empty_folder(void);
