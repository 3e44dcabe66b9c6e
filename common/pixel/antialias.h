/* The arithmetic of an antialiased warp or remap: the mean of hf_resample_pixel over a footprint.
 * Unless the warp is affine, each run of pixels finds its footprint from the positions around its
 * middle. */
#pragma once

#include "common/pixel/footprint.h"
#include "common/pixel/resample.h"

enum {
  HF_FOOTPRINT_RUN = 8,
  HF_N_PROBES = 5, /* the middle, left, right, above and below */
  HF_PROBE_REACH = 3,
};

/* A footprint in positions. */
typedef struct {
  int32_t count[2];
  HfPosition half_step[2];
} HfSpread;

/* Moves (x, y) to one of the pixels that its footprint is found from; false if there is none. */
HF_INLINE bool
hf_find_probe (const HfPlane *dst, int probe, int32_t *x, int32_t *y)
{
  *x = hf_min (*x / HF_FOOTPRINT_RUN * HF_FOOTPRINT_RUN + HF_FOOTPRINT_RUN / 2, dst->width - 1);
  *x += HF_PROBE_REACH * ((probe == 2) - (probe == 1));
  *y += (probe == 4) - (probe == 3);
  return (uint32_t) *x < (uint32_t) dst->width && (uint32_t) *y < (uint32_t) dst->height;
}

/* The shorter of the steps to two neighbours, since the longer may cross a seam of a map. */
HF_INLINE void
hf_shorter_step (HfPosition middle, const HfPosition neighbours[2], int reach, float step[2])
{
  float least = __builtin_inff (), scale = 1.0f / (float) (HF_POSITION_ONE * reach);
  step[0] = step[1] = 0;
  for (int i = 0; i < 2; i++) {
    float x = ((float) neighbours[i].x - (float) middle.x) * scale;
    float y = ((float) neighbours[i].y - (float) middle.y) * scale;
    if (middle.x != HF_POSITION_NONE && neighbours[i].x != HF_POSITION_NONE &&
        x * x + y * y < least) {
      least = x * x + y * y;
      step[0] = x;
      step[1] = y;
    }
  }
}

HF_INLINE HfSpread
hf_spread (HfFootprint footprint)
{
  HfSpread self;
  for (int axis = 0; axis < 2; axis++) {
    self.count[axis] = footprint.count[axis];
    self.half_step[axis].x = (int32_t) (footprint.step[axis][0] * (0.5f * HF_POSITION_ONE));
    self.half_step[axis].y = (int32_t) (footprint.step[axis][1] * (0.5f * HF_POSITION_ONE));
  }
  return self;
}

HF_INLINE HfSpread
hf_spread_from_probes (const HfPosition probes[HF_N_PROBES])
{
  float across[2], down[2];
  hf_shorter_step (probes[0], probes + 1, HF_PROBE_REACH, across);
  hf_shorter_step (probes[0], probes + 3, 1, down);
  return hf_spread (hf_footprint (across, down));
}

/* From a pixel's position to the furthest of its samples, in x and in y. */
HF_INLINE HfPosition
hf_spread_reach (const HfSpread *self)
{
  HfPosition reach = { 0, 0 };
  for (int axis = 0; axis < 2; axis++) {
    reach.x += (self->count[axis] - 1) * __builtin_abs (self->half_step[axis].x);
    reach.y += (self->count[axis] - 1) * __builtin_abs (self->half_step[axis].y);
  }
  return reach;
}

/* Whether all the samples are the border's colour, so that one will do. */
HF_INLINE bool
hf_spread_misses (const HfSampler *sampler, HfPosition position, HfPosition reach)
{
  int32_t margin = HF_RESAMPLE_MAX_TAPS / 2 * HF_POSITION_ONE;
  return position.x == HF_POSITION_NONE ||
         (sampler->border == HF_BORDER_CONSTANT &&
          (position.x < -reach.x - margin || position.y < -reach.y - margin ||
           position.x > sampler->src.width * HF_POSITION_ONE + reach.x + margin ||
           position.y > sampler->src.height * HF_POSITION_ONE + reach.y + margin));
}

HF_INLINE HfPosition
hf_spread_sample (const HfSpread *self, HfPosition position, int i, int j)
{
  int32_t first = 2 * i + 1 - self->count[0], second = 2 * j + 1 - self->count[1];
  position.x += first * self->half_step[0].x + second * self->half_step[1].x;
  position.y += first * self->half_step[0].y + second * self->half_step[1].y;
  return position;
}

/* `share` is one over the number of samples. */
HF_INLINE int32_t
hf_mean_level (int32_t sum, float share)
{
  return (int32_t) __builtin_fmaf ((float) sum, share, 0.5f);
}
