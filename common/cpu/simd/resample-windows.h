/* Picking records of one lane out of windows of the source, which is quicker than gathering them.
 * It serves a spot whose taps lie inside the source along a gentle slope, from its first lane to
 * its last: each row that they cross is one window. */
#pragma once

#include "common/cpu/simd/resample-taps.h"

enum {
  MAX_DROP = LANES / 2 /* rows from one end of a spot to the other, for picking to pay */
};

/* Of each spot of a run. */
typedef struct {
  int32_t left[RUN_SPOTS], top[RUN_SPOTS]; /* where its first window starts */
  int32_t offset[RUN_SPOTS];               /* the same in bytes */
  int32_t drop[RUN_SPOTS];                 /* negative where windows cannot serve */
  bool is_straight;                        /* every lane lies between its spot's first and last */
} Windows;

HF_INLINE bool
can_pick (HfResampleMethod method, int channels)
{
  return channels <= 2 && hf_resample_taps (method) * channels <= 4;
}

/* Works with a spot in each lane. */
HF_INLINE void
find_windows (const HfResampleJob *job, const Spot *spots, int n_spots, HfResampleMethod method,
              int channels, Windows *windows)
{
  const HfPlane *src = &job->sampler.src;
  int taps = hf_resample_taps (method);

  windows->is_straight = !job->map && !job->projection.perspective;
  for (int i = 0; i < n_spots; i += LANES) {
    Ints first = min_ints (i + LANE, splat (n_spots - 1)) * (int) sizeof (Spot);
    Ints last = first + (VECTOR_BYTES - 4);
    Ints x0 = first_tap (method, gather (&spots->x, first));
    Ints x1 = first_tap (method, gather (&spots->x, last));
    Ints y0 = first_tap (method, gather (&spots->y, first));
    Ints y1 = first_tap (method, gather (&spots->y, last));

    Ints left = min_ints (x0, x1), columns = max_ints (x0, x1) + taps - left;
    Ints top = min_ints (y0, y1), drop = max_ints (y0, y1) - top;
    Ints too_large = (splat (WINDOW_BYTES) - columns * channels) | (splat (MAX_DROP) - drop);
    Ints outside = left | top | ((src->width - left) * channels - WINDOW_BYTES) |
                   (src->height - taps - drop - top);
    store (windows->left + i, left);
    store (windows->top + i, top);
    store (windows->offset + i, top * src->stride + left * channels);
    store (windows->drop + i, drop | (too_large | outside) >> 31);
  }
}

/* Gives a record for each row of taps of spot `i`, or returns false. */
HF_INLINE bool
pick_records (const HfPlane *src, const Spot *spots, const Windows *windows, int i,
              HfResampleMethod method, int channels, Ints records[])
{
  int taps = hf_resample_taps (method), drop = windows->drop[i];
  Ints bytes = (first_tap (method, spots[i].x) - windows->left[i]) * channels;
  Ints rows = first_tap (method, spots[i].y) - windows->top[i];
  if (drop < 0 ||
      (!windows->is_straight &&
       any_negative (bytes | rows | (WINDOW_BYTES - taps * channels - bytes) | (drop - rows))))
    return false;

  Ints order = splat (0x03020100), picked[4];
  Ints pattern =
      shuffle_quads (bytes, BYTE / 4 * 4) + (taps > 1 ? pair_up (order, 1, channels) : order);
  const uint8_t *window = src->data + windows->offset[i];
  UNROLL
  for (int j = 0; j < taps; j++, window += src->stride)
    records[j] = picked[j] = pick_bytes (window, pattern);
  for (; drop > 0; drop--, window += src->stride) {
    rows -= 1;
    UNROLL
    for (int j = 0; j < taps; j++) {
      picked[j] = j + 1 < taps ? picked[j + 1] : pick_bytes (window, pattern);
      records[j] = choose_equal (rows, splat (0), picked[j], records[j]);
    }
  }
  prefetch (window, ROWS_AHEAD * src->stride);
  if (WINDOWS == 1) /* which then nearly always spans two lines of the cache */
    prefetch (window, ROWS_AHEAD * src->stride + WINDOW_BYTES);
  return true;
}
