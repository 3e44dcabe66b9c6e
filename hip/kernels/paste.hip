/* Pasting layers of any kind, a sample at a time, by the definition in pixel/paste.h. */
#include "hip/kernels/paste-tiles.h"

#include "common/pixel/paste.h"

HF_INLINE void
paste_sample (const HfCanvas &frame, int grid, const HfPasteLayer &layer, Point at)
{
  const HfPlane &plane = frame.planes[0];
  bool has_words =
      hf_plane_pixel_size (&plane) == 4 && ((uintptr_t) plane.data | plane.stride) % 4 == 0;
  int channels = hf_canvas_channels (&frame, grid);
  uint32_t word = has_words ? *word_at (plane, at) : 0;
  HfLayerSample sample;
  HfValues pixel;

  HF_UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    pixel.channel[c] = has_words || c >= channels ? byte_to_float (word, c)
                                                  : hf_canvas_load (&frame, grid, at.x, at.y, c);
  if (!hf_layer_read (&frame, grid, &layer, at.x, at.y, &sample))
    return;
  hf_layer_paste (&frame, grid, channels, &layer, &sample, at.x, at.y, &pixel);

  if (!has_words) {
    hf_canvas_store (&frame, grid, at.x, at.y, &pixel);
    return;
  }
  word = 0;
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    word |= (uint32_t) clamp_floats (pixel.channel[c], 0, 255) << 8 * c;
  *word_at (plane, at) = word;
}

HF_INLINE void
paste_samples (const HfPasteArgs &args, int grid, const HfPasteLayer &layer, Point first)
{
  HF_NO_UNROLL
  for (int i = 0; i < SAMPLES; i++)
    if (holds (layer.bounds[grid], sample_at (first, i)))
      paste_sample (args.tiles.frame, grid, layer, sample_at (first, i));
}

template <bool FEW>
HF_INLINE void
paste (const HfPasteArgs &args)
{
  paste_layers<FEW, paste_samples> (args, block_grid (args.tiles));
}

HF_KERNEL (hf_paste_few, HfPasteArgs, HF_PASTE_THREADS, 8, paste<true>)
HF_KERNEL (hf_paste_many, HfPasteArgs, HF_PASTE_THREADS, 7, paste<false>)
