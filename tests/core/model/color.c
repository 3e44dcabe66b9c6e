/* The model's colours, after the equations of ITU-R BT.601. */
#include "tests/core/model/model.h"

/* Light is right to this share of a colour's brightest component. Near black that is many levels.
 */
#define STRAY_LIGHT 1e-4

typedef struct {
  double rgb[3], alpha; /* 0 to 1, though a YUV colour may lie outside */
} Rgba;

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

typedef struct {
  double black, luma_swing, neutral, chroma_swing;
} Range;

static Range
range_of (const HfFormat *format)
{
  double max = max_level (format), unit = (max + 1) / 256;
  return format->limited_range ? (Range) { 16 * unit, 219 * unit, 128 * unit, 224 * unit }
                               : (Range) { 0, max, 128 * unit, max };
}

static Rgba
decode (const HfFormat *format, const double color[4])
{
  Range range = range_of (format);
  double alpha = format->has_alpha ? color[3] / max_level (format) : 1, plain[3];
  for (int c = 0; c < 3; c++)
    plain[c] = (color[c] - range.black) / range.luma_swing;
  if (format->model == HF_MODEL_RGB)
    return (Rgba) { { plain[0], plain[1], plain[2] }, alpha };

  double luma = plain[0], kr = format->kr, kb = format->kb;
  if (format->model == HF_MODEL_GRAY)
    return (Rgba) { { luma, luma, luma }, 1 };

  double blue = luma + (color[1] - range.neutral) / range.chroma_swing * 2 * (1 - kb);
  double red = luma + (color[2] - range.neutral) / range.chroma_swing * 2 * (1 - kr);
  return (Rgba) { { red, (luma - kr * red - kb * blue) / (1 - kr - kb), blue }, alpha };
}

static void
encode (const HfFormat *format, const HfLighting *from, double stray, Rgba rgba, double color[4])
{
  Range range = range_of (format);
  double *rgb = rgba.rgb, kr = format->kr, kb = format->kb;
  if (changes_light (from, &format->lighting))
    convert_light (from, &format->lighting, stray, rgb);

  double luma = kr * rgb[0] + (1 - kr - kb) * rgb[1] + kb * rgb[2];
  color[0] = range.black + range.luma_swing * luma;
  color[1] = range.neutral + range.chroma_swing * (rgb[2] - luma) / (2 * (1 - kb));
  color[2] = range.neutral + range.chroma_swing * (rgb[0] - luma) / (2 * (1 - kr));
  color[3] = max_level (format) * rgba.alpha;
  for (int c = 0; c < 3 && format->model == HF_MODEL_RGB; c++)
    color[c] = range.black + range.luma_swing * rgb[c];
  for (int c = 0; c < 4; c++)
    color[c] = CLAMP (color[c], 0, max_level (format));
}

double
convert_color (const HfFormat *from, const HfFormat *to, double color[4])
{
  Rgba rgba = decode (from, color);
  double strayed[4], slack = 0;

  encode (to, &from->lighting, 0, rgba, color);
  encode (to, &from->lighting, STRAY_LIGHT, rgba, strayed);
  for (int c = 0; c < 3; c++)
    slack = fmax (slack, fabs (strayed[c] - color[c]));
  if (to->model == HF_MODEL_RGB && to->n_components == 4 && !to->has_alpha)
    color[3] = NAN;
  return ldexp (slack, MIN (10 - to->components[0].depth, 0));
}

Promise
fill_color (const HfFormat *format, int plane, guint32 argb)
{
  Rgba rgba = { { (argb >> 16 & 255) / 255., (argb >> 8 & 255) / 255., (argb & 255) / 255. },
                (argb >> 24) / 255. };
  double color[4] = { 0 };
  encode (format, &HF_LIGHTING_SRGB, 0, rgba, color);

  Promise fill = { .opacity = 1, .levels = changes_light (&HF_LIGHTING_SRGB, &format->lighting) };
  for (int c = 0; c < 4; c++)
    color[c] = round (color[c]);
  color_to_plane (format, plane, color, fill.value);
  return fill;
}
