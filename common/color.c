#include "common/color.h"

#include <math.h>

#define CHROMA_ZERO 128.0

/* Luma's black, and the length of luma's and chroma's ranges as shares of 255. */
typedef struct {
  double black, luma, chroma;
} Range;

static Range
range_of (const HfFormat *format)
{
  return format->limited_range ? (Range) { 16, 219 / 255.0, 224 / 255.0 } : (Range) { 0, 1, 1 };
}

/* Which of a pixel's values a component is. */
static int
value_of (const HfFormat *format, int component)
{
  const HfComponent *place = &format->components[component];
  return hf_format_first_value (format, place->plane) + place->offset;
}

static HfColorTransform
to_rgba (const HfFormat *format)
{
  HfColorTransform t = { .offset[HF_ALPHA] = 255 };

  if (format->model == HF_MODEL_RGB) {
    for (int c = 0; c < (format->has_alpha ? 4 : 3); c++) {
      t.gain[c][value_of (format, c)] = 1;
      t.offset[c] = 0;
    }
    return t;
  }

  Range range = range_of (format);
  int y = value_of (format, HF_LUMA), u = value_of (format, HF_CB), v = value_of (format, HF_CR);
  if (format->model != HF_MODEL_GRAY) {
    double kg = 1 - format->kr - format->kb;
    t.gain[HF_RED][v] = 2 * (1 - format->kr) / range.chroma;
    t.gain[HF_BLUE][u] = 2 * (1 - format->kb) / range.chroma;
    t.gain[HF_GREEN][v] = -t.gain[HF_RED][v] * format->kr / kg;
    t.gain[HF_GREEN][u] = -t.gain[HF_BLUE][u] * format->kb / kg;
  }
  for (int c = HF_RED; c <= HF_BLUE; c++) {
    t.offset[c] = -range.black / range.luma - CHROMA_ZERO * (t.gain[c][u] + t.gain[c][v]);
    t.gain[c][y] = 1 / range.luma;
  }
  return t;
}

static HfColorTransform
from_rgba (const HfFormat *format)
{
  HfColorTransform t = { 0 };

  if (format->model == HF_MODEL_RGB) {
    for (int c = 0; c < format->n_components; c++)
      t.gain[value_of (format, c)][c] = 1;
    return t;
  }

  Range range = range_of (format);
  int y = value_of (format, HF_LUMA), u = value_of (format, HF_CB), v = value_of (format, HF_CR);
  double shares[] = { format->kr, 1 - format->kr - format->kb, format->kb };
  t.offset[y] = range.black;
  for (int c = HF_RED; c <= HF_BLUE; c++)
    t.gain[y][c] = shares[c] * range.luma;
  if (format->model == HF_MODEL_GRAY)
    return t;

  t.offset[u] = t.offset[v] = CHROMA_ZERO;
  for (int c = HF_RED; c <= HF_BLUE; c++) {
    t.gain[u][c] = ((c == HF_BLUE) - shares[c]) / (2 * (1 - format->kb)) * range.chroma;
    t.gain[v][c] = ((c == HF_RED) - shares[c]) / (2 * (1 - format->kr)) * range.chroma;
  }
  return t;
}

static double
snap_to_whole (double value)
{
  return fabs (value - round (value)) < 1e-9 ? round (value) : value;
}

HfColorTransform
hf_color_transform (const HfFormat *in, const HfFormat *out)
{
  HfFormat source = *in;
  /* Padding is carried over to padding, so that equal formats need no conversion. */
  if (in->model == HF_MODEL_RGB && out->model == HF_MODEL_RGB && in->n_components == 4 &&
      !out->has_alpha)
    source.has_alpha = true;

  HfColorTransform first = to_rgba (&source), second = from_rgba (out), both = second;
  for (int o = 0; o < HF_MAX_CHANNELS; o++) {
    for (int i = 0; i < HF_MAX_CHANNELS; i++) {
      double gain = 0;
      for (int c = 0; c < HF_MAX_CHANNELS; c++)
        gain += second.gain[o][c] * first.gain[c][i];
      both.gain[o][i] = snap_to_whole (gain);
      both.offset[o] += second.gain[o][i] * first.offset[i];
    }
    both.offset[o] = snap_to_whole (both.offset[o]);
  }
  return both;
}

HfPixel
hf_color_pixel (const HfFormat *format, int plane, guint32 argb)
{
  HfColorTransform t = from_rgba (format);
  double rgba[] = { (argb >> 16) & 0xff, (argb >> 8) & 0xff, argb & 0xff, argb >> 24 };
  HfPixel pixel = { { 0 } };

  int first = hf_format_first_value (format, plane);
  int channels = hf_format_first_value (format, plane + 1) - first;
  for (int c = 0; c < channels; c++) {
    double value = t.offset[first + c];
    for (int i = 0; i < HF_MAX_CHANNELS; i++)
      value += t.gain[first + c][i] * rgba[i];
    pixel.channel[c] = (uint8_t) hf_clamp ((int32_t) lround (value), 0, 255);
  }
  return pixel;
}
