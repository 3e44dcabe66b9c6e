#include "common/color.h"

#include <math.h>

enum {
  RED,
  GREEN,
  BLUE,
  ALPHA
};

enum {
  Y,
  U,
  V
};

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

static HfColorTransform
to_rgba (const HfFormat *format)
{
  HfColorTransform t = { .offset[ALPHA] = 255 };

  if (format->layout == HF_LAYOUT_RGB) {
    for (int c = 0; c < (format->has_alpha ? 4 : 3); c++) {
      t.gain[c][format->order[c]] = 1;
      t.offset[c] = 0;
    }
    return t;
  }

  Range range = range_of (format);
  if (format->layout != HF_LAYOUT_GRAY) {
    double kg = 1 - format->kr - format->kb;
    t.gain[RED][V] = 2 * (1 - format->kr) / range.chroma;
    t.gain[BLUE][U] = 2 * (1 - format->kb) / range.chroma;
    t.gain[GREEN][V] = -t.gain[RED][V] * format->kr / kg;
    t.gain[GREEN][U] = -t.gain[BLUE][U] * format->kb / kg;
  }
  for (int c = RED; c <= BLUE; c++) {
    t.gain[c][Y] = 1 / range.luma;
    t.offset[c] = -range.black / range.luma - CHROMA_ZERO * (t.gain[c][U] + t.gain[c][V]);
  }
  return t;
}

static HfColorTransform
from_rgba (const HfFormat *format)
{
  HfColorTransform t = { 0 };

  if (format->layout == HF_LAYOUT_RGB) {
    for (int c = 0; c < format->channels; c++)
      t.gain[format->order[c]][c] = 1;
    return t;
  }

  Range range = range_of (format);
  double shares[] = { format->kr, 1 - format->kr - format->kb, format->kb };
  t.offset[Y] = range.black;
  for (int c = RED; c <= BLUE; c++)
    t.gain[Y][c] = shares[c] * range.luma;
  if (format->layout == HF_LAYOUT_GRAY)
    return t;

  t.offset[U] = t.offset[V] = CHROMA_ZERO;
  for (int c = RED; c <= BLUE; c++) {
    t.gain[U][c] = ((c == BLUE) - shares[c]) / (2 * (1 - format->kb)) * range.chroma;
    t.gain[V][c] = ((c == RED) - shares[c]) / (2 * (1 - format->kr)) * range.chroma;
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
  if (in->layout == HF_LAYOUT_RGB && out->layout == HF_LAYOUT_RGB && in->channels == 4 &&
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

  /* Every plane before this one has one channel. */
  for (int c = 0; c < hf_format_plane (format, plane).channels; c++) {
    double value = t.offset[plane + c];
    for (int i = 0; i < HF_MAX_CHANNELS; i++)
      value += t.gain[plane + c][i] * rgba[i];
    pixel.channel[c] = (uint8_t) hf_clamp ((int32_t) lround (value), 0, 255);
  }
  return pixel;
}
