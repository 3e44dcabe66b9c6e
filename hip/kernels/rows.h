/* For kernels that run a definition of common/pixel as it stands. A block covers a tile, in which
 * each thread takes a few pixels of one column. */
#pragma once

enum {
  HF_ROWS_TILE_WIDTH = 32,
  HF_ROWS_THREADS = 128,
  HF_ROWS_AT_ONCE = HF_ROWS_THREADS / HF_ROWS_TILE_WIDTH,
  HF_ROWS_PER_THREAD = 4, /* or one, where a pixel is much work */
};

#ifdef HF_KERNEL
HF_INLINE int
thread_column ()
{
  return block_index ().x * HF_ROWS_TILE_WIDTH + thread_index () % HF_ROWS_TILE_WIDTH;
}

/* The first of its `rows`. */
HF_INLINE int
thread_row (int rows)
{
  return (block_index ().y * HF_ROWS_AT_ONCE + thread_index () / HF_ROWS_TILE_WIDTH) * rows;
}
#endif
