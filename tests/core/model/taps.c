/* The model's one filter: a weighted mean over a window of a plane and its border. */
#include "tests/core/model/model.h"

enum {
  KERNEL_REACH = 3
};

typedef struct {
  int index; /* `size` is the border's colour */
  double weight;
} Tap;

double
tent (double distance, double unused)
{
  return fmax (1 - fabs (distance), 0);
}

double
keys_cubic (double distance, double a)
{
  double x = fabs (distance);
  if (x <= 1)
    return (a + 2) * x * x * x - (a + 3) * x * x + 1;
  return x < 2 ? a * (x * x * x - 5 * x * x + 8 * x - 4) : 0;
}

static double
sinc (double x)
{
  return x == 0 ? 1 : sin (G_PI * x) / (G_PI * x);
}

double
lanczos3 (double distance, double unused)
{
  return fabs (distance) < 3 ? sinc (distance) * sinc (distance / 3) : 0;
}

Promise
read_sample (const HfImage *image, int plane, int x, int y)
{
  const HfPlane *rows = &image->planes[plane];
  const uint8_t *row = rows->data + (gsize) y * rows->stride;
  Promise sample = { .opacity = 1 };
  for (int c = 0, i = x * rows->channels; c < rows->channels; c++, i++)
    sample.value[c] = image->format.type == HF_SAMPLE_FLOAT32 ? ((const float *) row)[i] : row[i];
  return sample;
}

static Taps
taps_new (int size, HfBorder border)
{
  return (Taps) { size, border, g_array_new (FALSE, FALSE, sizeof (Tap)), g_new0 (int, size + 1) };
}

static int
fold (const Taps *taps, int index)
{
  int last = taps->size - 1;
  switch (taps->border) {
    case HF_BORDER_REPLICATE:
      return CLAMP (index, 0, last);
    case HF_BORDER_REFLECT:
      return last == 0 ? 0 : last - abs (abs (index) % (2 * last) - last);
    case HF_BORDER_WRAP:
      return (index % taps->size + taps->size) % taps->size;
    default:
      return index < 0 || index > last ? taps->size : index;
  }
}

void
taps_add (Taps *taps, int index, double weight)
{
  Tap tap = { fold (taps, index), 0 };
  if (fabs (weight) < 1e-12 || (tap.index == taps->size && taps->border == HF_BORDER_RENORMALIZE))
    return;
  if (taps->slots[tap.index] == 0)
    taps->slots[tap.index] = (int) g_array_append_val (taps->list, tap)->len;
  g_array_index (taps->list, Tap, taps->slots[tap.index] - 1).weight += weight;
}

void
taps_add_kernel (Taps *taps, Kernel kernel, double parameter, double position, double width)
{
  int last = (int) floor (position + KERNEL_REACH * width);
  for (int i = (int) ceil (position - KERNEL_REACH * width); i <= last; i++)
    taps_add (taps, i, kernel ((i - position) / width, parameter));
}

Window
window_open (const HfImage *image, int plane, HfRect valid, HfBorder border, guint32 border_color,
             bool weight_by_alpha)
{
  const HfFormat *format = &image->format;
  if (valid.width == 0)
    valid = (HfRect) { 0, 0, format->width, format->height };
  valid = samples_touched (format, plane, valid);
  return (Window) {
    .image = image,
    .plane = plane,
    .valid = valid,
    .border_color = fill_color (format, plane, border_color),
    .weight_by_alpha = weight_by_alpha,
    .across = taps_new (valid.width, border == HF_BORDER_WRAP_X ? HF_BORDER_WRAP : border),
    .down = taps_new (valid.height, border == HF_BORDER_WRAP_X ? HF_BORDER_REPLICATE : border),
  };
}

static Promise
read_tap (const Window *window, int x, int y)
{
  if (x == window->across.size || y == window->down.size)
    return window->border_color;
  return read_sample (window->image, window->plane, window->valid.x + x, window->valid.y + y);
}

static Promise
weighted_mean (const Window *window, double levels)
{
  const Tap *columns = (Tap *) window->across.list->data, *rows = (Tap *) window->down.list->data;
  int channels = window->image->planes[window->plane].channels;
  int alpha = window->weight_by_alpha ? alpha_channel (&window->image->format) : -1;
  Promise mean = { .opacity = 1 }, first = read_tap (window, columns[0].index, rows[0].index);
  double total = 0;

  for (guint j = 0; j < window->down.list->len; j++) {
    for (guint i = 0; i < window->across.list->len; i++) {
      Promise tap = read_tap (window, columns[i].index, rows[j].index);
      double weight = columns[i].weight * rows[j].weight;
      total += weight;
      for (int c = 0; c < channels; c++) {
        mean.value[c] += weight * tap.value[c] * (alpha < 0 || c == alpha ? 1 : tap.value[alpha]);
        if (tap.value[c] != first.value[c])
          mean.levels = levels;
      }
    }
  }

  double alpha_total = alpha < 0 ? total : mean.value[alpha];
  if (alpha >= 0)
    mean.opacity = CLAMP (alpha_total / total / 255, 0, 1);
  for (int c = 0; c < channels; c++) {
    double divisor = c == alpha ? total : alpha_total;
    mean.value[c] = divisor > 0 ? CLAMP (mean.value[c] / divisor, 0, 255) : 0;
  }
  return total > 1e-6 ? mean : NO_PROMISE;
}

Promise
window_close (Window *window, double levels)
{
  bool is_empty = window->across.list->len == 0 || window->down.list->len == 0;
  Promise mean = is_empty ? NO_PROMISE : weighted_mean (window, levels);
  g_array_unref (window->across.list);
  g_array_unref (window->down.list);
  g_free (window->across.slots);
  g_free (window->down.slots);
  return mean;
}
