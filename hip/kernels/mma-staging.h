/* How the source and the weights reach the shared memory of filter-mma.hip. */
#pragma once

#include "hip/kernels/ampere.h"
#include "hip/kernels/quads.h"

#include "hip/kernels/filter-mma.h"

enum {
  THREADS = HF_MMA_THREADS,
  ROW_THREADS = THREADS / HF_MMA_CHUNK,
};

/* Rows need only be aligned to words. Each is staged in whole units, so it lies this far into its
 * place in the ring, and so does the same row of every chunk. */
HF_INLINE uint32_t
skew_of (const HfMmaPlane &plane, int row)
{
  uint32_t y = plane.first_row + row;
  return ((uint32_t) (uintptr_t) plane.src.data + y * plane.src.stride) % HF_MMA_UNIT;
}

/* One thread's part in staging chunks: every few units of one of their rows. */
struct Stager {
  int left, bytes; /* the block's source columns */
  int y;           /* its row in the next chunk */
  int top, end;    /* the rows that have any weight in the band */
  uintptr_t from;  /* its first unit in the next chunk, if that row lies inside the source */
  uint32_t to;     /* the same in a place of the ring */
  int reach;       /* bytes from there that are wanted */
};

HF_INLINE Stager
start_stager (const HfMmaPlane &plane, int pitch, int left, int right, HfMmaGroup first,
              HfMmaGroup last)
{
  int row = thread_index () / ROW_THREADS, x = thread_index () % ROW_THREADS * HF_MMA_UNIT;
  int y = plane.first_row + (first.last_chunk - plane.depth + 1) * HF_MMA_CHUNK + row;
  int bytes = hf_min (right, plane.src.width * hf_plane_pixel_size (&plane.src)) - left;
  int skew = skew_of (plane, row);
  uintptr_t from = (uintptr_t) plane.src.data + (int64_t) y * plane.src.stride + (left + x - skew);
  return { left,
           bytes,
           y,
           first.top,
           last.end,
           from,
           opaque (row * pitch + x),
           (int) opaque (skew + bytes - x) };
}

/* By words, through the border, and touching nothing outside the row. */
template <bool CONSTANT>
HF_INLINE void
stage_edge_row (const HfMmaPlane &plane, int pitch, const Stager &stager, uint32_t place)
{
  uint32_t thread = opaque (thread_index ());
  int row = thread / ROW_THREADS;
  int y = hf_border_y (plane.border, stager.y, plane.src.height);
  uint32_t to = place + row * pitch + skew_of (plane, row);
  if (CONSTANT && y == HF_OUTSIDE) {
    auto colors = __builtin_bit_cast (Vector<2>, plane.border_color);
    uint32_t color = thread % 2 ? colors.word[1] : colors.word[0], channels = plane.src.channels;
    HF_NO_UNROLL
    for (int x = thread % ROW_THREADS * 4; x < stager.bytes; x += ROW_THREADS * 4)
      *(uint32_t *) (shared_memory () + to + x) =
          channels == 3 ? shift_bytes (pick_bytes (colors.word[0], 0, 0, 1, 2, 0),
                                       colors.word[0] >> 8, (stager.left + x) % 3u)
                        : color;
    return;
  }
  const uint8_t *from = hf_plane_at (&plane.src, 0, y) + stager.left;

  HF_NO_UNROLL
  for (int x = thread % ROW_THREADS * 4; x + 4 <= stager.bytes; x += ROW_THREADS * 4)
    start_word_copy (to + x, from + x);
  int spare = (stager.bytes & ~3) + thread % ROW_THREADS;
  if (spare < stager.bytes)
    shared_memory ()[to + spare] = from[spare];
}

/* Every call ends a batch of copies, so that they can be counted. Units may reach into the rows
 * above and below, which the source's first and last do not have. */
template <int UNITS, bool CONSTANT>
HF_INLINE void
stage_chunk (const HfMmaPlane &plane, int pitch, Stager &stager, uint32_t place)
{
  constexpr int JUMP = ROW_THREADS * HF_MMA_UNIT;
  if (stager.y >= hf_max (stager.top, 1) && stager.y < hf_min (stager.end, plane.src.height - 1)) {
    HF_UNROLL
    for (int i = 0; i < UNITS; i++)
      if (i * JUMP < stager.reach)
        start_copy (place + stager.to + i * JUMP, (const uint8_t *) stager.from + i * JUMP);
  } else if (stager.y >= stager.top && stager.y < stager.end) {
    stage_edge_row<CONSTANT> (plane, pitch, stager, place);
  }
  end_copy_batch ();
  stager.y += HF_MMA_CHUNK;
  stager.from += (uint64_t) HF_MMA_CHUNK * (uint32_t) plane.src.stride;
}

/* Fetched one by one as they were needed, each would keep the block waiting for memory. */
HF_INLINE void
stage_groups (const HfMmaArgs &args, const HfMmaPlane &plane, int first, int count)
{
  int bytes = hf_mma_chunk_pairs (plane.depth) * sizeof (HfChunkWeights);
  HF_NO_UNROLL
  for (int i = thread_index () * HF_MMA_UNIT; i < count * bytes; i += THREADS * HF_MMA_UNIT)
    start_copy (args.down_offset + i, (const uint8_t *) plane.down + (first * bytes + i));
  HF_NO_UNROLL
  for (int i = thread_index (); i < count; i += THREADS)
    start_word_copy (args.advances_offset + 4 * i, (const uint8_t *) &plane.advances[first + i]);
}
