#include "common/color.h"

#include "common/light.h"

#include <math.h>

/* The levels of black and of neutral chroma, and the lengths of the ranges as shares of 255. */
typedef struct {
  double black, neutral, luma, chroma, alpha;
} Range;

static Range
range_of (const HfFormat *format)
{
  int depth = hf_format_depth (format);
  double step = 1 << (depth - 8), full = format->is_shifted ? step : ((1 << depth) - 1) / 255.0;
  if (format->limited_range)
    return (Range) { 16 * step, 128 * step, 219 * step / 255, 224 * step / 255, full };
  return (Range) { 0, 128 * step, full, full, full };
}

/* Which of a pixel's values a component is. */
static int
value_of (const HfFormat *format, int component)
{
  const HfComponent *place = &format->components[component];
  return hf_format_first_value (format, place->plane) + place->offset;
}

HfColorTransform
hf_color_to_rgba (const HfFormat *format)
{
  HfColorTransform t = { .offset[HF_ALPHA] = format->has_alpha ? 0 : 255 };
  Range range = range_of (format);

  if (format->has_alpha)
    t.gain[HF_ALPHA][value_of (format, HF_ALPHA)] = 1 / range.alpha;
  if (format->model == HF_MODEL_RGB) {
    for (int c = HF_RED; c <= HF_BLUE; c++) {
      t.gain[c][value_of (format, c)] = 1 / range.luma;
      t.offset[c] = -range.black / range.luma;
    }
    return t;
  }

  int y = value_of (format, HF_LUMA), u = value_of (format, HF_CB), v = value_of (format, HF_CR);
  if (format->model != HF_MODEL_GRAY) {
    double kg = 1 - format->kr - format->kb;
    t.gain[HF_RED][v] = 2 * (1 - format->kr) / range.chroma;
    t.gain[HF_BLUE][u] = 2 * (1 - format->kb) / range.chroma;
    t.gain[HF_GREEN][v] = -t.gain[HF_RED][v] * format->kr / kg;
    t.gain[HF_GREEN][u] = -t.gain[HF_BLUE][u] * format->kb / kg;
  }
  for (int c = HF_RED; c <= HF_BLUE; c++) {
    t.offset[c] = -range.black / range.luma - range.neutral * (t.gain[c][u] + t.gain[c][v]);
    t.gain[c][y] = 1 / range.luma;
  }
  return t;
}

HfColorTransform
hf_color_from_rgba (const HfFormat *format)
{
  HfColorTransform t = { 0 };
  Range range = range_of (format);

  if (format->n_components > HF_ALPHA)
    t.gain[value_of (format, HF_ALPHA)][HF_ALPHA] = range.alpha;
  if (format->model == HF_MODEL_RGB) {
    for (int c = HF_RED; c <= HF_BLUE; c++) {
      t.gain[value_of (format, c)][c] = range.luma;
      t.offset[value_of (format, c)] = range.black;
    }
    return t;
  }

  int y = value_of (format, HF_LUMA), u = value_of (format, HF_CB), v = value_of (format, HF_CR);
  double shares[] = { format->kr, 1 - format->kr - format->kb, format->kb };
  t.offset[y] = range.black;
  for (int c = HF_RED; c <= HF_BLUE; c++)
    t.gain[y][c] = shares[c] * range.luma;
  if (format->model == HF_MODEL_GRAY)
    return t;

  t.offset[u] = t.offset[v] = range.neutral;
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

  HfColorTransform first = hf_color_to_rgba (&source), second = hf_color_from_rgba (out),
                   both = second;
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
  HfColorTransform t = hf_color_from_rgba (format);
  double rgba[] = { (argb >> 16) & 0xff, (argb >> 8) & 0xff, argb & 0xff, argb >> 24 };
  HfPlane samples = hf_format_plane (format, plane);
  HfPixel pixel = { { 0 } };

  if (hf_lighting_differs (&format->lighting, &HF_LIGHTING_SRGB)) {
    double signal[] = { rgba[0] / 255, rgba[1] / 255, rgba[2] / 255 };
    hf_light_from_srgb (&format->lighting, signal);
    for (int c = HF_RED; c <= HF_BLUE; c++)
      rgba[c] = 255 * signal[c];
  }

  int first = hf_format_first_value (format, plane);
  for (int c = 0; c < samples.channels; c++) {
    double value = t.offset[first + c];
    for (int i = 0; i < HF_MAX_CHANNELS; i++)
      value += t.gain[first + c][i] * rgba[i];
    value = CLAMP (value, 0, hf_plane_max_level (&samples));
    if (format->is_premultiplied)
      value = (c == HF_ALPHA ? 1 : value / G_MAXUINT16) *
              ceil (rgba[HF_ALPHA] * 257 / HF_PREMULTIPLIED_SCALE);
    hf_level_store (&samples, format->type, pixel.channel, c, (int32_t) lround (value));
  }
  return pixel;
}

HfColorMap
hf_color_map_from (const HfColorTransform *transform, int first_input, int first_output)
{
  HfColorMap map = { 0 };
  for (int o = first_output; o < HF_MAX_CHANNELS; o++) {
    map.offset[o - first_output] = (float) transform->offset[o];
    for (int i = first_input; i < HF_MAX_CHANNELS; i++)
      map.gain[o - first_output][i - first_input] = (float) transform->gain[o][i];
  }
  return map;
}

void
hf_passes_add_fill (HfPasses *passes, const HfImage *image, HfRect rect, guint32 color)
{
  hf_passes_begin (passes, HF_PASS_COPY);
  for (int p = 0; p < image->format.n_planes; p++)
    *hf_passes_new_job (passes, HfCopyJob) = (HfCopyJob) {
      .dst = hf_plane_crop (&image->planes[p], hf_format_plane_rect (&image->format, p, rect)),
      .color = hf_color_pixel (&image->format, p, color),
    };
}
