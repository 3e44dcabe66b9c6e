/* Pasting. A thread owns four samples of a tile and takes them through the layers in order, so
 * overlapping layers need no second launch. Neighbouring threads cover a squarish patch, whose taps
 * lie in few rows of a layer however it is turned.
 *
 * The usual layer, RGB or RGBA bytes under an affine matrix, has a routine that does all four
 * samples at once. Any other takes the definition in layer-pixel.h. */
#include "hip/kernels/canvas.h"
#include "hip/kernels/layer-taps.h"

#include "hip/kernels/paste.h"

enum {
  SAMPLES = HF_PASTE_TILE_WIDTH * HF_PASTE_TILE_HEIGHT / HF_PASTE_THREADS,
  PATCH_WIDTH = 8,
  PATCH_HEIGHT = 4,
};

/* Thirty-two threads take two by two patches, and the block's are two by two again. */
HF_INLINE Point
first_sample (int left, int top)
{
  unsigned lane = thread_index () % (PATCH_WIDTH * PATCH_HEIGHT);
  unsigned quarter = thread_index () / (PATCH_WIDTH * PATCH_HEIGHT);
  return { (int) (left + lane % PATCH_WIDTH + quarter % 2 * 2 * PATCH_WIDTH),
           (int) (top + lane / PATCH_WIDTH + quarter / 2 * 2 * PATCH_HEIGHT) };
}

HF_INLINE Point
sample_at (Point first, int index)
{
  return { first.x + index % 2 * PATCH_WIDTH, first.y + index / 2 * PATCH_HEIGHT };
}

HF_INLINE bool
holds (const HfRect &rect, Point point)
{
  return ((uint32_t) (point.x - rect.x) < (uint32_t) rect.width) &
         ((uint32_t) (point.y - rect.y) < (uint32_t) rect.height);
}

HF_INLINE void
paste_any (const HfCanvas &frame, int grid, const HfPasteLayer &layer, Point at)
{
  const bool wanted = true;
  float values[HF_MAX_CHANNELS];
  uint32_t pixel;

  load_samples<1> (frame, grid, &at, &wanted, &pixel);
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    values[c] = byte_to_float (pixel, c);
  if (!hf_paste_pixel (&frame, grid, &layer, at.x, at.y, values))
    return;
  pixel = 0;
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    pixel |= (uint32_t) values[c] << 8 * c;
  store_samples<1> (frame, grid, &at, &wanted, &pixel);
}

/* What a layer holds for one sample of the frame. */
struct Sample {
  float u, v;
  float share;
  float values[HF_MAX_CHANNELS];
};

/* Takes `share` from the layer's edges alone to its whole weight, and fills in `values`. */
template <int CHANNELS>
HF_INLINE void
sample_layer (const HfPasteLayer &layer, Sample samples[SAMPLES])
{
  const HfPlane &picture = layer.picture.planes[0];
  int alpha = CHANNELS == 4 ? layer.picture.alpha : HF_NO_ALPHA;
  Taps taps[SAMPLES];
  float masks[SAMPLES];

  HF_UNROLL
  for (int i = 0; i < SAMPLES; i++) {
    taps[i] = load_taps<CHANNELS> (picture, samples[i].u, samples[i].v);
    masks[i] = 1.0f;
  }
  if (layer.mask.data) {
    Taps mask_taps[SAMPLES];
    HF_UNROLL
    for (int i = 0; i < SAMPLES; i++)
      mask_taps[i] =
          load_taps<1> (layer.mask, hf_mask_coordinate (samples[i].u, layer.mask_scale_x),
                        hf_mask_coordinate (samples[i].v, layer.mask_scale_y));
    HF_UNROLL
    for (int i = 0; i < SAMPLES; i++) {
      float values[HF_MAX_CHANNELS];
      mix_taps<1> (mask_taps[i], HF_NO_ALPHA, values);
      masks[i] = hf_unit (values[0]);
    }
  }
  if (layer.feather) {
    HF_UNROLL
    for (int i = 0; i < SAMPLES; i++) {
      float across = sample_profile (layer.feather, picture.width, samples[i].u);
      float down = sample_profile (layer.feather + picture.width, picture.height, samples[i].v);
      masks[i] = __builtin_fminf (masks[i], across * down);
    }
  }

  HF_UNROLL
  for (int i = 0; i < SAMPLES; i++) {
    Sample &sample = samples[i];
    mix_taps<CHANNELS> (taps[i], alpha, sample.values);
    sample.share *= masks[i];
    if (alpha != HF_NO_ALPHA)
      sample.share *= hf_unit (alpha == 0 ? sample.values[0] : sample.values[3]);
    sample.share *= layer.alpha;
  }
}

/* Moves one channel of a pixel towards `color`, and rounds it. */
HF_INLINE void
blend_channel (uint32_t &pixel, int c, float color, float share)
{
  int32_t byte = floor_to_int (hf_lerp (byte_to_float (pixel, c), color, share) + 0.5f);
  pixel = pick_bytes (pixel, byte, c == 0 ? 4 : 0, c == 1 ? 4 : 1, c == 2 ? 4 : 2, c == 3 ? 4 : 3);
}

/* As hf_paste_pixel does for HF_ROUNDING_NEAREST, one channel of all samples at a time. */
template <int CHANNELS>
HF_INLINE void
blend (const HfCanvas &frame, int grid, const HfColorMap &map, Sample samples[SAMPLES],
       uint32_t pixels[SAMPLES])
{
  if (frame.alpha != HF_NO_ALPHA) {
    HF_UNROLL
    for (int i = 0; i < SAMPLES; i++) {
      float below = byte_to_float (pixels[i], frame.alpha), share = samples[i].share;
      blend_channel (pixels[i], frame.alpha, 255.0f, share);
      if (below != 255.0f && share != 0.0f)
        samples[i].share /= hf_lerp (hf_unit (below), 1.0f, share);
    }
  }

  HF_UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    if (c >= hf_canvas_channels (&frame, grid) || c == frame.alpha || c == frame.padding)
      continue;
    for (int i = 0; i < SAMPLES; i++) {
      float color = map.offset[grid + c];
      for (int input = 0; input < CHANNELS; input++)
        color = __builtin_fmaf (map.gain[grid + c][input], samples[i].values[input], color);
      blend_channel (pixels[i], c, clamp (color, 255.0f), samples[i].share);
    }
  }
}

HF_INLINE float
edge_coverage (float position, int32_t size)
{
  return clamp (__builtin_fminf (position + 1.0f, (float) size - position), 1.0f);
}

HF_INLINE void
paste_usual (const HfCanvas &frame, int grid, const HfPasteLayer &layer, Point first)
{
  const HfPlane &picture = layer.picture.planes[0];
  Sample samples[SAMPLES];
  Point points[SAMPLES];
  bool shows[SAMPLES], any = false;

  HF_UNROLL
  for (int i = 0; i < SAMPLES; i++) {
    Sample &sample = samples[i];
    points[i] = sample_at (first, i);
    hf_canvas_project (&frame, grid, layer.matrix, false, points[i].x, points[i].y, &sample.u,
                       &sample.v);
    sample.share =
        edge_coverage (sample.u, picture.width) * edge_coverage (sample.v, picture.height);
    shows[i] = (sample.share != 0.0f) & holds (layer.bounds[grid], points[i]);
    any |= shows[i];
  }
  if (!any)
    return;

  uint32_t pixels[SAMPLES];
  load_samples<SAMPLES> (frame, grid, points, shows, pixels);
  if (picture.channels == 4) {
    sample_layer<4> (layer, samples);
    blend<4> (frame, grid, layer.color, samples, pixels);
  } else {
    sample_layer<3> (layer, samples);
    blend<3> (frame, grid, layer.color, samples, pixels);
  }
  store_samples<SAMPLES> (frame, grid, points, shows, pixels);
}

HF_INLINE bool
is_usual (const HfPasteLayer &layer)
{
  const HfPlane &picture = layer.picture.planes[0];
  uint32_t bits =
      (uint32_t) (uintptr_t) picture.data | picture.stride | picture.width * picture.channels;
  return !layer.picture.is_float & !layer.mask_is_float & !layer.perspective &
         (layer.rounding == HF_ROUNDING_NEAREST) & (picture.channels >= 3) & (bits % 4 == 0) &
         (layer.mask.width != 1);
}

template <bool FEW>
HF_INLINE void
paste (const HfPasteArgs &args)
{
  int grid = block_index ().y >= args.stack.first_row[1];
  int column = block_index ().x, row = block_index ().y - args.stack.first_row[grid];
  Point first = first_sample (args.bounds[grid].x + column * HF_PASTE_TILE_WIDTH,
                              args.bounds[grid].y + row * HF_PASTE_TILE_HEIGHT);

  for (int round = 0; round < (FEW ? 1 : args.n_rounds); round++) {
    const HfPasteMasks &masks = FEW ? args.few_masks : args.many_masks[round];
    uint32_t bits = masks.columns[grid][column >> args.zone_width_shift] &
                    masks.rows[grid][row >> args.zone_height_shift];

    for (; bits != 0; bits &= bits - 1) {
      const HfPasteLayer &layer =
          (FEW ? args.few_layers : args.many_layers)[round * HF_PASTE_ROUND + __builtin_ctz (bits)];
      /* Or all that the routines derive from it would be worked out ahead, and kept. */
      Point at = { (int) opaque (first.x), (int) opaque (first.y) };
      if (is_usual (layer)) {
        paste_usual (args.frame, grid, layer, at);
        continue;
      }
      HF_NO_UNROLL
      for (int i = 0; i < SAMPLES; i++)
        if (holds (layer.bounds[grid], sample_at (at, i)))
          paste_any (args.frame, grid, layer, sample_at (at, i));
    }
  }
}

HF_KERNEL (hf_paste_few, HfPasteArgs, HF_PASTE_THREADS, 6, paste<true>)
HF_KERNEL (hf_paste_many, HfPasteArgs, HF_PASTE_THREADS, 5, paste<false>)
