/* Narrow separable filters on any GPU, both passes in one launch. A block stages the source of its
 * tile a batch of rows at a time, with each channel's four neighbours in a word, and filters across
 * by byte dot products. The results stay in shared memory, two rows to a word, for the dot products
 * that filter down. */
#include "hip/kernels/quads.h"

#include "hip/kernels/filter-tiled.h"

/* Not every GPU multiplies signed bytes by unsigned ones, so samples are staged less this. */
enum {
  BIAS = 128
};
static constexpr uint32_t BIAS_BITS = 0x01010101u * BIAS;

template <int CHANNELS> struct alignas (CHANNELS == 3 ? 4 : 4 * CHANNELS) Channels {
  uint32_t word[CHANNELS];
};

struct Tile {
  int left, width;         /* output columns */
  int first_group, groups; /* output rows */
  int first_quad, quads;   /* source columns */
  int first_pair, pairs;   /* source rows */
};

HF_INLINE Tile
find_tile (const HfTiledPlane &plane, int block_x, int block_y)
{
  const HfTiledShape &shape = plane.shape;
  Tile tile;
  tile.left = block_x << shape.width_shift;
  tile.width = hf_min (plane.dst.width - tile.left, 1 << shape.width_shift);
  tile.first_group = block_y * shape.groups;
  tile.groups =
      hf_min (hf_ceil_div (plane.dst.height, HF_TILED_GROUP) - tile.first_group, shape.groups);
  tile.first_quad = plane.first_quad[tile.left];
  tile.quads = plane.first_quad[tile.left + tile.width - 1] + shape.quads - tile.first_quad;
  tile.first_pair = plane.first_pair[tile.first_group];
  tile.pairs = plane.first_pair[tile.first_group + tile.groups - 1] + shape.pairs - tile.first_pair;
  return tile;
}

template <int CHANNELS>
HF_INLINE void
stage_quad (const uint32_t pixels[QUAD], Channels<CHANNELS> &staged)
{
  uint32_t channels[HF_MAX_CHANNELS];
  Channels<CHANNELS> biased;
  transpose_quad (pixels, channels);
  for (int c = 0; c < CHANNELS; c++)
    biased.word[c] = channels[c] ^ BIAS_BITS;
  staged = biased;
}

/* Stages one quad in each of a group of rows. */
template <int CHANNELS>
HF_INLINE void
stage_column (const HfSampler &source, int x, int y, Channels<CHANNELS> *staged, int pitch)
{
  const HfPlane &src = source.src;
  if (x >= 0 && x + QUAD <= src.width && y >= 0 && y + HF_TILED_GROUP <= src.height) {
    uint32_t pixels[HF_TILED_GROUP][QUAD];
    HF_UNROLL
    for (int row = 0; row < HF_TILED_GROUP; row++)
      load_quad<CHANNELS> (hf_plane_at (&src, x, y + row), QUAD, pixels[row]);
    HF_UNROLL
    for (int row = 0; row < HF_TILED_GROUP; row++)
      stage_quad (pixels[row], staged[row * pitch]);
    return;
  }

  HF_NO_UNROLL
  for (int row = 0; row < HF_TILED_GROUP; row++) {
    uint32_t pixels[QUAD];
    for (int i = 0; i < QUAD; i++)
      pixels[i] = pixel_word (hf_resample_extended (&source, CHANNELS, x + i, y + row));
    stage_quad (pixels, staged[row * pitch]);
  }
}

/* Filters one column across in a group of rows, which makes two rows of `between`. */
template <int CHANNELS>
HF_INLINE void
filter_across (const HfTiledPlane &plane, int x, const Channels<CHANNELS> *staged,
               Channels<CHANNELS> *between)
{
  const HfTiledShape &shape = plane.shape;
  int32_t high[HF_TILED_GROUP][CHANNELS] = {}, low[HF_TILED_GROUP][CHANNELS] = {};

  HF_NO_UNROLL
  for (int quad = 0; quad < shape.quads; quad++) {
    Vector<2> weights = *(const Vector<2> *) &plane.across[quad * plane.dst.width + x];
    for (int row = 0; row < HF_TILED_GROUP; row++) {
      Channels<CHANNELS> samples = staged[row * shape.pitch + quad];
      for (int c = 0; c < CHANNELS; c++) {
        high[row][c] = dot_bytes (weights.word[0], samples.word[c], high[row][c]);
        low[row][c] = dot_bytes (weights.word[1], samples.word[c], low[row][c]);
      }
    }
  }

  constexpr int32_t OFFSET = (BIAS << HF_WEIGHT_BITS) + HF_BETWEEN_HALF;
  static_assert (HF_BETWEEN_SHIFT == 8, "the shift is a choice of bytes");
  for (int row = 0; row < HF_TILED_GROUP; row += 2) {
    Channels<CHANNELS> pairs;
    for (int c = 0; c < CHANNELS; c++)
      pairs.word[c] = pick_bytes (high[row][c] * 256 + low[row][c] + OFFSET,
                                  high[row + 1][c] * 256 + low[row + 1][c] + OFFSET, 1, 2, 5, 6);
    between[row / 2 << shape.width_shift] = pairs;
  }
}

/* Filters four bytes down into a group of rows, of which `count` lie in the plane's rows. */
HF_INLINE void
filter_down (const HfTiledPlane &plane, int group, const Vector<4> *between, int pitch, int offset,
             int count)
{
  const Vector<4> *weights = (const Vector<4> *) plane.down + group * plane.shape.pairs;
  int32_t sums[HF_TILED_GROUP][4] = {};

  HF_NO_UNROLL
  for (int pair = 0; pair < plane.shape.pairs; pair++) {
    Vector<4> values = between[pair * pitch], rows = weights[pair];
    for (int row = 0; row < HF_TILED_GROUP; row++)
      for (int i = 0; i < 4; i++)
        sums[row][i] = dot_pairs (rows.word[row], values.word[i], sums[row][i]);
  }

  HF_UNROLL
  for (int row = 0; row < HF_TILED_GROUP; row++) {
    int y = group * HF_TILED_GROUP + row;
    for (int i = 0; i < 4; i++)
      sums[row][i] = (sums[row][i] + HF_RESULT_HALF) >> HF_RESULT_SHIFT;
    if (y < plane.dst.height)
      store_bytes (hf_plane_at (&plane.dst, 0, y) + offset, count, pack_clamped (sums[row]));
  }
}

template <int CHANNELS>
HF_INLINE void
filter_tile (const HfTiledPlane &plane, Tile tile)
{
  const HfTiledShape &shape = plane.shape;
  auto *staged = (Channels<CHANNELS> *) shared_memory ();
  auto *between =
      (Channels<CHANNELS> *) (shared_memory () + hf_tiled_staged_bytes (&shape, CHANNELS));

  for (int top = 0; top < 2 * tile.pairs; top += shape.batch) {
    int groups = hf_ceil_div (hf_min (2 * tile.pairs - top, shape.batch), HF_TILED_GROUP);
    for (int i = thread_index (); i < groups * tile.quads; i += HF_TILED_THREADS) {
      int quad = i % tile.quads, row = i / tile.quads * HF_TILED_GROUP;
      stage_column (plane.source, (tile.first_quad + quad) * QUAD, 2 * tile.first_pair + top + row,
                    staged + row * shape.pitch + quad, shape.pitch);
    }
    barrier ();

    for (int i = thread_index (); i < groups << shape.width_shift; i += HF_TILED_THREADS) {
      int column = i & ((1 << shape.width_shift) - 1), x = tile.left + column;
      int row = (i >> shape.width_shift) * HF_TILED_GROUP;
      if (column < tile.width)
        filter_across (plane, x, staged + row * shape.pitch + plane.first_quad[x] - tile.first_quad,
                       between + ((top + row) / 2 << shape.width_shift) + column);
    }
    barrier ();
  }

  int pitch = (CHANNELS << shape.width_shift) / 4;
  for (int i = thread_index (); i < tile.groups * pitch; i += HF_TILED_THREADS) {
    int word = i % pitch, group = tile.first_group + i / pitch;
    int pair = plane.first_pair[group] - tile.first_pair, count = tile.width * CHANNELS - 4 * word;
    if (count > 0)
      filter_down (plane, group, (const Vector<4> *) between + pair * pitch + word, pitch,
                   tile.left * CHANNELS + 4 * word, count);
  }
}

HF_INLINE void
filter (const HfTiledArgs &args)
{
  Block block = block_index ();
  int index = hf_stack_plane (&args.stack, block.y);
  const HfTiledPlane &plane = args.planes[index];

  if (block.x << plane.shape.width_shift >= plane.dst.width)
    return;
  Tile tile = find_tile (plane, block.x, block.y - args.stack.first_row[index]);
  if (plane.dst.channels == 1)
    filter_tile<1> (plane, tile);
  else if (plane.dst.channels == 2)
    filter_tile<2> (plane, tile);
  else if (plane.dst.channels == 3)
    filter_tile<3> (plane, tile);
  else
    filter_tile<4> (plane, tile);
}

HF_KERNEL (hf_filter_tiled, HfTiledArgs, HF_TILED_THREADS, 3, filter)
