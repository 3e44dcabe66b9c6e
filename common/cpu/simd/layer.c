/* Pasting and cutting by pixel/paste.h, with a sample in each lane of a vector. */
#include "common/cpu/simd/simd.h"

#include "common/pixel/paste.h"

/* Truncates each channel, and holds it between 0 and 255. */
HF_INLINE Ints
pack_values (const HfValues *values)
{
  Ints whole[HF_MAX_CHANNELS];
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    whole[c] = to_ints (values->channel[c]);
  return pack_pixels (whole);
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

HF_INLINE void
paste_run (const HfPasteLayer *layer, Run run, int channels)
{
  HfLayerSample sample;
  if (!hf_layer_read (run.canvas, run.grid, layer, run.x + LANE, run.y, &sample))
    return;

  Ints before = run_load (run, channels);
  HfValues pixel = { 0 };
  UNROLL
  for (int c = 0; c < channels; c++)
    pixel.channel[c] = to_floats (channel_of (before, c));
  hf_layer_paste (run.canvas, run.grid, channels, layer, &sample, run.x + LANE, run.y, &pixel);
  run_store (run, choose (sample.share != 0.0f, pack_values (&pixel), before), channels);
}

/* A grid of words has one plane, or two of one channel. */
static void
load_words (Run run, HfValues *values)
{
  const HfPlane *plane = &run.canvas->planes[run.grid];
  int size = hf_plane_pixel_size (plane);
  hf_values_unpack (plane, load_sized (hf_plane_at (plane, run.x, run.y), run.count, size), 0,
                    HF_MAX_CHANNELS, values);
  if (run.grid > 0 && plane->channels == 1)
    hf_values_unpack (plane, load_sized (hf_plane_at (plane + 1, run.x, run.y), run.count, 2), 1, 1,
                      values);
}

HF_INLINE void
store_plane (const HfPlane *plane, Run run, Pixels pixels, Ints changed)
{
  uint8_t *address = hf_plane_at (plane, run.x, run.y);
  Pixels before = load_sized (address, run.count, hf_plane_pixel_size (plane));
  pixels = (Pixels) { choose (changed, pixels.low, before.low),
                      choose (changed, pixels.high, before.high) };
  store_sized (address, pixels, run.count, hf_plane_pixel_size (plane));
}

/* The other lanes keep their words, spare bits and all. */
static void
store_words (Run run, HfValues values, Ints changed)
{
  const HfPlane *plane = &run.canvas->planes[run.grid];
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    values.channel[c] = clamp_floats (values.channel[c], 0.0f, (float) hf_plane_max_level (plane));
  store_plane (plane, run, hf_values_pack (plane, &values, 0, HF_MAX_CHANNELS), changed);
  if (run.grid > 0 && plane->channels == 1)
    store_plane (plane + 1, run, hf_values_pack (plane, &values, 1, 1), changed);
}

static void
paste_words (const HfPasteLayer *layer, Run run)
{
  HfLayerSample sample;
  HfValues pixel = { 0 };
  if (!hf_layer_read (run.canvas, run.grid, layer, run.x + LANE, run.y, &sample))
    return;

  load_words (run, &pixel);
  hf_layer_paste (run.canvas, run.grid, hf_canvas_channels (run.canvas, run.grid), layer, &sample,
                  run.x + LANE, run.y, &pixel);
  store_words (run, pixel, sample.share != 0.0f);
}

void
LEVEL (paste) (const HfCanvas *frame, int grid, const HfPasteLayer *layer, HfRows rows)
{
  if (!hf_canvas_can_gather (&layer->picture) || !can_gather (&layer->mask) ||
      !can_gather (&frame->planes[3])) {
    hf_plain_paste (frame, grid, layer, rows);
    return;
  }

  int left = layer->bounds[grid].x, right = left + layer->bounds[grid].width;
  for (int y = rows.top; y < rows.bottom; y++) {
    for (int x = left; x < right; x += LANES) {
      Run run = { frame, grid, x, y, MIN (right - x, LANES) };
      if (frame->planes[0].type == HF_SAMPLE_UINT16)
        paste_words (layer, run);
      else
        WITH_CHANNELS (hf_canvas_channels (frame, grid), paste_run, layer, run);
    }
  }
}

HF_INLINE void
cut_run (const HfCutJob *job, const HfCutCrop *crop, Run run, int channels)
{
  HfValues pixel =
      hf_cut_read (&job->frame, &job->color, crop, run.grid, channels, run.x + LANE, run.y);
  run_store (run, pack_values (&pixel), channels);
}

void
LEVEL (cut) (const HfCutJob *job, const HfCutCrop *crop, int grid, HfRows rows)
{
  if (!hf_canvas_can_gather (&job->frame)) {
    hf_plain_cut (job, crop, grid, rows);
    return;
  }

  int width = crop->canvas.planes[grid].width;
  for (int y = rows.top; y < rows.bottom; y++) {
    for (int x = 0; x < width; x += LANES) {
      Run run = { &crop->canvas, grid, x, y, MIN (width - x, LANES) };
      if (crop->canvas.planes[0].type == HF_SAMPLE_UINT16)
        store_words (run,
                     hf_cut_read (&job->frame, &job->color, crop, grid,
                                  hf_canvas_channels (&crop->canvas, grid), x + LANE, y),
                     splat (-1));
      else
        WITH_CHANNELS (hf_canvas_channels (&crop->canvas, grid), cut_run, job, crop, run);
    }
  }
}
