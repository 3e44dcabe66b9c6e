/* The model's one filter: a weighted mean over a window of a plane and its border. */
#include "tests/core/model/model.h"

#include <string.h>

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
    .row_step = 1,
    .ceiling = max_level (format),
    .border_color = border_color,
    .weight_by_alpha = weight_by_alpha,
    .across = taps_new (valid.width, border == HF_BORDER_WRAP_X ? HF_BORDER_WRAP : border),
    .down = taps_new (valid.height, border == HF_BORDER_WRAP_X ? HF_BORDER_REPLICATE : border),
  };
}

void
window_enter_field (Window *window, int parity, HfRect valid)
{
  const HfFormat *format = &window->image->format;
  int step = component_in (format, window->plane)->step_y;
  int last_pixel = (format->height - 1 - parity) / 2,
      last = ((format->height - 1) / step - parity) / 2;
  int top = MIN ((valid.y + 1 - parity) / 2, last_pixel);
  int bottom = MAX ((valid.y + valid.height - 1 - parity) >> 1, top);

  top = MIN (top / step, last);
  window->row_step = 2;
  window->valid.y = 2 * top + parity;
  window->down.size = window->valid.height = MIN (bottom / step, last) - top + 1;
  window->down.slots = g_renew (int, window->down.slots, window->down.size + 1);
  memset (window->down.slots, 0, (window->down.size + 1) * sizeof (int));
}

static Promise
read_tap (const Window *window, int plane, int x, int y)
{
  if (x == window->across.size || y == window->down.size)
    return fill_color (&window->image->format, plane, window->border_color);
  return read_sample (window->image, plane, window->valid.x + x,
                      window->valid.y + y * window->row_step);
}

static Promise
weighted_mean (const Window *window, double levels)
{
  const Tap *columns = (Tap *) window->across.list->data, *rows = (Tap *) window->down.list->data;
  const HfFormat *format = &window->image->format;
  const HfComponent *opacity = &format->components[3];
  int plane = window->plane, channels = count_channels (format, plane);
  int alpha = alpha_channel (format, plane);
  bool weighs = window->weight_by_alpha && format->has_alpha;
  Promise mean = { .opacity = 1 },
          first = read_tap (window, plane, columns[0].index, rows[0].index);
  double total = 0, alpha_total = 0, max = max_level (format);

  /* Subsampled chroma is weighted once it has been interpolated to whole pixels. */
  if (weighs && component_in (format, plane)->step_x > 1)
    return NO_PROMISE;
  for (guint j = 0; j < window->down.list->len; j++) {
    for (guint i = 0; i < window->across.list->len; i++) {
      int x = columns[i].index, y = rows[j].index;
      Promise tap = read_tap (window, plane, x, y);
      double weight = columns[i].weight * rows[j].weight;
      double shown =
          weighs ? weight * read_tap (window, opacity->plane, x, y).value[opacity->offset] : weight;
      total += weight;
      alpha_total += shown;
      for (int c = 0; c < channels; c++) {
        mean.value[c] += (c == alpha ? weight : shown) * tap.value[c];
        if (tap.value[c] != first.value[c] ||
            (weighs && (format->type == HF_SAMPLE_UINT16 || format->n_planes > 1)))
          mean.levels = levels;
      }
    }
  }

  if (weighs)
    mean.opacity = CLAMP (alpha_total / total / max, 0, 1);
  for (int c = 0; c < channels; c++) {
    double divisor = c == alpha ? total : alpha_total;
    mean.value[c] = divisor > 0 ? CLAMP (mean.value[c] / divisor, 0, window->ceiling) : 0;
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
