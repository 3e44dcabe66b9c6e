/* Converts pixels one by one. A thread takes four side by side in each of two rows, gathers each
 * pixel's inputs into a word, and makes an output from it with two dot products. */
#include "hip/kernels/conversion.h"
#include "hip/kernels/quads.h"

#include "hip/kernels/convert.h"

enum {
  LANES = HF_CONVERT_TILE_WIDTH / QUAD,
  ROWS = HF_CONVERT_TILE_HEIGHT * LANES / HF_CONVERT_THREADS,
};

typedef uint32_t Quads[ROWS][QUAD];

template <int CHANNELS>
HF_INLINE void
load_rows (const HfPlane &plane, int x, int y, Quads quads)
{
  HF_UNROLL
  for (int row = 0; row < ROWS; row++)
    load_quad<CHANNELS> (hf_plane_at (&plane, x, hf_min (y + row, plane.height - 1)),
                         plane.width - x, quads[row]);
}

template <int FIRST, int CHANNELS>
HF_INLINE void
append_rows (const HfPlane &plane, int x, int y, Quads quads)
{
  Quads later;
  load_rows<CHANNELS> (plane, x, y, later);
  for (int row = 0; row < ROWS; row++)
    for (int i = 0; i < QUAD; i++)
      quads[row][i] = append_bytes<FIRST> (quads[row][i], later[row][i]);
}

HF_INLINE void
gather (const HfConvertJob &job, int x, int y, Quads quads)
{
  if (job.src[0].channels == 4) {
    load_rows<4> (job.src[0], x, y, quads);
  } else if (job.src[0].channels == 3) {
    load_rows<3> (job.src[0], x, y, quads);
  } else if (job.src[0].channels == 2) {
    load_rows<2> (job.src[0], x, y, quads);
  } else {
    load_rows<1> (job.src[0], x, y, quads);
    if (job.n_src > 1 && job.src[1].channels == 2)
      append_rows<1, 2> (job.src[1], x, y, quads);
    else if (job.n_src > 1)
      append_rows<1, 1> (job.src[1], x, y, quads);
    if (job.n_src > 2)
      append_rows<2, 1> (job.src[2], x, y, quads);
  }
}

/* Writes the outputs from FIRST on. */
template <int FIRST, int CHANNELS>
HF_INLINE void
convert_rows (const HfConversion &conversion, const Quads quads, const HfPlane &plane, int x, int y)
{
  HF_UNROLL
  for (int row = 0; row < ROWS; row++) {
    uint32_t pixels[QUAD];
    for (int i = 0; i < QUAD; i++)
      pixels[i] = convert_pixel<FIRST, CHANNELS> (conversion, quads[row][i]);
    if (y + row < plane.height)
      store_quad<CHANNELS> (hf_plane_at (&plane, x, y + row), plane.width - x, pixels);
  }
}

HF_INLINE void
convert (const HfConvertJob &job)
{
  int x = block_index ().x * HF_CONVERT_TILE_WIDTH + thread_index () % LANES * QUAD;
  int y = block_index ().y * HF_CONVERT_TILE_HEIGHT + thread_index () / LANES * ROWS;
  if (x >= job.dst[0].width || y >= job.dst[0].height)
    return;

  Quads quads;
  gather (job, x, y, quads);
  if (job.dst[0].channels == 4)
    convert_rows<0, 4> (job.conversion, quads, job.dst[0], x, y);
  else if (job.dst[0].channels == 3)
    convert_rows<0, 3> (job.conversion, quads, job.dst[0], x, y);
  else if (job.dst[0].channels == 2)
    convert_rows<0, 2> (job.conversion, quads, job.dst[0], x, y);
  else
    convert_rows<0, 1> (job.conversion, quads, job.dst[0], x, y);
  if (job.n_dst > 1)
    convert_rows<1, 1> (job.conversion, quads, job.dst[1], x, y);
}

HF_KERNEL (hf_convert, HfConvertJob, HF_CONVERT_THREADS, 8, convert)
