/* Pasting and cutting, with a sample in each lane. Each function follows its namesake in
 * pixel/layer.h operation by operation, so that every float is rounded alike. */
#include "common/cpu/simd/simd.h"

typedef struct {
  Floats channel[HF_MAX_CHANNELS];
} Values;

typedef struct {
  Ints low, high;
  Floats fraction;
} Span;

HF_INLINE Floats
lerp (Floats from, Floats to, Floats fraction)
{
  return fma_floats (to - from, fraction, from);
}

HF_INLINE Floats
unit (Floats byte)
{
  return fma_floats (byte, splat_float (0x1.010102p-8f), byte * -0x1.fdfdfep-33f);
}

HF_INLINE Floats
alpha_of (const Values *values, int alpha)
{
  return alpha == 0 ? values->channel[0] : values->channel[3];
}

HF_INLINE Span
span (Floats position, int size)
{
  Floats held = clamp_floats (position, 0.0f, (float) (size - 1));
  Ints low = to_ints (held);
  return (Span) { low, min_ints (low + 1, splat (size - 1)), held - to_floats (low) };
}

HF_INLINE Values
unpack_values (Ints pixels, int channels)
{
  Values values = { 0 };
  UNROLL
  for (int c = 0; c < channels; c++)
    values.channel[c] = to_floats (channel_of (pixels, c));
  return values;
}

/* Truncates. */
HF_INLINE Ints
pack_values (const Values *values)
{
  Ints whole[HF_MAX_CHANNELS];
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    whole[c] = to_ints (values->channel[c]);
  return pack_pixels (whole);
}

HF_INLINE Values
load_values (const HfPlane *plane, Ints x, Ints y, int channels)
{
  if (plane->type == HF_SAMPLE_UINT8)
    return unpack_values (gather_pixels (plane, y * plane->stride + x * channels, channels),
                          channels);

  Ints offsets = y * plane->stride + x * (int) (channels * sizeof (float));
  Values values = { 0 };
  for (int c = 0; c < channels; c++)
    values.channel[c] =
        clamp_floats ((Floats) gather (plane->data + c * sizeof (float), offsets), 0.0f, 255.0f);
  return values;
}

HF_INLINE void
weight_by_alpha (const Values taps[4], int alpha, Floats across, Floats down, Values *values)
{
  Floats opacity[4], total = alpha_of (values, alpha);
  UNROLL
  for (int i = 0; i < 4; i++)
    opacity[i] = alpha_of (&taps[i], alpha);
  Ints uneven =
      ((opacity[0] != opacity[1]) | (opacity[0] != opacity[2]) | (opacity[0] != opacity[3])) &
      (total >= 1e-6f);
  if (!any (uneven))
    return;

  Floats top = lerp (opacity[0], opacity[1], across),
         bottom = lerp (opacity[2], opacity[3], across);
  Floats along_top = choose_floats (top > 0.0f, opacity[1] * across / top, splat_float (0));
  Floats along_bottom =
      choose_floats (bottom > 0.0f, opacity[3] * across / bottom, splat_float (0));
  Floats between = bottom * down / total;
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    Floats color = lerp (lerp (taps[0].channel[c], taps[1].channel[c], along_top),
                         lerp (taps[2].channel[c], taps[3].channel[c], along_bottom), between);
    if (c != alpha)
      values->channel[c] = choose_floats (uneven, color, values->channel[c]);
  }
}

HF_INLINE Values
resample_channels (const HfPlane *plane, int alpha, Floats x, Floats y, int channels)
{
  Span across = span (x, plane->width), down = span (y, plane->height);
  Values taps[4] = { load_values (plane, across.low, down.low, channels) };
  /* Most layers lie pixel on pixel. */
  if (!any ((Ints) across.fraction | (Ints) down.fraction))
    return taps[0];

  UNROLL
  for (int i = 1; i < 4; i++)
    taps[i] = load_values (plane, i % 2 ? across.high : across.low, i / 2 ? down.high : down.low,
                           channels);
  Values values = { 0 };
  UNROLL
  for (int c = 0; c < channels; c++)
    values.channel[c] =
        lerp (lerp (taps[0].channel[c], taps[1].channel[c], across.fraction),
              lerp (taps[2].channel[c], taps[3].channel[c], across.fraction), down.fraction);
  if (channels == HF_MAX_CHANNELS && alpha != HF_NO_ALPHA)
    weight_by_alpha (taps, alpha, across.fraction, down.fraction, &values);
  return values;
}

static Values
sample_values (const HfPlane *plane, int alpha, Floats x, Floats y)
{
  return WITH_CHANNELS (plane->channels, resample_channels, plane, alpha, x, y);
}

HF_INLINE Values
picture_sample (const HfPicture *picture, Floats x, Floats y)
{
  Values values = sample_values (&picture->planes[0], picture->alpha, x, y);
  for (int p = 1; p < picture->n_planes; p++) {
    Values chroma = sample_values (&picture->planes[p], HF_NO_ALPHA,
                                   scale_shift (x, picture->scale_x, picture->chroma_x),
                                   scale_shift (y, picture->scale_y, picture->chroma_y));
    values.channel[p] = chroma.channel[0];
    values.channel[p + 1] = chroma.channel[1];
  }
  return values;
}

HF_INLINE Floats
color_map_apply (const HfColorMap *map, const Values *values, int output)
{
  Floats sum = splat_float (map->offset[output]);
  UNROLL
  for (int i = 0; i < HF_MAX_CHANNELS; i++)
    sum = fma_floats (splat_float (map->gain[output][i]), values->channel[i], sum);
  return clamp_floats (sum, 0.0f, 255.0f);
}

/* A run of up to LANES samples in a row of one grid of a canvas. */
typedef struct {
  const HfCanvas *canvas;
  int grid, x, y, count;
} Run;

HF_INLINE Ints
run_load (Run run, int channels)
{
  const HfPlane *plane = &run.canvas->planes[run.grid];
  if (channels == 2 && plane->channels == 1)
    return load_pixels (hf_plane_at (plane, run.x, run.y), run.count, 1) |
           load_pixels (hf_plane_at (plane + 1, run.x, run.y), run.count, 1) << 8;
  return load_pixels (hf_plane_at (plane, run.x, run.y), run.count, channels);
}

HF_INLINE void
run_store (Run run, Ints pixels, int channels)
{
  const HfPlane *plane = &run.canvas->planes[run.grid];
  if (channels == 2 && plane->channels == 1) {
    store_pixels (hf_plane_at (plane, run.x, run.y), pixels, run.count, 1);
    store_pixels (hf_plane_at (plane + 1, run.x, run.y), pixels >> 8, run.count, 1);
  } else {
    store_pixels (hf_plane_at (plane, run.x, run.y), pixels, run.count, channels);
  }
}

/* One row of the matrix, as hf_canvas_project applies it. */
HF_INLINE Floats
run_project (Run run, const float *m)
{
  Ints columns = run.x + LANE;
  Floats x = run.grid ? to_floats ((int) run.canvas->step_x * columns) + run.canvas->chroma_x
                      : to_floats (columns);
  float y = run.grid ? (float) (run.canvas->step_y * run.y) + run.canvas->chroma_y : (float) run.y;
  return scale_shift (x, m[0], __builtin_fmaf (m[1], y, m[2]));
}

HF_INLINE Floats
edge_coverage (Floats position, int size)
{
  return clamp_floats (min_floats (position + 1.0f, (float) size - position), 0.0f, 1.0f);
}

HF_INLINE Floats
profile_sample (const float *profile, int size, Floats position)
{
  Span taps = span (position, size);
  return lerp ((Floats) gather (profile, taps.low * (int) sizeof (float)),
               (Floats) gather (profile, taps.high * (int) sizeof (float)), taps.fraction);
}

HF_INLINE Floats
layer_mask (const HfPasteLayer *layer, Floats u, Floats v)
{
  int width = layer->picture.planes[0].width, height = layer->picture.planes[0].height;
  Floats mask = splat_float (1.0f);
  if (layer->mask.data) {
    Floats x = scale_shift (u, layer->mask_scale_x, 0.5f * layer->mask_scale_x - 0.5f);
    Floats y = scale_shift (v, layer->mask_scale_y, 0.5f * layer->mask_scale_y - 0.5f);
    mask = sample_values (&layer->mask, HF_NO_ALPHA, x, y).channel[0];
    mask = layer->mask.type == HF_SAMPLE_FLOAT32 ? clamp_floats (mask, 0.0f, 1.0f) : unit (mask);
  }
  if (layer->feather)
    mask = min_floats (profile_sample (layer->feather, width, u) *
                           profile_sample (layer->feather + width, height, v),
                       mask);
  return mask;
}

HF_INLINE Floats
mix (Floats below, Floats above, Floats share)
{
  return below * (1.0f - share) + above * share;
}

HF_INLINE Floats
blend (const HfPasteLayer *layer, Floats below, Floats color, Floats mask, Floats share)
{
  if (layer->rounding == HF_ROUNDING_NEAREST)
    return floor_floats (lerp (below, color, share) + 0.5f);
  if (layer->rounding == HF_ROUNDING_TRUNCATE)
    return floor_floats (mix (below, color, share));
  Floats pasted = floor_floats (mix (below, floor_floats (color + 0.5f), mask));
  return round_floats (mix (below, pasted, splat_float (layer->alpha)));
}

HF_INLINE void
paste_run (const HfPasteLayer *layer, Run run, int channels)
{
  const HfPicture *picture = &layer->picture;
  const HfCanvas *frame = run.canvas;
  Floats u = run_project (run, layer->matrix), v = run_project (run, layer->matrix + 3);
  if (layer->perspective) {
    Floats w = run_project (run, layer->matrix + 6);
    u /= w;
    v /= w;
  }
  Floats mask =
      edge_coverage (u, picture->planes[0].width) * edge_coverage (v, picture->planes[0].height);
  if (!any (mask != 0.0f))
    return;

  Values values = picture_sample (picture, u, v);
  mask *= layer_mask (layer, u, v);
  if (picture->alpha != HF_NO_ALPHA)
    mask *= unit (alpha_of (&values, picture->alpha));
  Floats share = mask * layer->alpha, color_share = share;

  Ints before = run_load (run, channels);
  Values pixel = unpack_values (before, channels);
  Floats below = alpha_of (&pixel, frame->alpha);
  Ints shows_through = below != 255.0f;
  if (frame->alpha != HF_NO_ALPHA && any (shows_through)) {
    color_share = choose_floats (shows_through,
                                 share / lerp (unit (below), splat_float (1.0f), share), share);
    mask = choose_floats (shows_through, clamp_floats (color_share / layer->alpha, 0.0f, 255.0f),
                          mask);
  }

  UNROLL
  for (int c = 0; c < channels; c++) {
    if (c == frame->alpha)
      pixel.channel[c] = floor_floats (lerp (below, splat_float (255.0f), share) + 0.5f);
    else if (c != frame->padding)
      pixel.channel[c] =
          blend (layer, pixel.channel[c], color_map_apply (&layer->color, &values, run.grid + c),
                 mask, color_share);
  }
  run_store (run, choose (share != 0.0f, pack_values (&pixel), before), channels);
}

static bool
can_gather (const HfPicture *picture)
{
  for (int p = 0; p < picture->n_planes; p++)
    if (last_lane_offset (&picture->planes[p]) < 0)
      return false;
  return true;
}

void
LEVEL (paste) (const HfCanvas *frame, int grid, const HfPasteLayer *layer, HfRows rows)
{
  if (!can_gather (&layer->picture) || (layer->mask.data && last_lane_offset (&layer->mask) < 0)) {
    hf_plain_paste (frame, grid, layer, rows);
    return;
  }

  int left = layer->bounds[grid].x, right = left + layer->bounds[grid].width;
  for (int y = rows.top; y < rows.bottom; y++) {
    for (int x = left; x < right; x += LANES) {
      Run run = { frame, grid, x, y, MIN (right - x, LANES) };
      WITH_CHANNELS (hf_canvas_channels (frame, grid), paste_run, layer, run);
    }
  }
}

HF_INLINE void
cut_run (const HfCutJob *job, const float *matrix, Run run, int channels)
{
  Values values =
      picture_sample (&job->frame, run_project (run, matrix), run_project (run, matrix + 3));
  Values pixel = { 0 };
  UNROLL
  for (int c = 0; c < channels; c++)
    pixel.channel[c] = color_map_apply (&job->color, &values, run.grid + c) + 0.5f;
  run_store (run, pack_values (&pixel), channels);
}

void
LEVEL (cut) (const HfCutJob *job, const HfCutCrop *crop, int grid, HfRows rows)
{
  if (!can_gather (&job->frame)) {
    hf_plain_cut (job, crop, grid, rows);
    return;
  }

  int width = crop->canvas.planes[grid].width;
  for (int y = rows.top; y < rows.bottom; y++) {
    for (int x = 0; x < width; x += LANES) {
      Run run = { &crop->canvas, grid, x, y, MIN (width - x, LANES) };
      WITH_CHANNELS (hf_canvas_channels (&crop->canvas, grid), cut_run, job, crop->matrix, run);
    }
  }
}
