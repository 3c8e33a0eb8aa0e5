/* What embedding_bag's shape function and its kernel share. */
#pragma once

typedef enum c10i_bag_mode { C10I_BAG_SUM, C10I_BAG_MEAN, C10I_BAG_MAX } c10i_bag_mode;
