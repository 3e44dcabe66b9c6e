/* The arithmetic of cutting pictures out of a frame and pasting them on. It is all float32, as in
 * the face tools whose results it can match.
 *
 * It is written once, on the lanes of values.h. */
#pragma once

#include "common/pixel/sampling.h"

/* How much of a bilinear sample falls on the picture along one axis. */
HF_INLINE Floats
hf_edge_coverage (Floats position, int32_t size, float gain)
{
  Floats inside = min_floats (position + 1.0f, (float) size - position);
  return clamp_floats (scale_shift (inside, gain, 0.5f - 0.5f * gain), 0.0f, 1.0f);
}

HF_INLINE Floats
hf_profile_read (const float *profile, int32_t size, Floats position)
{
  HfSpan span = hf_span (position, size);
  return hf_lerp (gather_floats (profile, span.low * (int) sizeof (float)),
                  gather_floats (profile, span.high * (int) sizeof (float)), span.fraction);
}

/* Where a coordinate of the picture lies on a mask that is `scale` times as large. */
HF_INLINE Floats
hf_mask_coordinate (Floats coordinate, float scale)
{
  return scale_shift (coordinate, scale, 0.5f * scale - 0.5f);
}

/* A value of a mask, from 0 to 1. */
HF_INLINE Floats
hf_mask_unit (const HfPlane *mask, Floats value)
{
  return mask->type == HF_SAMPLE_FLOAT32 ? clamp_floats (value, 0.0f, 1.0f)
                                         : hf_level_unit (mask, value);
}

/* For a mask of the picture's size: each tap is the lesser of mask and feather. */
HF_INLINE Floats
hf_layer_mix_lesser (const HfPasteLayer *layer, Floats u, Floats v)
{
  const HfPlane *mask = &layer->mask;
  HfSpan across = hf_span (u, mask->width), down = hf_span (v, mask->height);
  Floats taps[4];
  UNROLL
  for (int i = 0; i < 4; i++) {
    Ints x = i % 2 ? across.high : across.low, y = i / 2 ? down.high : down.low;
    Floats value = hf_load_values (mask, 1, (HfSampleType) mask->type, x, y).channel[0];
    taps[i] =
        min_floats (gather_floats (layer->feather, x * (int) sizeof (float)) *
                        gather_floats (layer->feather + mask->width, y * (int) sizeof (float)),
                    hf_mask_unit (mask, value));
  }
  return hf_bilinear (taps[0], taps[1], taps[2], taps[3],
                      (HfFractions) { across.fraction, across.fraction, down.fraction });
}

/* The lesser of mask and feather, 0 to 1, at a position within the picture's edges. */
HF_INLINE Floats
hf_layer_mask (const HfPasteLayer *layer, Floats u, Floats v)
{
  int32_t width = layer->picture.planes[0].width, height = layer->picture.planes[0].height;
  Floats mask = splat_float (1.0f);
  if (layer->feather && layer->mask.width == width && layer->mask.height == height)
    return hf_layer_mix_lesser (layer, u, v);
  if (layer->mask.data) {
    Floats x = hf_mask_coordinate (u, layer->mask_scale_x);
    Floats y = hf_mask_coordinate (v, layer->mask_scale_y);
    HfValues values =
        layer->mask.type == HF_SAMPLE_UINT8
            ? hf_plane_read (&layer->mask, 1, HF_SAMPLE_UINT8, HF_NO_ALPHA, x, y)
            : hf_plane_read (&layer->mask, 1, (HfSampleType) layer->mask.type, HF_NO_ALPHA, x, y);
    mask = hf_mask_unit (&layer->mask, values.channel[0]);
  }
  if (layer->feather)
    mask = min_floats (hf_profile_read (layer->feather, width, u) *
                           hf_profile_read (layer->feather + width, height, v),
                       mask);
  return mask;
}

/* What a layer holds for a sample of the frame. */
typedef struct {
  HfValues values;
  Floats mask;  /* from its edges, mask, feather and alpha channel */
  Floats share; /* that times the property alpha */
} HfLayerSample;

/* One sample of the layer's footprint. Returns whether it shows in any lane. */
HF_INLINE bool
hf_layer_read_one (const HfCanvas *frame, int grid, const HfPasteLayer *layer, Ints x, int32_t y,
                   int index, HfLayerSample *sample)
{
  const HfCanvas *picture = &layer->picture;
  Floats u = hf_canvas_project_sample (frame, grid, layer->matrix, x, y, &layer->footprint, index);
  Floats v =
      hf_canvas_project_sample (frame, grid, layer->matrix + 3, x, y, &layer->footprint, index);
  if (layer->perspective) {
    Floats w =
        hf_canvas_project_sample (frame, grid, layer->matrix + 6, x, y, &layer->footprint, index);
    u /= w;
    v /= w;
  }
  Floats mask = hf_edge_coverage (u, picture->planes[0].width, layer->edge_gain[0]) *
                hf_edge_coverage (v, picture->planes[0].height, layer->edge_gain[1]);
  if (!any (mask != 0.0f))
    return false;

  sample->values = hf_canvas_read (picture, u, v);
  mask *= hf_layer_mask (layer, u, v);
  if (picture->alpha != HF_NO_ALPHA)
    mask *= hf_level_unit (picture->planes, hf_alpha_of (&sample->values, picture->alpha));
  sample->mask = mask;
  sample->share = mask * layer->alpha;
  return any (sample->share != 0.0f);
}

/* Likewise for their mean, in which colours count as much as they show. */
HF_INLINE bool
hf_layer_read (const HfCanvas *frame, int grid, const HfPasteLayer *layer, Ints x, int32_t y,
               HfLayerSample *sample)
{
  int count = hf_footprint_count (&layer->footprint);
  Floats total = splat_float (0.0f);
  HfValues sums = { 0 };

  for (int i = 0; i < count; i++) {
    if (!hf_layer_read_one (frame, grid, layer, x, y, i, sample))
      continue;
    if (count == 1)
      return true;
    total += sample->mask;
    UNROLL
    for (int c = 0; c < HF_MAX_CHANNELS; c++)
      sums.channel[c] = fma_floats (sample->values.channel[c], sample->mask, sums.channel[c]);
  }
  if (!any (total != 0.0f))
    return false;

  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    sample->values.channel[c] = sums.channel[c] / max_floats (total, splat_float (1e-20f));
  sample->mask = total / (float) count;
  sample->share = sample->mask * layer->alpha;
  return any (sample->share != 0.0f);
}

/* "Over": the less opaque the frame, the more of the colour is the layer's. */
HF_INLINE Floats
hf_color_share (Floats frame_opacity, Floats share)
{
  return share / hf_lerp (frame_opacity, splat_float (1.0f), share);
}

HF_INLINE Floats
hf_mix (Floats below, Floats above, Floats share)
{
  return below * (1.0f - share) + above * share;
}

HF_INLINE Floats
hf_blend (const HfPasteLayer *layer, Floats below, Floats color, Floats mask, Floats share)
{
  if (layer->rounding == HF_ROUNDING_NEAREST)
    return floor_floats (hf_lerp (below, color, share) + 0.5f);
  if (layer->rounding == HF_ROUNDING_TRUNCATE)
    return floor_floats (hf_mix (below, color, share));
  Floats pasted = floor_floats (hf_mix (below, floor_floats (color + 0.5f), mask));
  return round_floats (hf_mix (below, pasted, splat_float (layer->alpha)));
}

/* From its own plane, at the first pixel of a sample of a grid. */
HF_INLINE Floats
hf_frame_read_alpha (const HfCanvas *frame, int grid, Ints x, int32_t y)
{
  const HfPlane *plane = &frame->planes[3];
  x = min_ints (x * (grid ? (int32_t) frame->step_x : 1), splat (plane->width - 1));
  return hf_load_values (plane, 1, (HfSampleType) plane->type, x,
                         splat (grid ? y * frame->step_y : y))
      .channel[0];
}

/* Pastes on the `channels` of a pixel, which are whole numbers before and after, and are still to
 * be held within the levels. Lanes in which the sample has no share are left undefined. */
HF_INLINE void
hf_layer_paste (const HfCanvas *frame, int grid, int channels, const HfPasteLayer *layer,
                const HfLayerSample *sample, Ints x, int32_t y, HfValues *pixel)
{
  Floats mask = sample->mask, share = sample->share, below = hf_alpha_of (pixel, frame->alpha);
  float opaque = (float) hf_plane_max_level (frame->planes);
  if (frame->alpha >= channels)
    below = hf_frame_read_alpha (frame, grid, x, y);
  Ints shows_through = below != opaque;
  if (frame->alpha != HF_NO_ALPHA && any (shows_through)) {
    share = choose_floats (shows_through,
                           hf_color_share (hf_level_unit (frame->planes, below), share), share);
    mask = choose_floats (shows_through, clamp_floats (share / layer->alpha, 0.0f, 255.0f), mask);
  }

  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    if (c < channels && c == frame->alpha)
      pixel->channel[c] =
          floor_floats (hf_lerp (below, layer->adds_alpha ? below + opaque : splat_float (opaque),
                                 sample->share) +
                        0.5f);
    else if (c < channels && c != frame->padding)
      pixel->channel[c] = hf_blend (
          layer, pixel->channel[c],
          hf_color_map_apply (&layer->color, &sample->values, frame, grid + c), mask, share);
  }
}

/* One sample of one grid of a crop. Its `channels` are still to be truncated. */
HF_INLINE HfValues
hf_cut_read (const HfCanvas *frame, const HfColorMap *color, const HfCutCrop *crop, int grid,
             int channels, Ints x, int32_t y)
{
  const HfFootprint *footprint = &crop->footprint;
  int count = hf_footprint_count (footprint);
  HfValues pixel = { 0 }, values = { 0 };

  /* The loop would give the same, but more slowly. */
  if (count == 1)
    values = hf_canvas_read (frame, hf_canvas_project (&crop->canvas, grid, crop->matrix, x, y),
                             hf_canvas_project (&crop->canvas, grid, crop->matrix + 3, x, y));
  for (int i = 0; count > 1 && i < count; i++) {
    HfValues sample = hf_canvas_read (
        frame, hf_canvas_project_sample (&crop->canvas, grid, crop->matrix, x, y, footprint, i),
        hf_canvas_project_sample (&crop->canvas, grid, crop->matrix + 3, x, y, footprint, i));
    UNROLL
    for (int c = 0; c < HF_MAX_CHANNELS; c++)
      values.channel[c] += sample.channel[c];
  }
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    if (count > 1)
      values.channel[c] /= (float) count;
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    if (c < channels)
      pixel.channel[c] = hf_color_map_apply (color, &values, &crop->canvas, grid + c) + 0.5f;
  return pixel;
}

#ifndef LEVEL
HF_INLINE float
hf_canvas_load (const HfCanvas *canvas, int grid, int32_t x, int32_t y, int channel)
{
  const HfPlane *plane = canvas->planes;
  return (float) hf_level_load (plane, plane->type,
                                hf_canvas_at (canvas, plane->type, grid, x, y, channel), 0);
}

HF_INLINE void
hf_canvas_store_as (const HfCanvas *canvas, int type, int grid, int32_t x, int32_t y,
                    const HfValues *pixel)
{
  float max = (float) hf_plane_max_level (canvas->planes);
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    if (c < hf_canvas_channels (canvas, grid))
      hf_level_store (canvas->planes, type, hf_canvas_at (canvas, type, grid, x, y, c), 0,
                      (int32_t) clamp_floats (pixel->channel[c], 0.0f, max));
}

/* Truncates the values, and holds them within the levels. */
HF_INLINE void
hf_canvas_store (const HfCanvas *canvas, int grid, int32_t x, int32_t y, const HfValues *pixel)
{
  if (canvas->planes[0].type == HF_SAMPLE_UINT8)
    hf_canvas_store_as (canvas, HF_SAMPLE_UINT8, grid, x, y, pixel);
  else
    hf_canvas_store_as (canvas, HF_SAMPLE_UINT16, grid, x, y, pixel);
}

HF_INLINE void
hf_cut_pixel (const HfCanvas *frame, const HfColorMap *color, const HfCutCrop *crop, int grid,
              int32_t x, int32_t y)
{
  int channels = hf_canvas_channels (&crop->canvas, grid);
  HfValues pixel = hf_cut_read (frame, color, crop, grid, channels, x, y);
  hf_canvas_store (&crop->canvas, grid, x, y, &pixel);
}
#endif
