/* Seeds from the operating system. */
#pragma once

#include <stdint.h>

/* 64 bits that differ from call to call and from run to run. Never blocks or fails. */
uint64_t c10i_entropy(void);
