/* The model's colours, after the equations of ITU-R BT.601. */
#include "tests/core/model/model.h"

typedef struct {
  double red, green, blue, alpha; /* 0 to 1, though a YUV colour may lie outside */
} Rgba;

int
alpha_channel (const HfFormat *format)
{
  return format->layout == HF_LAYOUT_RGB && format->has_alpha ? format->order[3] : -1;
}

static Rgba
decode (const HfFormat *format, const double color[4])
{
  const int *order = format->order;
  if (format->layout == HF_LAYOUT_RGB)
    return (Rgba) { color[order[0]] / 255, color[order[1]] / 255, color[order[2]] / 255,
                    format->has_alpha ? color[order[3]] / 255 : 1 };

  double luma = format->limited_range ? (color[0] - 16) / 219 : color[0] / 255;
  if (format->layout == HF_LAYOUT_GRAY)
    return (Rgba) { luma, luma, luma, 1 };

  double swing = format->limited_range ? 224 : 255, kr = format->kr, kb = format->kb;
  double blue = luma + (color[1] - 128) / swing * 2 * (1 - kb);
  double red = luma + (color[2] - 128) / swing * 2 * (1 - kr);
  return (Rgba) { red, (luma - kr * red - kb * blue) / (1 - kr - kb), blue, 1 };
}

static void
encode (const HfFormat *format, Rgba rgba, double color[4])
{
  if (format->layout == HF_LAYOUT_RGB) {
    double values[] = { rgba.red, rgba.green, rgba.blue, rgba.alpha };
    for (int c = 0; c < format->channels; c++)
      color[format->order[c]] = 255 * values[c];
    return;
  }

  double swing = format->limited_range ? 224 : 255, kr = format->kr, kb = format->kb;
  double luma = kr * rgba.red + (1 - kr - kb) * rgba.green + kb * rgba.blue;
  color[0] = format->limited_range ? 16 + 219 * luma : 255 * luma;
  color[1] = 128 + swing * (rgba.blue - luma) / (2 * (1 - kb));
  color[2] = 128 + swing * (rgba.red - luma) / (2 * (1 - kr));
}

void
convert_color (const HfFormat *from, const HfFormat *to, double color[4])
{
  encode (to, decode (from, color), color);
  for (int c = 0; c < 4; c++)
    color[c] = CLAMP (color[c], 0, 255);
  if (to->layout == HF_LAYOUT_RGB && to->channels == 4 && !to->has_alpha)
    color[to->order[3]] = NAN;
}

Promise
fill_color (const HfFormat *format, int plane, guint32 argb)
{
  Rgba rgba = { (argb >> 16 & 255) / 255., (argb >> 8 & 255) / 255., (argb & 255) / 255.,
                (argb >> 24) / 255. };
  double color[4] = { 0 };
  encode (format, rgba, color);

  Promise fill = { .opacity = 1 };
  for (int c = plane; c < 4; c++)
    fill.value[c - plane] = CLAMP (round (color[c]), 0, 255);
  return fill;
}
