/* Maps in memory, as NumPy would save them. */
#pragma once

#include <glib.h>

/* The caller fills in `positions`: an x and a y for each pixel. */
static inline GBytes *
npy_map_new (int width, int height, float **positions)
{
  enum {
    PREFIX = 10,
    HEADER = 128
  };
  gsize size = HEADER + sizeof (float[2]) * width * height;
  char *file = g_malloc (size);
  g_autofree char *header =
      g_strdup_printf ("{'descr': '%cf4', 'fortran_order': False, 'shape': (%d, %d, 2), }",
                       G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', height, width);
  g_snprintf (file, HEADER + 1, "\x93NUMPY%c%c%c%c%-*s\n", 1, 0, HEADER - PREFIX, 0,
              HEADER - PREFIX - 1, header);
  *positions = (float *) (file + HEADER);
  return g_bytes_new_take (file, size);
}
