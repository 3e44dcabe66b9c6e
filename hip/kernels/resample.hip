/* Warps and remaps, in the tiles of gather.h. A thread finds the positions of a batch of its rows
 * and, if all lie well inside the source, loads all their taps before it uses the first. Any other
 * batch goes pixel by pixel through the border. */
#include "hip/kernels/interpolation.h"
#include "hip/kernels/positions.h"

template <HfResampleMethod METHOD, bool DEEP, int CHANNELS, bool WEIGHTED, int N>
HF_INLINE void
resample_inner (const HfSampler &sampler, const HfPosition positions[N], Pixel<CHANNELS> pixels[N])
{
  constexpr int TAPS = taps_of<METHOD>;
  Run<CHANNELS, TAPS> runs[N][TAPS];

  /* Registers do not hold every load at once. In this order the first few already ask memory for
   * most of the rows, and the others find them in the cache. */
  HF_UNROLL
  for (int turn = 0; turn < N; turn++) {
    int i = turn * 3 % N;
    load_taps (sampler.src, hf_resample_first (METHOD, positions[i].x),
               hf_resample_first (METHOD, positions[i].y), runs[i]);
  }
  HF_UNROLL
  for (int turn = 0; turn < N; turn++) {
    int i = turn * 3 % N;
    pixels[i] = interpolate<DEEP, WEIGHTED> (sampler, runs[i], positions[i]);
  }
}

template <HfResampleMethod METHOD, bool DEEP, int CHANNELS, bool WEIGHTED = false>
HF_INLINE void
resample_tile (const HfResamplePlane &plane, Place place)
{
  constexpr int MOST = METHOD == HF_RESAMPLE_LANCZOS ? 1 : METHOD == HF_RESAMPLE_BICUBIC ? 4 : 8;
  constexpr int BATCH = CHANNELS == 8 || WEIGHTED ? (MOST + 1) / 2 : MOST;
  int rows = hf_min (count_rows (plane.dst, place, place.y), HF_GATHER_ROWS);
  int done = 0;

  HF_NO_UNROLL
  for (; done < HF_GATHER_ROWS; done += BATCH) {
    HfPosition positions[BATCH];
    Pixel<CHANNELS> pixels[BATCH];
    if (done >= rows || !find_positions<BATCH> (plane, place, row_of (place, done), positions))
      break;
    resample_inner<METHOD, DEEP, CHANNELS, WEIGHTED, BATCH> (plane.sampler, positions, pixels);
    put_pixels<CHANNELS, BATCH> (plane.dst, place, row_of (place, done), pixels);
  }

  HF_NO_UNROLL
  for (; done < rows; done++) {
    HfPosition position = exact_position (plane, place, row_of (place, done));
    Pixel<CHANNELS> pixel =
        resample_anywhere<METHOD, DEEP, CHANNELS, WEIGHTED> (plane.sampler, position);
    put_pixels<CHANNELS, 1> (plane.dst, place, row_of (place, done), &pixel);
  }
  finish_tile<CHANNELS> (plane.dst, place);
}

/* A wave that covers more rows suits a steep warp, but has shorter pieces to write, so it pays most
 * with many taps. Each step gets code of its own, since one that varies costs up to 7%. */
template <HfResampleMethod METHOD>
HF_INLINE bool
covers_four_rows (const HfResampleArgs &args)
{
  return METHOD >= HF_RESAMPLE_BICUBIC && args.is_steep;
}

template <HfResampleMethod METHOD, bool DEEP, int CHANNELS, bool WEIGHTED = false>
HF_INLINE void
resample_packed (const HfResampleArgs &args)
{
  constexpr auto tile = resample_tile<METHOD, DEEP, CHANNELS, WEIGHTED>;
  Block block = block_index ();
  if (covers_four_rows<METHOD> (args))
    tile (args.planes[0], find_place (block.x, block.y, 4));
  else
    tile (args.planes[0], find_place (block.x, block.y, CHANNELS >= 4 ? 2 : 1));
}

/* Planes of one or two channels. */
template <HfResampleMethod METHOD, bool DEEP, int STEP>
HF_INLINE void
resample_planes (const HfResampleArgs &args)
{
  Block block = block_index ();
  int index = hf_stack_plane (&args.stack, block.y);
  const HfResamplePlane &plane = args.planes[index];
  Place place = find_place (block.x, block.y - args.stack.first_row[index], STEP);

  if (block.x >= plane.tiles_across)
    return;
  if (plane.dst.channels == 1)
    resample_tile<METHOD, DEEP, 1 << DEEP> (plane, place);
  else
    resample_tile<METHOD, DEEP, 2 << DEEP> (plane, place);
}

template <HfResampleMethod METHOD, bool DEEP>
HF_INLINE void
resample_planar (const HfResampleArgs &args)
{
  if (covers_four_rows<METHOD> (args))
    resample_planes<METHOD, DEEP, 4> (args);
  else
    resample_planes<METHOD, DEEP, 1> (args);
}

#define KERNEL(name, ...) HF_KERNEL (name, HfResampleArgs, HF_GATHER_THREADS, __VA_ARGS__)
#define RESAMPLE_KERNELS(name, METHOD, resident)                           \
  KERNEL (name##_1, resident, resample_packed<METHOD, false, 1>)           \
  KERNEL (name##_planar, resident, resample_planar<METHOD, false>)         \
  KERNEL (name##_3, resident, resample_packed<METHOD, false, 3>)           \
  KERNEL (name##_4, resident, resample_packed<METHOD, false, 4>)           \
  KERNEL (name##_deep_planar, resident - 2, resample_planar<METHOD, true>) \
  KERNEL (name##_deep_4, resident - 2, resample_packed<METHOD, true, 8>)

RESAMPLE_KERNELS (hf_resample_nearest, HF_RESAMPLE_NEAREST, 10)
RESAMPLE_KERNELS (hf_resample_bilinear, HF_RESAMPLE_BILINEAR, 10)
RESAMPLE_KERNELS (hf_resample_bicubic, HF_RESAMPLE_BICUBIC, 8)
RESAMPLE_KERNELS (hf_resample_lanczos, HF_RESAMPLE_LANCZOS, 6)
KERNEL (hf_resample_bilinear_weighted, 8, resample_packed<HF_RESAMPLE_BILINEAR, false, 4, true>)
KERNEL (hf_resample_bicubic_weighted, 6, resample_packed<HF_RESAMPLE_BICUBIC, false, 4, true>)
KERNEL (hf_resample_lanczos_weighted, 5, resample_packed<HF_RESAMPLE_LANCZOS, false, 4, true>)
