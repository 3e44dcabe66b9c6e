/* Pasting and cutting in plain C. */
#include "common/cpu/routines.h"

void
hf_plain_paste (const HfCanvas *frame, int grid, const HfPasteLayer *layer, HfRows rows)
{
  HfRect bounds = layer->bounds[grid];
  int channels = hf_canvas_channels (frame, grid);

  for (int y = rows.top; y < rows.bottom; y++) {
    for (int x = bounds.x; x < bounds.x + bounds.width; x++) {
      float pixel[HF_MAX_CHANNELS] = { 0 };
      for (int c = 0; c < channels; c++)
        pixel[c] = *hf_canvas_at (frame, grid, x, y, c);
      if (hf_paste_pixel (frame, grid, layer, x, y, pixel))
        for (int c = 0; c < channels; c++)
          *hf_canvas_at (frame, grid, x, y, c) = (uint8_t) pixel[c];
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
