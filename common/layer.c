#include "common/layer.h"

#include "common/color.h"

#include <string.h>

HfPicture
hf_picture_from_image (const HfImage *image)
{
  HfSiting chroma = hf_format_siting (&image->format, hf_format_coarsest_plane (&image->format));
  HfPicture picture = {
    .n_planes = hf_format_n_planes (&image->format),
    .alpha = hf_format_alpha_channel (&image->format),
    .scale_x = 1.0f / (float) chroma.step_x,
    .scale_y = 1.0f / (float) chroma.step_y,
    .chroma_x = (float) (-chroma.offset_x / chroma.step_x),
    .chroma_y = (float) (-chroma.offset_y / chroma.step_y),
  };
  memcpy (picture.planes, image->planes, picture.n_planes * sizeof (HfPlane));
  return picture;
}

HfCanvas
hf_canvas_from_image (const HfImage *image)
{
  const HfFormat *format = &image->format;
  HfSiting chroma = hf_format_siting (format, hf_format_coarsest_plane (format));
  bool padded = format->n_components == 4 && !format->has_alpha;
  HfCanvas canvas = {
    .n_planes = hf_format_n_planes (format),
    .alpha = hf_format_alpha_channel (format),
    .padding = padded ? format->components[HF_ALPHA].offset : HF_NO_ALPHA,
    .step_x = chroma.step_x,
    .step_y = chroma.step_y,
    .chroma_x = (float) chroma.offset_x,
    .chroma_y = (float) chroma.offset_y,
  };
  memcpy (canvas.planes, image->planes, canvas.n_planes * sizeof (HfPlane));
  return canvas;
}

HfColorMap
hf_color_map_between (const HfFormat *picture, const HfFormat *canvas)
{
  HfColorTransform transform = hf_color_transform (picture, canvas);
  HfColorMap map;
  for (int o = 0; o < HF_MAX_CHANNELS; o++) {
    map.offset[o] = (float) transform.offset[o];
    for (int i = 0; i < HF_MAX_CHANNELS; i++)
      map.gain[o][i] = (float) transform.gain[o][i];
  }
  return map;
}
