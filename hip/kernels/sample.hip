/* Warps and remaps, in the tiles of gather.h. A thread finds the positions of a batch of its rows
 * and, if all lie well inside the source, loads all their taps before it uses the first. Any other
 * batch takes the definition in sample-pixel.h. */
#include "hip/kernels/taps.h"

#include "hip/kernels/sample.h"

template <typename Rest, int N>
HF_INLINE void
read_map (const HfSamplePlane &plane, const HfMapTile &tile, int x, int y, HfPosition positions[N])
{
  struct alignas (2 * sizeof (Rest)) Pair {
    Rest x, y;
  };
  const uint8_t *rests = (const uint8_t *) plane.map + (size_t) tile.rest_offset * HF_MAP_REST_UNIT;
  const Pair *column = (const Pair *) rests + (y * HF_GATHER_TILE + x);

  for (int i = 0; i < N; i++) {
    Pair rest = column[i * HF_GATHER_TILE];
    positions[i].x = tile.corner[0] + x * tile.across[0] + (y + i) * tile.down[0] + rest.x;
    positions[i].y = tile.corner[1] + x * tile.across[1] + (y + i) * tile.down[1] + rest.y;
  }
}

/* Exact where the position is inner, and never inner otherwise. */
template <bool PERSPECTIVE, int N>
HF_INLINE void
project (const HfProjection &projection, int x, int y, HfPosition positions[N])
{
  HF_UNROLL
  for (int i = 0; i < N; i++) {
    float u, v;
    hf_project_float (&projection, PERSPECTIVE, (float) x, (float) y + (float) i, &u, &v);
    positions[i] = { floor_to_int (u), floor_to_int (v) };
  }
}

template <int N>
HF_INLINE void
find_positions (const HfSamplePlane &plane, const HfMapTile &tile, Place place, int y,
                HfPosition positions[N])
{
  if (!plane.map && !plane.projection.perspective)
    project<false, N> (plane.projection, place.left + place.x, place.top + y, positions);
  else if (!plane.map)
    project<true, N> (plane.projection, place.left + place.x, place.top + y, positions);
  else if (tile.rest_bytes == 1)
    read_map<int8_t, N> (plane, tile, place.x, y, positions);
  else if (tile.rest_bytes == 2)
    read_map<int16_t, N> (plane, tile, place.x, y, positions);
  else
    read_map<int32_t, N> (plane, tile, place.x, y, positions);
}

HF_INLINE HfPosition
exact_position (const HfSamplePlane &plane, const HfMapTile &tile, Place place, int y)
{
  if (!plane.map)
    return hf_project (&plane.projection, place.left + place.x, place.top + y);
  HfPosition position;
  find_positions<1> (plane, tile, place, y, &position);
  return position;
}

/* hf_sample_first for positions that may be too large to add to. */
template <HfSampleMethod METHOD>
HF_INLINE int32_t
first_tap (int32_t coordinate)
{
  return hf_sample_first (
      METHOD, METHOD == HF_SAMPLE_NEAREST ? hf_min (coordinate, HF_POSITION_LIMIT) : coordinate);
}

template <int CHANNELS>
HF_INLINE uint32_t
interpolate (const HfSampler &, const Run<CHANNELS, 1> runs[1], HfPosition)
{
  return runs[0].word[0];
}

template <int CHANNELS>
HF_INLINE uint32_t
interpolate (const HfSampler &, const Run<CHANNELS, 2> runs[2], HfPosition position)
{
  constexpr int HALF = 1 << (HF_WEIGHT_BITS - 1), TO_THIRD_BYTE = 16 - HF_WEIGHT_BITS;
  int32_t weights[4], sums[HF_MAX_CHANNELS] = { HALF, HALF, HALF, HALF };

  hf_bilinear_weights (hf_sample_phase (position.x), hf_sample_phase (position.y), weights);
  for (int j = 0; j < 2; j++) {
    uint32_t pair = weights[2 * j] + (weights[2 * j + 1] << 16);
    add_run (runs[j], &pair, sums);
  }
  if (CHANNELS == 1)
    return sums[0] >> HF_WEIGHT_BITS;
  uint32_t low = pick_bytes (sums[0] << TO_THIRD_BYTE, sums[1] << TO_THIRD_BYTE, 2, 6, 0, 0);
  uint32_t high = pick_bytes (sums[2] << TO_THIRD_BYTE, sums[3] << TO_THIRD_BYTE, 2, 6, 0, 0);
  return CHANNELS == 2 ? low : pick_bytes (low, high, 0, 1, 4, 5);
}

template <int CHANNELS>
HF_INLINE uint32_t
interpolate (const HfSampler &, const Run<CHANNELS, 4> runs[4], HfPosition position)
{
  int32_t across[4], down[4];
  hf_bicubic_weights (hf_sample_phase (position.x), across);
  hf_bicubic_weights (hf_sample_phase (position.y), down);
  uint32_t pairs[2] = { weight_pair (across[0], across[1]), weight_pair (across[2], across[3]) };
  return filter_taps (runs, pairs, down);
}

template <int CHANNELS>
HF_INLINE uint32_t
interpolate (const HfSampler &sampler, const Run<CHANNELS, 6> runs[6], HfPosition position)
{
  const Vector<4> *phases = (const Vector<4> *) sampler.phases;
  Vector<4> across = phases[hf_sample_phase (position.x)];
  Vector<4> pairs = phases[hf_sample_phase (position.y)];
  int32_t down[6];
  for (int j = 0; j < 6; j++)
    down[j] = (int16_t) (pairs.word[j / 2] >> 16 * (j % 2));
  return filter_taps (runs, across.word, down);
}

/* Returns false, having done nothing, unless every position is inner. */
template <HfSampleMethod METHOD, int CHANNELS, int N>
HF_INLINE bool
sample_inner (const HfGather &gather, const HfPosition positions[N], uint32_t pixels[N])
{
  constexpr int TAPS = METHOD == HF_SAMPLE_NEAREST ? 1 : 2 * METHOD;
  int32_t x[N], y[N];
  bool inner = true;

  for (int i = 0; i < N; i++) {
    x[i] = first_tap<METHOD> (positions[i].x);
    y[i] = first_tap<METHOD> (positions[i].y);
    inner &= is_inner (gather, x[i], y[i]);
  }
  if (!inner)
    return false;

  Run<CHANNELS, TAPS> runs[N][TAPS];
  HF_UNROLL
  for (int i = 0; i < N; i++)
    load_taps (gather.sampler.src, x[i], y[i], runs[i]);
  HF_UNROLL
  for (int i = 0; i < N; i++)
    pixels[i] = interpolate (gather.sampler, runs[i], positions[i]);
  return true;
}

/* Whether no tap, of any method, reaches the picture. */
HF_INLINE bool
is_far_outside (const HfPlane &src, HfPosition position)
{
  constexpr int REACH = HF_SAMPLE_MAX_TAPS / 2;
  int32_t x = position.x >> HF_POSITION_BITS, y = position.y >> HF_POSITION_BITS;
  return x < -REACH || y < -REACH || x >= src.width + REACH || y >= src.height + REACH;
}

template <HfSampleMethod METHOD, int CHANNELS>
HF_INLINE uint32_t
sample_anywhere (const HfSampler &sampler, HfPosition position)
{
  if (position.x == HF_POSITION_NONE ||
      (sampler.border == HF_BORDER_CONSTANT && is_far_outside (sampler.src, position)))
    return pixel_word (sampler.border_color);
  if (METHOD == HF_SAMPLE_NEAREST)
    return pixel_word (hf_sample_extended (&sampler, CHANNELS, hf_sample_first (METHOD, position.x),
                                           hf_sample_first (METHOD, position.y)));
  if (METHOD == HF_SAMPLE_BILINEAR)
    return pixel_word (hf_sample_bilinear (&sampler, CHANNELS, position));
  /* With the method unknown to it, the compiler leaves these loops rolled up. */
  return pixel_word (hf_sample_separable (&sampler, sampler.method, CHANNELS, position));
}

HF_INLINE HfMapTile
find_tile (const HfSamplePlane &plane, Place place)
{
  if (!plane.map)
    return {};
  return plane.map[place.top / HF_GATHER_TILE * plane.tiles_across + place.left / HF_GATHER_TILE];
}

template <HfSampleMethod METHOD, int CHANNELS>
HF_INLINE void
sample_tile (const HfSamplePlane &plane, Place place)
{
  constexpr int BATCH = METHOD == HF_SAMPLE_LANCZOS ? 1 : METHOD == HF_SAMPLE_BICUBIC ? 2 : 4;
  const HfGather &gather = plane.gather;
  HfMapTile tile = find_tile (plane, place);

  HF_NO_UNROLL
  for (int y = place.y; y < place.y + HF_GATHER_ROWS; y += BATCH) {
    HfPosition positions[BATCH];
    uint32_t pixels[BATCH];
    find_positions<BATCH> (plane, tile, place, y, positions);
    if (sample_inner<METHOD, CHANNELS, BATCH> (gather, positions, pixels)) {
      put_pixels<CHANNELS, BATCH> (gather.dst, place, y, pixels);
      continue;
    }
    HF_NO_UNROLL
    for (int row = y; row < y + BATCH; row++) {
      uint32_t pixel = sample_anywhere<METHOD, CHANNELS> (gather.sampler,
                                                          exact_position (plane, tile, place, row));
      put_pixels<CHANNELS, 1> (gather.dst, place, row, &pixel);
    }
  }
  finish_tile<CHANNELS> (gather.dst, place);
}

template <HfSampleMethod METHOD, int CHANNELS>
HF_INLINE void
sample_packed (const HfSampleArgs &args)
{
  sample_tile<METHOD, CHANNELS> (args.planes[0], find_place (block_index ().x, block_index ().y));
}

/* Planes of one or two channels. */
template <HfSampleMethod METHOD>
HF_INLINE void
sample_planar (const HfSampleArgs &args)
{
  Block block = block_index ();
  int index = hf_stack_plane (&args.stack, block.y);
  const HfSamplePlane &plane = args.planes[index];
  Place place = find_place (block.x, block.y - args.stack.first_row[index]);

  if (block.x >= plane.tiles_across)
    return;
  if (plane.gather.dst.channels == 1)
    sample_tile<METHOD, 1> (plane, place);
  else
    sample_tile<METHOD, 2> (plane, place);
}

HF_INLINE void
sample_weighted (const HfSampleArgs &args)
{
  const HfSamplePlane &plane = args.planes[0];
  const HfSampler &sampler = plane.gather.sampler;
  Place place = find_place (block_index ().x, block_index ().y);
  HfMapTile tile = find_tile (plane, place);

  HF_NO_UNROLL
  for (int y = place.y; y < place.y + HF_GATHER_ROWS; y++) {
    HfPosition position = exact_position (plane, tile, place, y);
    uint32_t pixel = pixel_word (position.x == HF_POSITION_NONE
                                     ? sampler.border_color
                                     : hf_sample_weighted (&sampler, sampler.method, position));
    put_pixels<HF_MAX_CHANNELS, 1> (plane.gather.dst, place, y, &pixel);
  }
}

#define SAMPLE_KERNELS(name, METHOD, resident)                                                \
  HF_KERNEL (name##_planar, HfSampleArgs, HF_GATHER_THREADS, resident, sample_planar<METHOD>) \
  HF_KERNEL (name##_3, HfSampleArgs, HF_GATHER_THREADS, resident, sample_packed<METHOD, 3>)   \
  HF_KERNEL (name##_4, HfSampleArgs, HF_GATHER_THREADS, resident, sample_packed<METHOD, 4>)

SAMPLE_KERNELS (hf_sample_nearest, HF_SAMPLE_NEAREST, 10)
SAMPLE_KERNELS (hf_sample_bilinear, HF_SAMPLE_BILINEAR, 10)
SAMPLE_KERNELS (hf_sample_bicubic, HF_SAMPLE_BICUBIC, 8)
SAMPLE_KERNELS (hf_sample_lanczos, HF_SAMPLE_LANCZOS, 8)
HF_KERNEL (hf_sample_weighted_4, HfSampleArgs, HF_GATHER_THREADS, 8, sample_weighted)
