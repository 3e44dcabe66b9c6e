/* Pasting and cutting in plain C. */
#include "common/cpu/routines.h"
#include "common/pixel/paste.h"

void
hf_plain_paste (const HfCanvas *frame, int grid, const HfPasteLayer *layer, HfRows rows)
{
  HfRect bounds = layer->bounds[grid];
  int channels = hf_canvas_channels (frame, grid);

  for (int y = rows.top; y < rows.bottom; y++) {
    for (int x = bounds.x; x < bounds.x + bounds.width; x++) {
      HfLayerSample sample;
      HfValues pixel = { 0 };
      if (!hf_layer_read (frame, grid, layer, x, y, &sample))
        continue;
      for (int c = 0; c < channels; c++)
        pixel.channel[c] = hf_canvas_load (frame, grid, x, y, c);
      hf_layer_paste (frame, grid, channels, layer, &sample, x, y, &pixel);
      hf_canvas_store (frame, grid, x, y, &pixel);
    }
  }
}

void
hf_plain_cut (const HfCutJob *job, const HfCutCrop *crop, int grid, HfRows rows)
{
  for (int y = rows.top; y < rows.bottom; y++)
    for (int x = 0; x < crop->canvas.planes[grid].width; x++)
      hf_cut_pixel (&job->frame, &job->color, crop, grid, x, y);
}
