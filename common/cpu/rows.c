/* Small services that the routines of every level share. */
#include "common/cpu/routines.h"

#include <string.h>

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
hf_cpu_fill (uint8_t *pixels, int count, int channels, HfPixel color)
{
  if (count <= 0)
    return;
  memcpy (pixels, color.channel, channels);
  for (int done = channels, size = count * channels; done < size; done *= 2)
    memcpy (pixels + done, pixels, MIN (done, size - done));
}

static void
extend_margin (const HfFilter *filter, const uint8_t *row, int x, int count, uint8_t *pixels)
{
  int channels = filter->channels;
  g_assert (filter->src_width > 0);
  for (int i = 0; i < count; i++) {
    int column = hf_border_x (filter->border, x + i, filter->src_width);
    const uint8_t *pixel =
        column == HF_OUTSIDE ? filter->border_color.channel : row + column * channels;
    for (int c = 0; c < channels; c++)
      pixels[i * channels + c] = pixel[c];
  }
}

void
hf_cpu_extend_row (const HfFilterJob *job, int x, int y, int count, uint8_t *pixels)
{
  const HfFilter *filter = job->filter;
  int channels = filter->channels;
  int source_y = hf_border_y (filter->border, y, filter->src_height);
  if (source_y == HF_OUTSIDE) {
    hf_cpu_fill (pixels, count, channels, filter->border_color);
    return;
  }

  const uint8_t *row = hf_plane_at (&job->src, 0, source_y);
  int begin = hf_clamp (-x, 0, count), end = hf_clamp (filter->src_width - x, begin, count);
  extend_margin (filter, row, x, begin, pixels);
  if (begin < end)
    memcpy (pixels + begin * channels, row + (x + begin) * channels,
            (gsize) (end - begin) * channels);
  extend_margin (filter, row, x + end, count - end, pixels + end * channels);
}
