/* Small services that the routines of every level share. */
#include "common/cpu/routines.h"

#include <string.h>

enum {
  SHORT_RUN = 32 /* pixels that are quicker to repeat one by one than by calls to memcpy */
};

typedef struct {
  void *data;
  gsize size;
} Workspace;

static void
workspace_free (gpointer data)
{
  Workspace *workspace = data;
  g_aligned_free (workspace->data);
  g_free (workspace);
}

void *
hf_cpu_workspace (gsize size)
{
  static GPrivate key = G_PRIVATE_INIT (workspace_free);
  Workspace *workspace = g_private_get (&key);
  if (!workspace) {
    workspace = g_new0 (Workspace, 1);
    g_private_set (&key, workspace);
  }
  if (size > workspace->size) {
    g_aligned_free (workspace->data);
    workspace->data = g_aligned_alloc0 (size, 1, HF_SCRATCH_ALIGNMENT);
    workspace->size = size;
  }
  return workspace->data;
}

void
hf_cpu_fill (uint8_t *pixels, int count, int pixel_size, HfPixel color)
{
  if (count <= 0)
    return;
  memcpy (pixels, color.channel, pixel_size);
  for (int done = pixel_size, size = count * pixel_size; done < size; done *= 2)
    memcpy (pixels + done, pixels, MIN (done, size - done));
}

/* Copies `count` pixels, reading every `step` bytes. */
HF_INLINE void
copy_stepping (const uint8_t *from, int step, int count, int pixel_size, uint8_t *to)
{
  for (int i = 0; i < count; i++, from += step, to += pixel_size)
    memcpy (to, from, pixel_size);
}

static void
copy_run (const uint8_t *from, int direction, int count, int pixel_size, uint8_t *to)
{
  if (direction > 0) {
    memcpy (to, from, (gsize) count * pixel_size);
  } else if (direction == 0 && count > SHORT_RUN) {
    HfPixel color = { 0 };
    memcpy (color.channel, from, pixel_size);
    hf_cpu_fill (to, count, pixel_size, color);
  } else if (pixel_size == 1) {
    copy_stepping (from, direction, count, 1, to);
  } else if (pixel_size == 2) {
    copy_stepping (from, 2 * direction, count, 2, to);
  } else if (pixel_size == 3) {
    copy_stepping (from, 3 * direction, count, 3, to);
  } else if (pixel_size == 4) {
    copy_stepping (from, 4 * direction, count, 4, to);
  } else {
    copy_stepping (from, 8 * direction, count, 8, to);
  }
}

/* Beyond either edge, a border is runs of columns that rise, fall or stay the same. */
static void
extend_margin (const HfFilter *filter, const uint8_t *row, int x, int count, uint8_t *pixels)
{
  int pixel_size = hf_plane_pixel_size (&filter->src), width = filter->src.width;
  bool is_flat =
      filter->border == HF_BORDER_REPLICATE || filter->border == HF_BORDER_CONSTANT || width == 1;
  g_assert (width > 0);

  for (int done = 0, length; done < count; done += length) {
    int column = hf_border_x (filter->border, x + done, width), direction = 0;
    if (!is_flat)
      direction = filter->border == HF_BORDER_REFLECT
                      ? hf_border_x (filter->border, x + done + 1, width) - column
                      : 1;
    length = MIN (count - done, direction > 0   ? width - column
                                : direction < 0 ? column + 1
                                                : count);
    copy_run (column == HF_OUTSIDE ? filter->border_color.channel : row + column * pixel_size,
              direction, length, pixel_size, pixels + done * pixel_size);
  }
}

void
hf_cpu_extend_row (const HfFilterJob *job, int x, int y, int count, uint8_t *pixels)
{
  const HfFilter *filter = job->filter;
  int pixel_size = hf_plane_pixel_size (&filter->src);
  int source_y = hf_border_y (filter->border, y, filter->src.height);
  if (source_y == HF_OUTSIDE) {
    hf_cpu_fill (pixels, count, pixel_size, filter->border_color);
    return;
  }

  const uint8_t *row = hf_plane_at (&job->src, 0, source_y);
  int begin = hf_clamp (-x, 0, count), end = hf_clamp (filter->src.width - x, begin, count);
  extend_margin (filter, row, x, begin, pixels);
  if (begin < end)
    memcpy (pixels + begin * pixel_size, row + (x + begin) * pixel_size,
            (gsize) (end - begin) * pixel_size);
  extend_margin (filter, row, x + end, count - end, pixels + end * pixel_size);
}
