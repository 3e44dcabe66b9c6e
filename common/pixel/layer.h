/* The arithmetic of cutting pictures out of a frame and pasting them on. It is all float32, as in
 * the face tools whose results it can match. hf_paste_pixel and hf_cut_pixel are the definition. */
#pragma once

#include "common/pixel/plane.h"

enum {
  HF_MAX_CROPS = 64
};

typedef enum {
  HF_ROUNDING_NEAREST,
  HF_ROUNDING_TRUNCATE,
  HF_ROUNDING_STAGED,
} HfRounding;

/* A picture to be sampled. Its values are the channels of its planes in a row, at most four. */
typedef struct {
  HfPlane planes[HF_MAX_PLANES];
  int32_t n_planes;
  int32_t alpha; /* a channel of the only plane, or HF_NO_ALPHA */
  /* A position times the scale, plus `chroma`, is where it lies in the later planes. */
  float scale_x, scale_y, chroma_x, chroma_y;
} HfPicture;

/* Gives each channel of a destination's planes, in a row, from a picture's values. */
typedef struct {
  float gain[HF_MAX_CHANNELS][HF_MAX_CHANNELS];
  float offset[HF_MAX_CHANNELS];
} HfColorMap;

/* What is written to: planes, and where their later ones' samples lie among the first one's. */
typedef struct {
  HfPlane planes[HF_MAX_PLANES];
  int32_t n_planes;
  int32_t alpha;   /* a channel of the only plane, or HF_NO_ALPHA */
  int32_t padding; /* a channel that pasting leaves alone, or HF_NO_ALPHA */
  /* A later plane's sample times the step, plus `chroma`, is its position. */
  int16_t step_x, step_y;
  float chroma_x, chroma_y;
} HfCanvas;

typedef struct {
  HfPicture picture;
  HfColorMap color;
  float matrix[9]; /* from the frame's pixels to the picture's */
  bool perspective;
  HfPlane mask;                     /* data is NULL for none */
  float mask_scale_x, mask_scale_y; /* its size over the picture's */
  /* The soft box is the product of two profiles: one value for each column, then for each row. */
  const float *feather;
  float alpha;
  HfRounding rounding;
  /* The samples that may change, in the first plane and in the later ones. */
  HfRect bounds[2];
} HfPasteLayer;

/* Each sample of the frame takes the layers in order, and is a byte again after each. */
typedef struct {
  HfCanvas frame;
  const HfPasteLayer *layers;
  int32_t n_layers;
} HfPasteJob;

typedef struct {
  HfCanvas canvas;
  float matrix[6]; /* from the crop's pixels to the frame's */
} HfCutCrop;

/* The crops have one format and size. */
typedef struct {
  HfPicture frame;
  HfColorMap color;
  int32_t n_crops;
  HfCutCrop crops[HF_MAX_CROPS];
} HfCutJob;

/* The two taps around a position along one axis, held inside the picture. */
typedef struct {
  int32_t low, high;
  float fraction;
} HfSpan;

HF_INLINE float
hf_clamp_float (float value, float low, float high)
{
  float above = value > low ? value : low; /* NaN gives `low` */
  return above < high ? above : high;
}

HF_INLINE float
hf_lerp (float from, float to, float fraction)
{
  return __builtin_fmaf (to - from, fraction, from);
}

HF_INLINE HfSpan
hf_span (float position, int32_t size)
{
  float held = hf_clamp_float (position, 0.0f, (float) (size - 1));
  HfSpan span;
  span.low = (int32_t) held;
  span.high = hf_min (span.low + 1, size - 1);
  span.fraction = held - (float) span.low;
  return span;
}

/* A pixel's channels, with zeros after them. Floats are held between 0 and 255. */
HF_INLINE void
hf_load_values (const HfPlane *plane, int channels, HfSampleType type, int32_t x, int32_t y,
                float values[HF_MAX_CHANNELS])
{
  const uint8_t *row = hf_plane_at (plane, 0, y);
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    if (c >= channels)
      values[c] = 0.0f;
    else if (type == HF_SAMPLE_FLOAT32)
      values[c] = hf_clamp_float (((const float *) row)[x * channels + c], 0.0f, 255.0f);
    else
      values[c] = (float) row[x * channels + c];
  }
}

/* How far a bilinear sample lies along its upper row of taps, along the lower, and between them. */
typedef struct {
  float top, bottom, between;
} HfFractions;

/* From the top left, top right, bottom left and bottom right taps. */
HF_INLINE float
hf_bilinear (float a, float b, float c, float d, HfFractions fractions)
{
  return hf_lerp (hf_lerp (a, b, fractions.top), hf_lerp (c, d, fractions.bottom),
                  fractions.between);
}

/* Returns the sample's opacity, and weights colour by moving its fractions towards the more opaque
 * taps. Flat colour stays exact that way. */
HF_INLINE float
hf_weight_fractions (const float opacity[4], HfFractions *fractions)
{
  float top = hf_lerp (opacity[0], opacity[1], fractions->top);
  float bottom = hf_lerp (opacity[2], opacity[3], fractions->bottom);
  float total = hf_lerp (top, bottom, fractions->between);
  bool even = opacity[0] == opacity[1] && opacity[0] == opacity[2] && opacity[0] == opacity[3];
  if (even || total < 1e-6f)
    return total;

  fractions->top = top > 0.0f ? opacity[1] * fractions->top / top : 0.0f;
  fractions->bottom = bottom > 0.0f ? opacity[3] * fractions->bottom / bottom : 0.0f;
  fractions->between = bottom * fractions->between / total;
  return total;
}

/* Bilinear, with edges replicated and colour weighted by the channel `alpha`. */
HF_INLINE void
hf_bilinear_values (const HfPlane *plane, int channels, HfSampleType type, int alpha, float x,
                    float y, float values[HF_MAX_CHANNELS])
{
  HfSpan across = hf_span (x, plane->width), down = hf_span (y, plane->height);
  float taps[4][HF_MAX_CHANNELS];
  for (int i = 0; i < 4; i++)
    hf_load_values (plane, channels, type, i % 2 ? across.high : across.low,
                    i / 2 ? down.high : down.low, taps[i]);

  HfFractions fractions = { across.fraction, across.fraction, down.fraction };
  float opacity[4], total = 0.0f;
  for (int i = 0; i < 4; i++)
    opacity[i] = alpha == 0 ? taps[i][0] : taps[i][3];
  if (alpha != HF_NO_ALPHA)
    total = hf_weight_fractions (opacity, &fractions);
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    values[c] = c == alpha
                    ? total
                    : hf_bilinear (taps[0][c], taps[1][c], taps[2][c], taps[3][c], fractions);
}

HF_INLINE void
hf_picture_read (const HfPicture *picture, float x, float y, float values[HF_MAX_CHANNELS])
{
  const HfPlane *planes = picture->planes;
  if (planes[0].type == HF_SAMPLE_FLOAT32)
    hf_bilinear_values (&planes[0], planes[0].channels, HF_SAMPLE_FLOAT32, picture->alpha, x, y,
                        values);
  else if (planes[0].channels == 4)
    hf_bilinear_values (&planes[0], 4, HF_SAMPLE_UINT8, picture->alpha, x, y, values);
  else if (planes[0].channels == 3)
    hf_bilinear_values (&planes[0], 3, HF_SAMPLE_UINT8, HF_NO_ALPHA, x, y, values);
  else
    hf_bilinear_values (&planes[0], 1, HF_SAMPLE_UINT8, HF_NO_ALPHA, x, y, values);
  if (picture->n_planes == 1)
    return;

  float chroma_x = __builtin_fmaf (x, picture->scale_x, picture->chroma_x);
  float chroma_y = __builtin_fmaf (y, picture->scale_y, picture->chroma_y);
  float chroma[HF_MAX_CHANNELS];
  if (picture->n_planes == 2) {
    hf_bilinear_values (&planes[1], 2, HF_SAMPLE_UINT8, HF_NO_ALPHA, chroma_x, chroma_y, chroma);
    values[1] = chroma[0];
    values[2] = chroma[1];
  } else {
    hf_bilinear_values (&planes[1], 1, HF_SAMPLE_UINT8, HF_NO_ALPHA, chroma_x, chroma_y, chroma);
    values[1] = chroma[0];
    hf_bilinear_values (&planes[2], 1, HF_SAMPLE_UINT8, HF_NO_ALPHA, chroma_x, chroma_y, chroma);
    values[2] = chroma[0];
  }
}

HF_INLINE float
hf_color_map_apply (const HfColorMap *map, const float values[HF_MAX_CHANNELS], int output)
{
  float sum = map->offset[output];
  for (int i = 0; i < HF_MAX_CHANNELS; i++)
    sum = __builtin_fmaf (map->gain[output][i], values[i], sum);
  return hf_clamp_float (sum, 0.0f, 255.0f);
}

/* A canvas has one or two grids of samples: its first plane's, and that of the later planes. */
HF_INLINE int
hf_canvas_n_grids (const HfCanvas *canvas)
{
  return canvas->n_planes > 1 ? 2 : 1;
}

HF_INLINE int
hf_canvas_channels (const HfCanvas *canvas, int grid)
{
  return grid ? 2 : canvas->planes[0].channels;
}

HF_INLINE uint8_t *
hf_canvas_at (const HfCanvas *canvas, int grid, int32_t x, int32_t y, int channel)
{
  if (grid == 0)
    return hf_plane_at (&canvas->planes[0], x, y) + channel;
  if (channel == 1 && canvas->n_planes == 3)
    return hf_plane_at (&canvas->planes[2], x, y);
  return hf_plane_at (&canvas->planes[1], x, y) + channel;
}

/* Takes a sample of a grid through the first two rows of a matrix, or all three. */
HF_INLINE void
hf_canvas_project (const HfCanvas *canvas, int grid, const float *m, bool perspective, int32_t x,
                   int32_t y, float *u, float *v)
{
  float px = grid ? (float) (canvas->step_x * x) + canvas->chroma_x : (float) x;
  float py = grid ? (float) (canvas->step_y * y) + canvas->chroma_y : (float) y;
  *u = __builtin_fmaf (m[0], px, __builtin_fmaf (m[1], py, m[2]));
  *v = __builtin_fmaf (m[3], px, __builtin_fmaf (m[4], py, m[5]));
  if (perspective) {
    float w = __builtin_fmaf (m[6], px, __builtin_fmaf (m[7], py, m[8]));
    *u /= w;
    *v /= w;
  }
}

/* A byte over 255, rounded as a float32 division would, at the cost of a multiplication. */
HF_INLINE float
hf_unit (float byte)
{
  return __builtin_fmaf (byte, 0x1.010102p-8f, byte * -0x1.fdfdfep-33f);
}

/* How much of a bilinear sample falls on the picture along one axis. */
HF_INLINE float
hf_edge_coverage (float position, int32_t size)
{
  float before = position + 1.0f, after = (float) size - position;
  return hf_clamp_float (before < after ? before : after, 0.0f, 1.0f);
}

HF_INLINE float
hf_profile_read (const float *profile, int32_t size, float position)
{
  HfSpan span = hf_span (position, size);
  return hf_lerp (profile[span.low], profile[span.high], span.fraction);
}

/* Where a coordinate of the picture lies on a mask that is `scale` times as large. */
HF_INLINE float
hf_mask_coordinate (float coordinate, float scale)
{
  return __builtin_fmaf (coordinate, scale, 0.5f * scale - 0.5f);
}

/* The lesser of mask and feather, 0 to 1, at a position within the picture's edges. */
HF_INLINE float
hf_layer_mask (const HfPasteLayer *layer, float u, float v)
{
  int32_t width = layer->picture.planes[0].width, height = layer->picture.planes[0].height;
  float mask = 1.0f;
  if (layer->mask.data) {
    float x = hf_mask_coordinate (u, layer->mask_scale_x);
    float y = hf_mask_coordinate (v, layer->mask_scale_y);
    float values[HF_MAX_CHANNELS];
    if (layer->mask.type == HF_SAMPLE_FLOAT32) {
      hf_bilinear_values (&layer->mask, 1, HF_SAMPLE_FLOAT32, HF_NO_ALPHA, x, y, values);
      mask = hf_clamp_float (values[0], 0.0f, 1.0f);
    } else {
      hf_bilinear_values (&layer->mask, 1, HF_SAMPLE_UINT8, HF_NO_ALPHA, x, y, values);
      mask = hf_unit (values[0]);
    }
  }
  if (layer->feather) {
    float feather = hf_profile_read (layer->feather, width, u) *
                    hf_profile_read (layer->feather + width, height, v);
    mask = feather < mask ? feather : mask;
  }
  return mask;
}

HF_INLINE float
hf_mix (float below, float above, float share)
{
  return below * (1.0f - share) + above * share;
}

/* `share` is the layer's whole weight, and `mask` the same before the property alpha. */
HF_INLINE float
hf_blend (const HfPasteLayer *layer, float below, float color, float mask, float share)
{
  if (layer->rounding == HF_ROUNDING_NEAREST)
    return __builtin_floorf (hf_lerp (below, color, share) + 0.5f);
  if (layer->rounding == HF_ROUNDING_TRUNCATE)
    return __builtin_floorf (hf_mix (below, color, share));
  float pasted = __builtin_floorf (hf_mix (below, __builtin_floorf (color + 0.5f), mask));
  return __builtin_rintf (hf_mix (below, pasted, layer->alpha));
}

/* Pastes one layer on the channels of one sample, which are whole numbers before and after.
 * Returns false, with them untouched, where the layer does not show. */
HF_INLINE bool
hf_paste_pixel (const HfCanvas *frame, int grid, const HfPasteLayer *layer, int32_t x, int32_t y,
                float pixel[HF_MAX_CHANNELS])
{
  const HfPicture *picture = &layer->picture;
  float u, v;
  hf_canvas_project (frame, grid, layer->matrix, layer->perspective, x, y, &u, &v);
  float mask = hf_edge_coverage (u, picture->planes[0].width) *
               hf_edge_coverage (v, picture->planes[0].height);
  if (mask == 0.0f)
    return false;

  float values[HF_MAX_CHANNELS];
  hf_picture_read (picture, u, v, values);
  mask *= hf_layer_mask (layer, u, v);
  if (picture->alpha != HF_NO_ALPHA)
    mask *= hf_unit (picture->alpha == 0 ? values[0] : values[3]);
  float share = mask * layer->alpha;
  if (share == 0.0f)
    return false;

  /* "Over": the less opaque the frame, the more of the colour is the layer's. */
  float color_share = share;
  float below = frame->alpha == 0 ? pixel[0] : pixel[3];
  if (frame->alpha != HF_NO_ALPHA && below != 255.0f) {
    color_share = share / hf_lerp (hf_unit (below), 1.0f, share);
    mask = hf_clamp_float (color_share / layer->alpha, 0.0f, 255.0f);
  }

  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    if (c == frame->alpha)
      pixel[c] = __builtin_floorf (hf_lerp (below, 255.0f, share) + 0.5f);
    else if (c < hf_canvas_channels (frame, grid) && c != frame->padding)
      pixel[c] = hf_clamp_float (hf_blend (layer, pixel[c],
                                           hf_color_map_apply (&layer->color, values, grid + c),
                                           mask, color_share),
                                 0.0f, 255.0f);
  }
  return true;
}

/* Writes one sample of one grid of a crop. */
HF_INLINE void
hf_cut_pixel (const HfPicture *frame, const HfColorMap *color, const HfCutCrop *crop, int grid,
              int32_t x, int32_t y)
{
  float u, v, values[HF_MAX_CHANNELS];
  hf_canvas_project (&crop->canvas, grid, crop->matrix, false, x, y, &u, &v);
  hf_picture_read (frame, u, v, values);
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    if (c < hf_canvas_channels (&crop->canvas, grid))
      *hf_canvas_at (&crop->canvas, grid, x, y, c) =
          (uint8_t) (hf_color_map_apply (color, values, grid + c) + 0.5f);
}
