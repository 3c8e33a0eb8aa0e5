/* The modes of sampling at a grid, numbered as in ATen's schemas. */
#pragma once

enum { C10I_SAMPLE_LINEAR, C10I_SAMPLE_NEAREST, C10I_SAMPLE_CUBIC };
enum { C10I_OUTSIDE_ZEROS, C10I_OUTSIDE_BORDER, C10I_OUTSIDE_REFLECTION };

/* No derivative of a higher order could be stored, and each order costs the kernels a step. */
enum { C10I_HIGHEST_GRID_ORDER = 64 };
