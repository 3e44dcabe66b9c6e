/* Antialiased warps and remaps, as pixel/antialias.h defines them.
 * Bilinear samples are read as in resample.hip, and the others by their definition. */
#include "hip/kernels/interpolation.h"
#include "hip/kernels/positions.h"

HF_INLINE HfPosition
position_at (const HfResamplePlane &plane, uint32_t x, uint32_t y)
{
  int across = x % HF_GATHER_TILE, down = y % HF_GATHER_TILE;
  return exact_position (plane, { (int) x - across, (int) y - down, across, 0, 1 }, down);
}

HF_INLINE HfSpread
find_spread (const HfResamplePlane &plane, int x, int y)
{
  if (!plane.map && !plane.projection.perspective)
    return plane.spread;

  HfPosition probes[HF_N_PROBES];
  HF_UNROLL
  for (int i = 0; i < HF_N_PROBES; i++) {
    int32_t probe_x = x, probe_y = y;
    probes[i] = hf_find_probe (&plane.dst, i, &probe_x, &probe_y)
                    ? position_at (plane, probe_x, probe_y)
                    : HfPosition{ HF_POSITION_NONE, 0 };
  }
  return hf_spread_from_probes (probes);
}

/* Calls `read` for each sample's position. */
template <bool DEEP, int BYTES, typename Read>
HF_INLINE Pixel<BYTES>
average (const HfPlane &src, const HfSpread &spread, HfPosition position, Read read)
{
  constexpr int CHANNELS = BYTES >> DEEP, BITS = 8 << DEEP;
  int32_t sums[CHANNELS] = {};

  HF_NO_UNROLL
  for (int j = 0; j < spread.count[1]; j++) {
    HfPosition at = hf_spread_sample (&spread, position, 0, j);
    HF_NO_UNROLL
    for (int i = 0; i < spread.count[0]; i++) {
      Pixel<BYTES> sample = read (at);
      for (int c = 0; c < CHANNELS; c++)
        sums[c] += DEEP ? hf_word_to_level (&src, sample >> BITS * c) : extract_byte (sample, c);
      at = { at.x + 2 * spread.half_step[0].x, at.y + 2 * spread.half_step[0].y };
    }
  }

  float share = reciprocal ((float) (spread.count[0] * spread.count[1]));
  Pixel<BYTES> mean = 0;
  for (int c = 0; c < CHANNELS; c++)
    mean |= (Pixel<BYTES>) hf_mean_level (sums[c], share) << BITS * c;
  return DEEP ? mean << src.shift : mean;
}

template <bool BILINEAR, bool DEEP, int BYTES>
HF_INLINE Pixel<BYTES>
antialias_pixel (const HfResamplePlane &plane, HfPosition position, const HfSpread &spread)
{
  constexpr HfResampleMethod METHOD = HF_RESAMPLE_BILINEAR;
  const HfSampler &sampler = plane.sampler;
  HfPosition reach = hf_spread_reach (&spread);

  if (hf_spread_misses (&sampler, position, reach))
    return load_pixel<BYTES> (sampler.border_color.channel);
  if (!BILINEAR)
    return average<DEEP, BYTES> (sampler.src, spread, position, [&] (HfPosition at) {
      HfPixel pixel = hf_resample_pixel (&sampler, sampler.method, { DEEP, BYTES >> DEEP }, at);
      return load_pixel<BYTES> (pixel.channel);
    });

  HfPosition corners[] = { { position.x - reach.x, position.y - reach.y },
                           { position.x + reach.x, position.y + reach.y } };
  if (!are_inner<2, 1> (plane, corners))
    return average<DEEP, BYTES> (sampler.src, spread, position, [&] (HfPosition at) {
      return resample_anywhere<METHOD, DEEP, BYTES> (sampler, at);
    });
  return average<DEEP, BYTES> (sampler.src, spread, position, [&] (HfPosition at) {
    Run<BYTES, 2> runs[2];
    load_taps (sampler.src, hf_resample_first (METHOD, at.x), hf_resample_first (METHOD, at.y),
               runs);
    return interpolate<DEEP> (sampler, runs, at);
  });
}

template <bool BILINEAR, bool DEEP, int BYTES>
HF_INLINE void
write_pixel (const HfResamplePlane &plane, int x, int y, HfPosition position,
             const HfSpread &spread)
{
  Pixel<BYTES> pixel = antialias_pixel<BILINEAR, DEEP, BYTES> (plane, position, spread);
  uint8_t *address = plane.dst.data + (uint32_t) (y * plane.dst.stride + x * BYTES);
  if (BYTES != 3 && is_aligned (address, BYTES))
    store_aligned_pixel<BYTES> (address, pixel);
  else
    store_pixel<BYTES> (address, pixel);
}

template <bool BILINEAR, bool DEEP>
HF_INLINE void
antialias (const HfResampleArgs &args)
{
  int index = hf_stack_plane (&args.stack, block_index ().y);
  const HfResamplePlane &plane = args.planes[index];
  constexpr uint32_t RUNS_ACROSS = HF_GATHER_TILE / HF_FOOTPRINT_RUN;
  HfSpread *spreads = (HfSpread *) shared_memory ();
  uint32_t thread = thread_index ();
  int left = block_index ().x * HF_GATHER_TILE;
  int top = (block_index ().y - args.stack.first_row[index]) * plane.rows;
  uint32_t rows = hf_min (plane.rows, plane.dst.height - top);
  int x = left + thread % HF_GATHER_TILE;

  if (thread < rows * RUNS_ACROSS)
    spreads[thread] = find_spread (plane, left + thread % RUNS_ACROSS * HF_FOOTPRINT_RUN,
                                   top + thread / RUNS_ACROSS);
  barrier ();

  HF_NO_UNROLL
  for (uint32_t i = thread; x < plane.dst.width && i < rows * HF_GATHER_TILE;
       i += HF_GATHER_THREADS) {
    int y = top + i / HF_GATHER_TILE;
    HfPosition position = position_at (plane, x, y);
    HfSpread spread = spreads[i / HF_FOOTPRINT_RUN];

    if (plane.dst.channels == 1)
      write_pixel<BILINEAR, DEEP, 1 << DEEP> (plane, x, y, position, spread);
    else if (plane.dst.channels == 2)
      write_pixel<BILINEAR, DEEP, 2 << DEEP> (plane, x, y, position, spread);
    else if (plane.dst.channels == 3 && !DEEP)
      write_pixel<BILINEAR, false, 3> (plane, x, y, position, spread);
    else
      write_pixel<BILINEAR, DEEP, 4 << DEEP> (plane, x, y, position, spread);
  }
}

HF_KERNEL (hf_antialias_bilinear, HfResampleArgs, HF_GATHER_THREADS, 10, antialias<true, false>)
HF_KERNEL (hf_antialias_bilinear_deep, HfResampleArgs, HF_GATHER_THREADS, 8, antialias<true, true>)
HF_KERNEL (hf_antialias_any, HfResampleArgs, HF_GATHER_THREADS, 8, antialias<false, false>)
HF_KERNEL (hf_antialias_any_deep, HfResampleArgs, HF_GATHER_THREADS, 8, antialias<false, true>)
