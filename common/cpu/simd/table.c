/* The level's entry in levels.c. */
#include "common/cpu/simd/simd.h"

const HfCpuRoutines LEVEL (routines) = {
  .prepare_filter = LEVEL (prepare_filter),
  .filter = LEVEL (filter),
  .convert = LEVEL (convert),
  .recolor = LEVEL (recolor),
  .pack = LEVEL (pack),
  .find_fused = LEVEL (find_fused),
  .resample = LEVEL (resample),
  .paste = LEVEL (paste),
  .cut = LEVEL (cut),
  .tensor = LEVEL (tensor),
  .untensor = LEVEL (untensor),
  .cover = LEVEL (cover),
  .mask = LEVEL (mask),
  .view = LEVEL (view),
};
