/* Warps and remaps, in the tiles of gather.h. A thread finds the positions of a batch of its rows
 * and, if all lie well inside the source, loads all their taps before it uses the first. Any other
 * batch goes pixel by pixel through the border. */
#include "hip/kernels/interpolation.h"

#include "hip/kernels/resample.h"

template <typename Residual, int N>
HF_INLINE void
read_map (const HfResamplePlane &plane, const HfMapTile &tile, int x, int y, int step,
          HfPosition positions[N])
{
  struct alignas (2 * sizeof (Residual)) Pair {
    Residual x, y;
  };
  const uint8_t *residuals =
      (const uint8_t *) plane.map + (size_t) tile.residual_offset * HF_MAP_RESIDUAL_UNIT;
  const Pair *column = (const Pair *) residuals + (y * HF_GATHER_TILE + x);

  for (int i = 0; i < N; i++) {
    Pair residual = column[i * step * HF_GATHER_TILE];
    positions[i].x =
        tile.corner[0] + x * tile.across[0] + (y + i * step) * tile.down[0] + residual.x;
    positions[i].y =
        tile.corner[1] + x * tile.across[1] + (y + i * step) * tile.down[1] + residual.y;
  }
}

/* Exact where the position is inner, and never inner otherwise. */
template <bool PERSPECTIVE, int N>
HF_INLINE void
project (const HfProjection &projection, int x, int y, int step, HfPosition positions[N])
{
  HF_UNROLL
  for (int i = 0; i < N; i++) {
    float u, v;
    const float *m = projection.m;
    float row = (float) y + (float) (i * step);
    hf_project_float (&projection, false, (float) x, row, &u, &v);
    if (PERSPECTIVE) {
      float scale = reciprocal (__builtin_fmaf (m[6], (float) x, __builtin_fmaf (m[7], row, m[8])));
      u = __builtin_fmaf (u, scale, projection.bias);
      v = __builtin_fmaf (v, scale, projection.bias);
    }
    positions[i] = { floor_to_int (u), floor_to_int (v) };
  }
}

/* Looks at every STEP-th position. */
template <int N, int STEP>
HF_INLINE bool
are_inner (const HfResamplePlane &plane, const HfPosition positions[N])
{
  HfPosition low = positions[0], high = positions[0];
  for (int i = STEP; i < N; i += STEP) {
    low = { hf_min (low.x, positions[i].x), hf_min (low.y, positions[i].y) };
    high = { hf_max (high.x, positions[i].x), hf_max (high.y, positions[i].y) };
  }
  return (low.x >= plane.inner_low.x) & (low.y >= plane.inner_low.y) &
         (high.x < plane.inner_high.x) & (high.y < plane.inner_high.y);
}

template <int N>
HF_INLINE void
look_up (const HfResamplePlane &plane, Place place, int y, HfPosition positions[N])
{
  HfMapTile tile =
      plane.map[place.top / HF_GATHER_TILE * plane.tiles_across + place.left / HF_GATHER_TILE];
  if (tile.residual_bytes == 1)
    read_map<int8_t, N> (plane, tile, place.x, y, place.step, positions);
  else if (tile.residual_bytes == 2)
    read_map<int16_t, N> (plane, tile, place.x, y, place.step, positions);
  else
    read_map<int32_t, N> (plane, tile, place.x, y, place.step, positions);
}

/* Returns whether all are inner; if not, they may be inexact. */
template <int N>
HF_INLINE bool
find_positions (const HfResamplePlane &plane, Place place, int y, HfPosition positions[N])
{
  if (plane.map) {
    look_up<N> (plane, place, y, positions);
  } else if (plane.projection.perspective) {
    project<true, N> (plane.projection, opaque (place.left + place.x), place.top + y, place.step,
                      positions);
  } else {
    /* Rounding keeps the order of a straight line's points, so its ends speak for it. */
    project<false, N> (plane.projection, opaque (place.left + place.x), place.top + y, place.step,
                       positions);
    return are_inner<N, (N > 1 ? N - 1 : 1)> (plane, positions);
  }
  return are_inner<N, 1> (plane, positions);
}

HF_INLINE HfPosition
exact_position (const HfResamplePlane &plane, Place place, int y)
{
  if (!plane.map)
    return hf_project (&plane.projection, place.left + place.x, place.top + y);
  HfPosition position;
  look_up<1> (plane, place, y, &position);
  return position;
}

/* The square of taps from an inner column and row. */
template <int CHANNELS, int TAPS>
HF_INLINE void
load_taps (const HfPlane &src, uint32_t x, uint32_t y, Run<CHANNELS, TAPS> runs[TAPS])
{
  constexpr int LOADS = (CHANNELS * TAPS + (CHANNELS >= 4 ? 0 : 3) + 3) / 4;
  uint32_t lead = CHANNELS >= 4 ? 0 : (uintptr_t) src.data % 4, pitch = (uint32_t) src.stride / 4;
  uint32_t byte = x * CHANNELS + lead,
           first = y * pitch + (CHANNELS >= 4 ? x * (CHANNELS / 4) : byte / 4);

  HF_UNROLL
  for (int j = 0; j < TAPS; j++) {
    const uint32_t *row = (const uint32_t *) (src.data - lead) + (first + j * pitch);
    uint32_t words[LOADS + 1] = {};
    for (int i = 0; i < LOADS; i++)
      words[i] = row[i];
    runs[j] = {};
    for (int i = 0; i < Run<CHANNELS, TAPS>::WORDS; i++)
      runs[j].word[i] = CHANNELS >= 4 ? words[i] : shift_bytes (words[i], words[i + 1], byte);
  }
}

template <HfResampleMethod METHOD, bool DEEP, int CHANNELS, int N>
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
    pixels[i] = interpolate<DEEP> (sampler, runs[i], positions[i]);
  }
}

/* Whether no tap, of any method, reaches the picture. */
HF_INLINE bool
is_far_outside (const HfPlane &src, HfPosition position)
{
  constexpr int REACH = HF_RESAMPLE_MAX_TAPS / 2;
  int32_t x = position.x >> HF_POSITION_BITS, y = position.y >> HF_POSITION_BITS;
  return x < -REACH || y < -REACH || x >= src.width + REACH || y >= src.height + REACH;
}

/* Gathers the taps byte by byte, through the border. */
template <HfResampleMethod METHOD, bool DEEP, int CHANNELS>
HF_INLINE Pixel<CHANNELS>
resample_anywhere (const HfSampler &sampler, HfPosition position)
{
  constexpr int TAPS = taps_of<METHOD>;
  if (position.x == HF_POSITION_NONE ||
      (sampler.border == HF_BORDER_CONSTANT && is_far_outside (sampler.src, position)))
    return load_pixel<CHANNELS> (sampler.border_color.channel);

  int32_t columns[TAPS], rows[TAPS];
  HF_UNROLL
  for (int i = 0; i < TAPS; i++) {
    columns[i] =
        hf_border_x (sampler.border, hf_resample_first (METHOD, position.x) + i, sampler.src.width);
    rows[i] = hf_border_y (sampler.border, hf_resample_first (METHOD, position.y) + i,
                           sampler.src.height);
  }

  Run<CHANNELS, TAPS> runs[TAPS] = {};
  HF_UNROLL
  for (int tap = 0; tap < TAPS * TAPS; tap++) {
    int32_t column = columns[tap % TAPS], row = rows[tap / TAPS];
    auto inside =
        load_pixel<CHANNELS> (hf_plane_at (&sampler.src, hf_max (column, 0), hf_max (row, 0)));
    auto outside = load_pixel<CHANNELS> (sampler.border_color.channel);
    int byte = tap % TAPS * CHANNELS;
    uint64_t placed = (uint64_t) ((column | row) < 0 ? outside : inside) << 8 * (byte % 4);
    runs[tap / TAPS].word[byte / 4] |= (uint32_t) placed;
    runs[tap / TAPS].word[byte / 4 + 1] |= (uint32_t) (placed >> 32);
  }
  return interpolate<DEEP> (sampler, runs, position);
}

template <HfResampleMethod METHOD, bool DEEP, int CHANNELS>
HF_INLINE void
resample_tile (const HfResamplePlane &plane, Place place)
{
  constexpr int MOST = METHOD == HF_RESAMPLE_LANCZOS ? 1 : METHOD == HF_RESAMPLE_BICUBIC ? 4 : 8;
  constexpr int BATCH = CHANNELS == 8 ? (MOST + 1) / 2 : MOST;
  int rows = hf_min (count_rows (plane.dst, place, place.y), HF_GATHER_ROWS);
  int done = 0;

  HF_NO_UNROLL
  for (; done < HF_GATHER_ROWS; done += BATCH) {
    HfPosition positions[BATCH];
    Pixel<CHANNELS> pixels[BATCH];
    if (done >= rows || !find_positions<BATCH> (plane, place, row_of (place, done), positions))
      break;
    resample_inner<METHOD, DEEP, CHANNELS, BATCH> (plane.sampler, positions, pixels);
    put_pixels<CHANNELS, BATCH> (plane.dst, place, row_of (place, done), pixels);
  }

  HF_NO_UNROLL
  for (; done < rows; done++) {
    HfPosition position = exact_position (plane, place, row_of (place, done));
    Pixel<CHANNELS> pixel = resample_anywhere<METHOD, DEEP, CHANNELS> (plane.sampler, position);
    put_pixels<CHANNELS, 1> (plane.dst, place, row_of (place, done), &pixel);
  }
  finish_tile<CHANNELS> (plane.dst, place);
}

/* Half a row of narrower pixels would be too short a piece to write. */
template <HfResampleMethod METHOD, bool DEEP, int CHANNELS>
HF_INLINE void
resample_packed (const HfResampleArgs &args)
{
  resample_tile<METHOD, DEEP, CHANNELS> (
      args.planes[0], find_place (block_index ().x, block_index ().y, CHANNELS >= 4 ? 2 : 1));
}

/* Planes of one or two channels. */
template <HfResampleMethod METHOD, bool DEEP>
HF_INLINE void
resample_planar (const HfResampleArgs &args)
{
  Block block = block_index ();
  int index = hf_stack_plane (&args.stack, block.y);
  const HfResamplePlane &plane = args.planes[index];
  Place place = find_place (block.x, block.y - args.stack.first_row[index]);

  if (block.x >= plane.tiles_across)
    return;
  if (plane.dst.channels == 1)
    resample_tile<METHOD, DEEP, 1 << DEEP> (plane, place);
  else
    resample_tile<METHOD, DEEP, 2 << DEEP> (plane, place);
}

/* By the definition in pixel/resample.h. */
HF_INLINE void
resample_weighted (const HfResampleArgs &args)
{
  const HfResamplePlane &plane = args.planes[0];
  const HfSampler &sampler = plane.sampler;
  Place place = find_place (block_index ().x, block_index ().y);

  HF_NO_UNROLL
  for (int y = place.y; y < place.y + HF_GATHER_ROWS; y++) {
    HfPosition position = exact_position (plane, place, y);
    uint32_t pixel = pixel_word (position.x == HF_POSITION_NONE
                                     ? sampler.border_color
                                     : hf_resample_weighted (&sampler, sampler.method, position));
    put_pixels<HF_MAX_CHANNELS, 1> (plane.dst, place, y, &pixel);
  }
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
KERNEL (hf_resample_weighted_4, 8, resample_weighted)
