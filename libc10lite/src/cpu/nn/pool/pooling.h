#pragma once

#include "cpu/driver/planar.h"
#include "ops/nn/pool/pooling.h"

/* Pools one output at a time, in any dtype and with windows of any size. A second output gets the
 * indices. It is compiled once, for all instruction sets. */
c10l_status c10i_pool_one_by_one(const c10i_pooling *pooling, const c10i_planar *planar);
