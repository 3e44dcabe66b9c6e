/* The model's colours, after the equations of ITU-R BT.601. */
#include "tests/core/model/model.h"

typedef struct {
  double red, green, blue, alpha; /* 0 to 1, though a YUV colour may lie outside */
} Rgba;

int
alpha_channel (const HfFormat *format)
{
  return format->has_alpha ? format->components[3].offset : -1;
}

void
plane_to_color (const HfFormat *format, int plane, const double *channels, double color[4])
{
  for (int c = 0; c < format->n_components; c++)
    if (format->components[c].plane == plane)
      color[c] = channels[format->components[c].offset];
}

void
color_to_plane (const HfFormat *format, int plane, const double color[4], double *channels)
{
  for (int c = 0; c < format->n_components; c++)
    if (format->components[c].plane == plane)
      channels[format->components[c].offset] = color[c];
}

static Rgba
decode (const HfFormat *format, const double color[4])
{
  if (format->model == HF_MODEL_RGB)
    return (Rgba) { color[0] / 255, color[1] / 255, color[2] / 255,
                    format->has_alpha ? color[3] / 255 : 1 };

  double luma = format->limited_range ? (color[0] - 16) / 219 : color[0] / 255;
  if (format->model == HF_MODEL_GRAY)
    return (Rgba) { luma, luma, luma, 1 };

  double swing = format->limited_range ? 224 : 255, kr = format->kr, kb = format->kb;
  double blue = luma + (color[1] - 128) / swing * 2 * (1 - kb);
  double red = luma + (color[2] - 128) / swing * 2 * (1 - kr);
  return (Rgba) { red, (luma - kr * red - kb * blue) / (1 - kr - kb), blue, 1 };
}

static void
encode (const HfFormat *format, Rgba rgba, double color[4])
{
  if (format->model == HF_MODEL_RGB) {
    double values[] = { rgba.red, rgba.green, rgba.blue, rgba.alpha };
    for (int c = 0; c < format->n_components; c++)
      color[c] = 255 * values[c];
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
  if (to->model == HF_MODEL_RGB && to->n_components == 4 && !to->has_alpha)
    color[3] = NAN;
}

Promise
fill_color (const HfFormat *format, int plane, guint32 argb)
{
  Rgba rgba = { (argb >> 16 & 255) / 255., (argb >> 8 & 255) / 255., (argb & 255) / 255.,
                (argb >> 24) / 255. };
  double color[4] = { 0 };
  encode (format, rgba, color);

  Promise fill = { .opacity = 1 };
  for (int c = 0; c < 4; c++)
    color[c] = CLAMP (round (color[c]), 0, 255);
  color_to_plane (format, plane, color, fill.value);
  return fill;
}
