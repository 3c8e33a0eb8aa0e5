/* The index of a sharded model: JSON whose "weight_map" gives the file of each tensor. */
#pragma once

#include "io/safetensors_header.h"

#include <c10lite/safetensors.h>

typedef struct c10i_index_entry {
    const char *name;
    const char *shard_name;  /* a relative path that stays below the index's folder */
    c10l_safetensors *shard; /* a reference, for the caller to fill in */
} c10i_index_entry;

typedef struct c10i_safetensors_index {
    char *text;              /* a copy of the JSON, which holds all the strings */
    c10i_entry_list tensors; /* of c10i_index_entry */
} c10i_safetensors_index;

/* Leaves the entries in the order of their shards. Free it whether or not that succeeds. */
c10l_status c10i_safetensors_index_read(c10i_safetensors_index *index, const char *path);
void c10i_safetensors_index_free(c10i_safetensors_index *index);
