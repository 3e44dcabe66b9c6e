/* Pasting the usual layer, which paste-rgb.h describes, with the arithmetic of pixel/paste.h. A
 * thread starts the loads for all its samples before it uses any.
 *
 * A frame of four-byte pixels is read as words, whose bytes are put in the picture's order so that
 * no colour is converted. Triples (RGB) and planes are read a sample at a time. */
#include "hip/kernels/layer-taps.h"
#include "hip/kernels/paste-tiles.h"

#include "hip/kernels/paste-rgb.h"

/* What a layer holds for one sample of the frame. */
struct Sample {
  Point at;
  float u, v;
  float share;
  float colors[HF_COLORS];
};

/* As hf_edge_coverage. */
HF_INLINE float
edge_coverage (float position, int32_t size, float gain)
{
  float inside = __builtin_fminf (position + 1.0f, (float) size - position);
  return clamp (__builtin_fmaf (inside, gain, 0.5f - 0.5f * gain), 1.0f);
}

/* Gives each sample the share that the layer's edges leave it, and returns whether any shows. */
HF_INLINE bool
locate (const HfCanvas &frame, int grid, const HfRgbLayer &layer, Point first,
        Sample samples[SAMPLES])
{
  bool shows = false;
  HF_UNROLL
  for (int i = 0; i < SAMPLES; i++) {
    Sample &sample = samples[i];
    sample.at = sample_at (first, i);
    sample.u = hf_canvas_project (&frame, grid, layer.matrix, sample.at.x, sample.at.y);
    sample.v = hf_canvas_project (&frame, grid, layer.matrix + 3, sample.at.x, sample.at.y);
    sample.share = edge_coverage (sample.u, layer.picture.width, layer.edge_gain[0]) *
                   edge_coverage (sample.v, layer.picture.height, layer.edge_gain[1]);
    sample.share = holds (layer.bounds[grid], sample.at) ? sample.share : 0.0f;
    shows |= sample.share != 0.0f;
  }
  return shows;
}

HF_INLINE void
sample_mask (const HfRgbLayer &layer, const Sample samples[SAMPLES], const Spot on_picture[SAMPLES],
             float masks[SAMPLES])
{
  Spot spots[SAMPLES];
  Taps taps[SAMPLES];
  for (int i = 0; i < SAMPLES; i++)
    spots[i] = on_picture[i];
  if (layer.mask_is_stretched)
    for (int i = 0; i < SAMPLES; i++)
      spots[i] = spot_at (layer.mask, hf_mask_coordinate (samples[i].u, layer.mask_scale_x),
                          hf_mask_coordinate (samples[i].v, layer.mask_scale_y));

  for (int i = 0; i < SAMPLES; i++)
    taps[i] = load_gray_taps (layer.mask, spots[i]);
  for (int i = 0; i < SAMPLES; i++)
    masks[i] = hf_unit (mix_gray (taps[i], spots[i]));
}

/* Takes each share to the layer's whole weight, and fills in the colours. */
template <int CHANNELS>
HF_INLINE void
sample_layer (const HfRgbLayer &layer, Sample samples[SAMPLES])
{
  Spot spots[SAMPLES];
  Taps taps[SAMPLES];
  float masks[SAMPLES];

  for (int i = 0; i < SAMPLES; i++) {
    spots[i] = spot_at (layer.picture, samples[i].u, samples[i].v);
    taps[i] = load_taps<CHANNELS> (layer.picture, spots[i]);
    masks[i] = 1.0f;
  }
  start_loads ();

  if (layer.feather && !layer.mask_is_stretched && layer.mask.data) {
    for (int i = 0; i < SAMPLES; i++)
      masks[i] = mix_lesser (load_gray_taps (layer.mask, spots[i]), layer.feather,
                             layer.picture.width, spots[i]);
  } else {
    if (layer.mask.data)
      sample_mask (layer, samples, spots, masks);
    if (layer.feather)
      for (int i = 0; i < SAMPLES; i++)
        masks[i] = __builtin_fminf (masks[i],
                                    sample_feather (layer.feather, layer.picture.width, spots[i]));
  }

  HF_UNROLL
  for (int i = 0; i < SAMPLES; i++) {
    Sample &sample = samples[i];
    sample.share *= masks[i];
    if (CHANNELS == 3)
      mix_rgb (taps[i], spots[i], sample.colors);
    else
      sample.share *=
          mix_rgba (taps[i], spots[i], layer.first_color, layer.has_alpha, sample.colors);
    sample.share *= layer.alpha;
  }
}

HF_INLINE void
sample_layer (const HfRgbLayer &layer, Sample samples[SAMPLES])
{
  start_loads ();
  if (layer.picture.channels == 4)
    sample_layer<4> (layer, samples);
  else
    sample_layer<3> (layer, samples);
}

HF_INLINE uint32_t
blend (float below, float above, float share)
{
  return floor_to_int (hf_lerp (below, above, share) + 0.5f);
}

/* The pixel's colours are in the order of the sample's, and its alpha or padding follows them. */
HF_INLINE uint32_t
blend_word (uint32_t pixel, bool has_alpha, const Sample &sample)
{
  float below = convert_byte (pixel, 3), share = sample.share;
  if (has_alpha & (below != 255.0f)) {
    pixel = pick_bytes (pixel, blend (below, 255.0f, share), 0, 1, 2, 4);
    share = hf_color_share (hf_unit (below), share);
  }

  uint32_t bytes[HF_COLORS];
  for (int c = 0; c < HF_COLORS; c++)
    bytes[c] = blend (convert_byte (pixel, c), sample.colors[c], share);
  return pick_bytes (pick_bytes (bytes[0], bytes[1], 0, 4, 0, 0),
                     pick_bytes (bytes[2], pixel, 0, 7, 0, 0), 0, 1, 4, 5);
}

HF_INLINE void
paste_words (const HfPasteRgbArgs &args, int, const HfRgbLayer &layer, Point first)
{
  const HfCanvas &frame = args.tiles.frame;
  Sample samples[SAMPLES];
  if (!locate (frame, 0, layer, first, samples))
    return;

  uint32_t pixels[SAMPLES];
  for (int i = 0; i < SAMPLES; i++)
    pixels[i] = samples[i].share != 0.0f ? *word_at (frame.planes[0], samples[i].at) : 0;
  sample_layer (layer, samples);

  HF_UNROLL
  for (int i = 0; i < SAMPLES; i++) {
    if (samples[i].share == 0.0f)
      continue;
    uint32_t pixel = reorder_bytes (pixels[i], layer.order.to_picture);
    pixel = blend_word (pixel, frame.alpha != HF_NO_ALPHA, samples[i]);
    *word_at (frame.planes[0], samples[i].at) = reorder_bytes (pixel, layer.order.to_frame);
  }
}

template <HfSampleType TYPE, int CHANNELS>
HF_INLINE void
paste_samples (const HfPasteRgbArgs &args, int grid, const HfRgbLayer &layer, Point first)
{
  Sample samples[SAMPLES];
  if (!locate (args.tiles.frame, grid, layer, first, samples))
    return;

  const HfPlane *plane = args.tiles.frame.planes;
  float max = TYPE == HF_SAMPLE_UINT8 ? 255.0f : (float) hf_plane_max_level (plane);
  uint8_t *addresses[SAMPLES][CHANNELS];
  uint32_t levels[SAMPLES][CHANNELS];
  for (int i = 0; i < SAMPLES; i++) {
    for (int c = 0; c < CHANNELS; c++) {
      addresses[i][c] =
          hf_canvas_at (&args.tiles.frame, TYPE, grid, samples[i].at.x, samples[i].at.y, c);
      levels[i][c] = samples[i].share != 0.0f ? hf_level_load (plane, TYPE, addresses[i][c], 0) : 0;
    }
  }
  sample_layer (layer, samples);

  HF_UNROLL
  for (int i = 0; i < SAMPLES; i++) {
    const Sample &sample = samples[i];
    for (int c = 0; c < CHANNELS && sample.share != 0.0f; c++) {
      float color = layer.channels[grid + c].offset;
      for (int input = 0; input < HF_COLORS; input++)
        color = __builtin_fmaf (layer.channels[grid + c].gain[input], sample.colors[input], color);
      hf_level_store (plane, TYPE, addresses[i][c], 0,
                      blend ((float) levels[i][c], clamp (color, max), sample.share));
    }
  }
}

template <bool FEW>
HF_INLINE void
paste_on_words (const HfPasteRgbArgs &args)
{
  paste_layers<FEW, paste_words> (args, 0);
}

template <bool FEW>
HF_INLINE void
paste_on_triples (const HfPasteRgbArgs &args)
{
  paste_layers<FEW, paste_samples<HF_SAMPLE_UINT8, 3>> (args, 0);
}

template <bool FEW, HfSampleType TYPE = HF_SAMPLE_UINT8>
HF_INLINE void
paste_on_planes (const HfPasteRgbArgs &args)
{
  if (block_grid (args.tiles) == 0)
    paste_layers<FEW, paste_samples<TYPE, 1>> (args, 0);
  else
    paste_layers<FEW, paste_samples<TYPE, 2>> (args, 1);
}

template <bool FEW>
HF_INLINE void
paste_on_deep_planes (const HfPasteRgbArgs &args)
{
  paste_on_planes<FEW, HF_SAMPLE_UINT16> (args);
}

#define PASTE_KERNELS(frame)                                                                       \
  HF_KERNEL (hf_paste_few_on_##frame, HfPasteRgbArgs, HF_PASTE_THREADS, 8, paste_on_##frame<true>) \
  HF_KERNEL (hf_paste_many_on_##frame, HfPasteRgbArgs, HF_PASTE_THREADS, 8, paste_on_##frame<false>)

PASTE_KERNELS (words)
PASTE_KERNELS (triples)
PASTE_KERNELS (planes)
PASTE_KERNELS (deep_planes)
