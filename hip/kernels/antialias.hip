/* Antialiased warps and remaps, as pixel/antialias.h defines them.
 * Bilinear samples are read as in resample.hip, and the others by their definition. */
#include "hip/kernels/interpolation.h"
#include "hip/kernels/positions.h"

HF_INLINE Place
place_of (uint32_t x, uint32_t y)
{
  int across = x % HF_GATHER_TILE, down = y % HF_GATHER_TILE;
  return { (int) x - across, (int) y - down, across, down, 1 };
}

HF_INLINE HfPosition
position_at (const HfResamplePlane &plane, int x, int y)
{
  Place place = place_of (x, y);
  return exact_position (plane, place, place.y);
}

HF_INLINE HfSpread
find_spread (const HfResamplePlane &plane, int x, int y)
{
  if (!plane.has_footprints)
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

/* Calls `read` for each sample's position, in N pixels at a time. */
template <bool DEEP, int BYTES, int N, typename Read>
HF_INLINE void
average (const HfPlane &src, const HfSpread &spread, const HfPosition positions[N],
         Pixel<BYTES> means[N], Read read)
{
  constexpr int CHANNELS = BYTES >> DEEP, BITS = 8 << DEEP;
  int32_t sums[N][CHANNELS] = {};

  HF_NO_UNROLL
  for (int j = 0; j < spread.count[1]; j++) {
    HfPosition offset = hf_spread_sample (&spread, {}, 0, j);
    HF_NO_UNROLL
    for (int i = 0; i < spread.count[0]; i++) {
      HF_UNROLL
      for (int n = 0; n < N; n++) {
        Pixel<BYTES> sample = read ({ positions[n].x + offset.x, positions[n].y + offset.y });
        for (int c = 0; c < CHANNELS; c++)
          sums[n][c] += DEEP            ? hf_word_to_level (&src, sample >> BITS * c)
                        : CHANNELS == 1 ? sample
                                        : extract_byte (sample, c);
      }
      offset = { offset.x + 2 * spread.half_step[0].x, offset.y + 2 * spread.half_step[0].y };
    }
  }

  float share = reciprocal ((float) (spread.count[0] * spread.count[1]));
  for (int n = 0; n < N; n++) {
    Pixel<BYTES> mean = 0;
    for (int c = 0; c < CHANNELS; c++)
      mean |= (Pixel<BYTES>) hf_mean_level (sums[n][c], share) << BITS * c;
    means[n] = DEEP ? mean << src.shift : mean;
  }
}

template <bool BILINEAR, bool DEEP, int BYTES>
HF_INLINE Pixel<BYTES>
antialias_anywhere (const HfSampler &sampler, HfPosition position, const HfSpread &spread)
{
  Pixel<BYTES> mean;
  if (hf_spread_misses (&sampler, position, hf_spread_reach (&spread)))
    return load_pixel<BYTES> (sampler.border_color.channel);
  average<DEEP, BYTES, 1> (sampler.src, spread, &position, &mean, [&] (HfPosition at) {
    if (BILINEAR)
      return resample_anywhere<HF_RESAMPLE_BILINEAR, DEEP, BYTES> (sampler, at);
    HfPixel pixel = hf_resample_pixel (&sampler, sampler.method, { DEEP, BYTES >> DEEP }, at);
    return load_pixel<BYTES> (pixel.channel);
  });
  return mean;
}

/* Makes N bilinear pixels of a run, unless one of their samples is not inner. */
template <bool DEEP, int BYTES, int N>
HF_INLINE bool
antialias_inner (const HfResamplePlane &plane, Place place, const HfSpread &spread,
                 Pixel<BYTES> pixels[N])
{
  constexpr HfResampleMethod METHOD = HF_RESAMPLE_BILINEAR;
  HfPosition positions[N];

  if (!find_positions<N, true> (plane, place, place.y, positions, hf_spread_reach (&spread)))
    return false;
  average<DEEP, BYTES, N> (plane.sampler.src, spread, positions, pixels, [&] (HfPosition at) {
    Run<BYTES, 2> runs[2];
    load_taps (plane.sampler.src, hf_resample_first (METHOD, at.x),
               hf_resample_first (METHOD, at.y), runs);
    return interpolate<DEEP> (plane.sampler, runs, at);
  });
  return true;
}

template <int BYTES>
HF_INLINE void
write_pixel (uint8_t *address, Pixel<BYTES> pixel)
{
  if (BYTES != 3 && is_aligned (address, BYTES))
    store_aligned_pixel<BYTES> (address, pixel);
  else
    store_pixel<BYTES> (address, pixel);
}

/* A thread takes neighbours together, since they share their footprint. */
template <bool BILINEAR, bool DEEP, int BYTES>
HF_INLINE void
antialias_tile (const HfResamplePlane &plane, int left, int top, uint32_t rows)
{
  constexpr int N = BILINEAR ? HF_ANTIALIAS_BATCH : 1;
  const HfPlane &dst = plane.dst;
  int x = left + thread_index () * N % HF_GATHER_TILE, count = hf_min (dst.width - x, N);

  HF_NO_UNROLL
  for (uint32_t i = thread_index () * N; count > 0 && i < rows * HF_GATHER_TILE;
       i += HF_GATHER_THREADS * N) {
    int y = top + i / HF_GATHER_TILE;
    HfSpread spread = ((const HfSpread *) shared_memory ())[i / HF_FOOTPRINT_RUN];
    uint8_t *address = dst.data + (uint32_t) (y * dst.stride + x * BYTES);
    Pixel<BYTES> pixels[N];

    if (!BILINEAR || !antialias_inner<DEEP, BYTES, N> (plane, place_of (x, y), spread, pixels)) {
      HF_NO_UNROLL
      for (int n = 0; n < count; n++)
        write_pixel<BYTES> (address + n * BYTES,
                            antialias_anywhere<BILINEAR, DEEP, BYTES> (
                                plane.sampler, position_at (plane, x + n, y), spread));
    } else {
      for (int n = 0; n < N; n++)
        if (n < count)
          write_pixel<BYTES> (address + n * BYTES, pixels[n]);
    }
  }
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

  if (left >= plane.dst.width)
    return;
  if (thread < rows * RUNS_ACROSS)
    spreads[thread] = find_spread (plane, left + thread % RUNS_ACROSS * HF_FOOTPRINT_RUN,
                                   top + thread / RUNS_ACROSS);
  barrier ();

  if (plane.dst.channels == 1)
    antialias_tile<BILINEAR, DEEP, 1 << DEEP> (plane, left, top, rows);
  else if (plane.dst.channels == 2)
    antialias_tile<BILINEAR, DEEP, 2 << DEEP> (plane, left, top, rows);
  else if (plane.dst.channels == 3 && !DEEP)
    antialias_tile<BILINEAR, false, 3> (plane, left, top, rows);
  else
    antialias_tile<BILINEAR, DEEP, 4 << DEEP> (plane, left, top, rows);
}

HF_KERNEL (hf_antialias_bilinear, HfResampleArgs, HF_GATHER_THREADS, 9, antialias<true, false>)
HF_KERNEL (hf_antialias_bilinear_deep, HfResampleArgs, HF_GATHER_THREADS, 8, antialias<true, true>)
HF_KERNEL (hf_antialias_any, HfResampleArgs, HF_GATHER_THREADS, 8, antialias<false, false>)
HF_KERNEL (hf_antialias_any_deep, HfResampleArgs, HF_GATHER_THREADS, 8, antialias<false, true>)
