/* What the readers of every kind of map share. Their input is untrusted. They do not know the
 * file's name, so their errors are sentences without a subject, which map.c completes. */
#pragma once

#include "common/error.h"
#include "common/pixel/resample.h"

#include <math.h>

#define HF_REFUSE(error, ...) (g_set_error (error, HF_ERROR, HF_ERROR_FILE, __VA_ARGS__), FALSE)

#define HF_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool
hf_starts_with (const char *data, gsize size, const char *prefix)
{
  return size >= strlen (prefix) && memcmp (data, prefix, strlen (prefix)) == 0;
}

/* Rounds to the nearest unit, but never up onto a half pixel, so that nearest-neighbour sampling
 * takes the pixel that the exact coordinate would. */
static inline int32_t
hf_coordinate_round (double pixels)
{
  double limit = HF_POSITION_LIMIT;
  double exact = CLAMP (pixels * HF_POSITION_ONE, -limit, limit);
  int32_t rounded = (int32_t) ((int64_t) (exact + (limit + 0.5)) - HF_POSITION_LIMIT);
  return rounded - (hf_resample_phase (rounded) == HF_POSITION_ONE / 2 && exact < rounded);
}

static inline HfPosition
hf_position_round (double x, double y)
{
  if (!isfinite (x) || !isfinite (y))
    return (HfPosition) { HF_POSITION_NONE, 0 };
  return (HfPosition) { hf_coordinate_round (x), hf_coordinate_round (y) };
}
