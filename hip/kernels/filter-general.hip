/* Any separable filter: wide, weighted by alpha, or too long for a tile. The block walks down the
 * source eight rows at a time, each thread filtering one pixel across, and adds those rows to the
 * 64-bit sums of the outputs that use them. Its memory does not depend on the number of taps. */
#include "hip/kernels/quads.h"

#include "hip/kernels/filter-general.h"

enum {
  BATCH = HF_GENERAL_THREADS / HF_GENERAL_TILE,
  ROWS = HF_GENERAL_TILE / BATCH,
};

typedef int64_t Sums[HF_MAX_CHANNELS];
typedef Vector<HF_MAX_CHANNELS> Between;

template <int CHANNELS>
HF_INLINE Between
filter_across (const HfGeneralArgs &args, int x, int source_y)
{
  const HfSampler &source = args.source;
  const int32_t *weights = args.x.weights + (size_t) x * args.x.weights_step;
  int first = args.x.first[x], row = hf_border_y (source.border, source_y, source.src.height);
  bool weighted = CHANNELS == HF_MAX_CHANNELS && source.alpha != HF_NO_ALPHA;
  int32_t alpha_gain = args.wide ? 1 : 1 << HF_PREMULTIPLIED_ALPHA_SHIFT;
  Sums sums = {};

  for (int t = 0; t < args.x.taps; t++) {
    int column = hf_border_x (source.border, first + t, source.src.width);
    HfPixel tap = hf_resample_tap (&source, CHANNELS, column, row);
    int32_t opacity = !weighted ? 1 : source.alpha == 0 ? tap.channel[0] : tap.channel[3];
    for (int c = 0; c < CHANNELS; c++)
      sums[c] +=
          (int64_t) weights[t] * (tap.channel[c] * (c == source.alpha ? alpha_gain : opacity));
  }

  Between between = {};
  for (int c = 0; c < CHANNELS; c++)
    between.word[c] = args.wide  ? hf_filter_wide_between (sums[c])
                      : weighted ? hf_premultiplied_between ((int32_t) sums[c])
                                 : hf_filter_between ((int32_t) sums[c]);
  return between;
}

template <int CHANNELS>
HF_INLINE void
store_result (const HfGeneralArgs &args, const Sums sums, int x, int y)
{
  uint8_t *out = hf_plane_at (&args.dst, x, y);
  int alpha = CHANNELS == HF_MAX_CHANNELS ? args.source.alpha : HF_NO_ALPHA;
  int64_t alpha_sum = alpha == 0 ? sums[0] : sums[3];

  for (int c = 0; c < CHANNELS; c++) {
    if (!args.wide && alpha != HF_NO_ALPHA)
      out[c] = hf_premultiplied_result ((int32_t) sums[c], (int32_t) alpha_sum, c == alpha);
    else if (!args.wide)
      out[c] = hf_filter_result ((int32_t) sums[c]);
    else if (alpha == HF_NO_ALPHA || alpha == c)
      out[c] = hf_filter_wide_result (sums, c, HF_NO_ALPHA);
    else
      out[c] = hf_weighted_result (sums[c], alpha_sum);
  }
}

template <int CHANNELS>
HF_INLINE void
filter (const HfGeneralArgs &args)
{
  int column = thread_index () % HF_GENERAL_TILE, row = thread_index () / HF_GENERAL_TILE;
  int x = block_index ().x * HF_GENERAL_TILE + column, top = block_index ().y * args.tile_height;
  int bottom = hf_min (top + args.tile_height, args.dst.height);
  int source_end = args.y.first[bottom - 1] + args.y.taps;
  Between *between = (Between *) shared_memory ();
  Sums sums[ROWS] = {};

  for (int source_y = args.y.first[top]; source_y < source_end; source_y += BATCH) {
    if (x < args.dst.width && source_y + row < source_end)
      between[thread_index ()] = filter_across<CHANNELS> (args, x, source_y + row);
    barrier ();

    HF_UNROLL
    for (int i = 0; i < ROWS; i++) {
      int y = top + row + i * BATCH;
      if (x >= args.dst.width || y >= bottom)
        continue;
      const int32_t *weights = args.y.weights + (size_t) y * args.y.weights_step;
      int first = args.y.first[y] - source_y;
      HF_NO_UNROLL
      for (int j = hf_max (first, 0); j < hf_min (first + args.y.taps, BATCH); j++) {
        Between values = between[j * HF_GENERAL_TILE + column];
        for (int c = 0; c < CHANNELS; c++)
          sums[i][c] += (int64_t) weights[j - first] * (int32_t) values.word[c];
      }
    }
    barrier ();
  }

  HF_UNROLL
  for (int i = 0; i < ROWS; i++)
    if (x < args.dst.width && top + row + i * BATCH < bottom)
      store_result<CHANNELS> (args, sums[i], x, top + row + i * BATCH);
}

HF_KERNEL (hf_filter_general_1, HfGeneralArgs, HF_GENERAL_THREADS, 3, filter<1>)
HF_KERNEL (hf_filter_general_2, HfGeneralArgs, HF_GENERAL_THREADS, 3, filter<2>)
HF_KERNEL (hf_filter_general_3, HfGeneralArgs, HF_GENERAL_THREADS, 3, filter<3>)
HF_KERNEL (hf_filter_general_4, HfGeneralArgs, HF_GENERAL_THREADS, 3, filter<4>)
