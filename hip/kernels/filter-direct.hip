/* Filters of at most two taps each way, in the tiles of gather.h. Neighbours share too little to be
 * worth staging, and a reduction never reads the rows that it skips. */
#include "hip/kernels/taps.h"

#include "hip/kernels/filter-direct.h"

enum {
  TAPS = 2,
  BATCH = 4
};

struct Taps {
  int32_t first;
  uint32_t pair;
};

HF_INLINE Taps
load_entry (const HfDirectTaps *entry)
{
  Vector<2> words = *(const Vector<2> *) entry;
  return { (int32_t) words.word[0], words.word[1] };
}

template <int CHANNELS>
HF_INLINE uint32_t
filter_pixel (const Run<CHANNELS, TAPS> runs[TAPS], Taps x, Taps y)
{
  int32_t down[TAPS] = { (int16_t) y.pair, (int32_t) y.pair >> 16 };
  return filter_taps (runs, &x.pair, down);
}

template <int CHANNELS>
HF_INLINE uint32_t
filter_anywhere (const HfSampler &sampler, Taps x, Taps y)
{
  Run<CHANNELS, TAPS> runs[TAPS] = {};
  for (int j = 0; j < TAPS; j++) {
    uint64_t both = 0;
    for (int i = 0; i < TAPS; i++) {
      HfPixel tap = hf_sample_extended (&sampler, CHANNELS, x.first + i, y.first + j);
      both |= (uint64_t) load_pixel<CHANNELS> (tap.channel) << 8 * CHANNELS * i;
    }
    runs[j].word[0] = (uint32_t) both;
    runs[j].word[1] = (uint32_t) (both >> 32);
  }
  return filter_pixel (runs, x, y);
}

template <int CHANNELS>
HF_INLINE void
filter_tile (const HfDirectPlane &plane, Place place)
{
  const HfGather &gather = plane.gather;
  Taps x = load_entry (plane.x + place.left + place.x);

  HF_NO_UNROLL
  for (int top = place.y; top < place.y + HF_GATHER_ROWS; top += BATCH) {
    const HfDirectTaps *entries = plane.y + place.top + top;
    Taps y[BATCH];
    uint32_t pixels[BATCH];
    for (int i = 0; i < BATCH; i++)
      y[i] = load_entry (entries + i);

    if (is_inner (gather, x.first, y[0].first) && is_inner (gather, x.first, y[BATCH - 1].first)) {
      Run<CHANNELS, TAPS> runs[BATCH][TAPS];
      HF_UNROLL
      for (int i = 0; i < BATCH; i++)
        load_taps (gather.sampler.src, x.first, y[i].first, runs[i]);
      HF_UNROLL
      for (int i = 0; i < BATCH; i++)
        pixels[i] = filter_pixel (runs[i], x, y[i]);
      put_pixels<CHANNELS, BATCH> (gather.dst, place, top, pixels);
      continue;
    }
    HF_NO_UNROLL
    for (int i = 0; i < BATCH; i++) {
      uint32_t pixel = filter_anywhere<CHANNELS> (gather.sampler, x, load_entry (entries + i));
      put_pixels<CHANNELS, 1> (gather.dst, place, top + i, &pixel);
    }
  }
  finish_tile<CHANNELS> (gather.dst, place);
}

HF_INLINE void
filter (const HfDirectArgs &args)
{
  Block block = block_index ();
  int index = hf_stack_plane (&args.stack, block.y);
  const HfDirectPlane &plane = args.planes[index];
  Place place = find_place (block.x, block.y - args.stack.first_row[index]);

  if (place.left >= plane.gather.dst.width)
    return;
  if (plane.gather.dst.channels == 1)
    filter_tile<1> (plane, place);
  else if (plane.gather.dst.channels == 2)
    filter_tile<2> (plane, place);
  else if (plane.gather.dst.channels == 3)
    filter_tile<3> (plane, place);
  else
    filter_tile<4> (plane, place);
}

HF_KERNEL (hf_filter_direct, HfDirectArgs, HF_GATHER_THREADS, 10, filter)
