/* Recolouring and packing, by the definitions in pixel/recolor.h and pixel/pack.h. A thread takes a
 * quad of pixels, or one group. */
#include "hip/kernels/quads.h"

#include "common/pixel/pack.h"
#include "common/pixel/recolor.h"
#include "hip/kernels/recolor.h"

enum {
  QUADS_ACROSS = HF_RECOLOR_TILE_WIDTH / QUAD
};

typedef Pixels PlaneQuads[QUAD][HF_MAX_PLANES];

/* A pixel of eight bytes is two of four. */
template <int SIZE>
HF_INLINE void
load_sized_quad (const uint8_t *address, int count, int plane, PlaneQuads quads)
{
  uint32_t words[2 * QUAD] = {};
  if constexpr (SIZE == 8) {
    load_quad<4> (address, 2 * count, words);
    load_quad<4> (address + 4 * QUAD, 2 * count - QUAD, words + QUAD);
  } else {
    load_quad<SIZE> (address, count, words);
  }
  HF_UNROLL
  for (int i = 0; i < QUAD; i++)
    quads[i][plane] = { (int32_t) words[SIZE == 8 ? 2 * i : i],
                        SIZE == 8 ? (int32_t) words[2 * i + 1] : 0 };
}

template <int SIZE>
HF_INLINE void
store_sized_quad (uint8_t *address, int count, int plane, PlaneQuads quads)
{
  uint32_t words[2 * QUAD];
  HF_UNROLL
  for (int i = 0; i < 2 * QUAD; i++)
    words[i] = SIZE < 8 ? quads[i % QUAD][plane].low
               : i % 2  ? quads[i / 2][plane].high
                        : quads[i / 2][plane].low;
  if constexpr (SIZE == 8) {
    store_quad<4> (address, 2 * count, words);
    store_quad<4> (address + 4 * QUAD, 2 * count - QUAD, words + QUAD);
  } else {
    store_quad<SIZE> (address, count, words);
  }
}

template <bool STORES, int SIZE>
HF_INLINE void
move_quad (const HfPlane &plane, int index, int x, int y, PlaneQuads quads)
{
  uint8_t *address = plane.data + (uint32_t) (y * plane.stride + x * SIZE);
  if (STORES)
    store_sized_quad<SIZE> (address, plane.width - x, index, quads);
  else
    load_sized_quad<SIZE> (address, plane.width - x, index, quads);
}

template <bool STORES>
HF_INLINE void
move_quads (const HfPlane planes[HF_MAX_PLANES], int n_planes, int x, int y, PlaneQuads quads)
{
  HF_UNROLL
  for (int p = 0; p < HF_MAX_PLANES; p++) {
    int size = hf_plane_pixel_size (&planes[p]), most = 2 * hf_recolor_channels (p);
    if (p >= n_planes)
      continue;
    if (size == 1)
      move_quad<STORES, 1> (planes[p], p, x, y, quads);
    else if (size == 2 || most == 2)
      move_quad<STORES, 2> (planes[p], p, x, y, quads);
    else if (size == 4 || most == 4)
      move_quad<STORES, 4> (planes[p], p, x, y, quads);
    else if (size == 3)
      move_quad<STORES, 3> (planes[p], p, x, y, quads);
    else
      move_quad<STORES, 8> (planes[p], p, x, y, quads);
  }
}

template <bool CHANGES_LIGHT, int ROWS = 1>
HF_INLINE void
recolor (const HfRecolorJob &job)
{
  int x = block_index ().x * HF_RECOLOR_TILE_WIDTH + thread_index () % QUADS_ACROSS * QUAD;
  int top = (block_index ().y * HF_RECOLOR_TILE_HEIGHT + thread_index () / QUADS_ACROSS) * ROWS;
  int height = job.dst[0].height;
  PlaneQuads quads[ROWS] = {};

  if (x >= job.dst[0].width || top >= height)
    return;
  HF_UNROLL
  for (int row = 0; row < ROWS; row++)
    move_quads<false> (job.src, job.n_src, x, hf_min (top + row, height - 1), quads[row]);
  HF_UNROLL
  for (int row = 0; row < ROWS; row++) {
    HF_UNROLL
    for (int i = 0; i < QUAD; i++)
      hf_recolor (&job, CHANGES_LIGHT, x + i, top + row, quads[row][i]);
    if (top + row < height)
      move_quads<true> (job.dst, job.n_dst, x, top + row, quads[row]);
  }
}

/* Luma or chroma that only changes its depth. Told so, the compiler drops most of the work. */
template <int CHANNELS, HfSampleType FROM, HfSampleType TO>
HF_INLINE void
recolor_plane_as (const HfRecolorJob &given)
{
  HfRecolorJob job = {};
  job.n_src = job.n_dst = 1;
  job.src[0] = given.src[0];
  job.dst[0] = given.dst[0];
  job.src[0].channels = job.dst[0].channels = CHANNELS;
  job.src[0].type = FROM;
  job.dst[0].type = TO;
  for (int o = 0; o < CHANNELS; o++) {
    job.map.offset[o] = given.map.offset[o];
    for (int i = 0; i < CHANNELS; i++)
      job.map.gain[o][i] = given.map.gain[o][i];
  }
  job.dithers = given.dithers;
  recolor<false, HF_RECOLOR_PLANE_ROWS> (job);
}

template <int CHANNELS>
HF_INLINE void
recolor_plane (const HfRecolorJob &job)
{
  if (job.src[0].type == HF_SAMPLE_UINT8)
    recolor_plane_as<CHANNELS, HF_SAMPLE_UINT8, HF_SAMPLE_UINT16> (job);
  else if (job.dst[0].type == HF_SAMPLE_UINT8)
    recolor_plane_as<CHANNELS, HF_SAMPLE_UINT16, HF_SAMPLE_UINT8> (job);
  else
    recolor_plane_as<CHANNELS, HF_SAMPLE_UINT16, HF_SAMPLE_UINT16> (job);
}

/* Deep luma and chroma to those of SDR, in bytes. */
HF_INLINE void
recolor_to_sdr (const HfRecolorJob &given)
{
  HfRecolorJob job = given;
  job.n_src = job.n_dst = 2;
  for (int p = 0; p < 2; p++) {
    job.src[p].channels = job.dst[p].channels = p + 1;
    job.src[p].type = HF_SAMPLE_UINT16;
    job.dst[p].type = HF_SAMPLE_UINT8;
  }
  job.premultiplies = job.unpremultiplies = job.light.to_scene = false;
  job.light.tone = true;
  recolor<true> (job);
}

/* YUY2 or UYVY. A thread takes a quad of groups in each of a few rows. */
HF_INLINE void
unpack_422 (const HfPackJob &job)
{
  constexpr int ROWS = HF_UNPACK_ROWS;
  int group = block_index ().x * HF_RECOLOR_TILE_WIDTH + thread_index () % QUADS_ACROSS * QUAD;
  int top = (block_index ().y * HF_RECOLOR_TILE_HEIGHT + thread_index () / QUADS_ACROSS) * ROWS;
  PackedQuad<4> quads[ROWS];

  if (group >= job.packed.width)
    return;
  load_quads<4, ROWS> (job.packed, group, top, quads);
  HF_UNROLL
  for (int i = 0; i < 2 * ROWS; i++) {
    const HfPlane &plane = job.planes[i % 2];
    int y = top + i / 2, byte = 2 * group, bytes = plane.width * plane.channels - byte;
    for (int word = 0; word < 2 && y < plane.height; word++) {
      uint32_t alternate[2];
      split_quad<2> (quads[i / 2].word + 2 * word, alternate);
      store_bytes (plane.data + (uint32_t) (y * plane.stride + byte + 4 * word), bytes - 4 * word,
                   job.packing == HF_PACKING_YUY2 ? alternate[i % 2] : alternate[1 - i % 2]);
    }
  }
}

HF_INLINE void
pack (const HfPackJob &job)
{
  int group = block_index ().x * HF_RECOLOR_THREADS + thread_index ();
  if (group * hf_group_words (job.packing) < job.packed.width)
    hf_pack_groups (&job, group, block_index ().y, 1);
}

HF_KERNEL (hf_recolor_pixels, HfRecolorJob, HF_RECOLOR_THREADS, 8, recolor<false>)
HF_KERNEL (hf_recolor_light, HfRecolorJob, HF_RECOLOR_THREADS, 8, recolor<true>)
HF_KERNEL (hf_recolor_to_sdr, HfRecolorJob, HF_RECOLOR_THREADS, 10, recolor_to_sdr)
HF_KERNEL (hf_recolor_plane_1, HfRecolorJob, HF_RECOLOR_THREADS, 10, recolor_plane<1>)
HF_KERNEL (hf_recolor_plane_2, HfRecolorJob, HF_RECOLOR_THREADS, 10, recolor_plane<2>)
HF_KERNEL (hf_unpack_422, HfPackJob, HF_RECOLOR_THREADS, 12, unpack_422)
HF_KERNEL (hf_pack, HfPackJob, HF_RECOLOR_THREADS, 12, pack)
