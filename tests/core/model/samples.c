/* How the model reads the samples of each format. */
#include "tests/core/model/model.h"

#include <string.h>

int
count_planes (const HfFormat *format)
{
  int count = 0;
  for (int c = 0; c < format->n_components; c++)
    count = MAX (count, format->components[c].plane + 1);
  return count;
}

int
count_channels (const HfFormat *format, int plane)
{
  int count = 0;
  for (int c = 0; c < format->n_components; c++)
    count += format->components[c].plane == plane;
  return count;
}

double
max_level (const HfFormat *format)
{
  return (1 << format->components[0].depth) - 1;
}

int
alpha_channel (const HfFormat *format, int plane)
{
  return format->has_alpha && format->components[3].plane == plane ? format->components[3].offset
                                                                   : -1;
}

/* Three fields of ten bits, and one of two, fill each 32-bit word. */
static int
read_field (const uint8_t *row, int word, int field)
{
  guint32 bits;
  memcpy (&bits, row + 4 * word, sizeof bits);
  return field < 3 ? (int) (bits >> 10 * field & 1023) : (int) (bits >> 30) * 341;
}

static double
read_level (const HfImage *image, int plane, int x, int y, int channel)
{
  const HfFormat *format = &image->format;
  const HfPlane *rows = &image->planes[format->packing == HF_PACKING_NONE ? plane : 0];
  const uint8_t *row = rows->data + (gsize) y * rows->stride;
  int index = x * count_channels (format, plane) + channel;
  int in_uyvy = 2 * index + (plane == 0);

  if (format->packing == HF_PACKING_UYVY || format->packing == HF_PACKING_YUY2)
    return row[in_uyvy ^ (format->packing == HF_PACKING_YUY2)];
  if (format->packing == HF_PACKING_V210)
    return read_field (row, in_uyvy / 3, in_uyvy % 3);
  if (format->packing == HF_PACKING_10_10_10_2)
    return read_field (row, x, channel);
  if (format->type == HF_SAMPLE_UINT16)
    return ((const uint16_t *) row)[index] >> format->components[0].shift &
           (int) max_level (format);
  return format->type == HF_SAMPLE_FLOAT32 ? ((const float *) row)[index] : row[index];
}

Promise
read_sample (const HfImage *image, int plane, int x, int y)
{
  Promise sample = { .opacity = 1 };
  for (int c = count_channels (&image->format, plane); c-- > 0;)
    sample.value[c] = read_level (image, plane, x, y, c);
  return sample;
}
