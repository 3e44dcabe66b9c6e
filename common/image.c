#include "common/image.h"

#include <string.h>

bool
hf_format_equal (const HfFormat *a, const HfFormat *b)
{
  return a->width == b->width && a->height == b->height && a->model == b->model &&
         a->type == b->type && memcmp (a->components, b->components, sizeof a->components) == 0 &&
         a->has_alpha == b->has_alpha && a->kr == b->kr && a->kb == b->kb &&
         a->limited_range == b->limited_range && a->cosited_x == b->cosited_x &&
         a->cosited_y == b->cosited_y;
}

int
hf_format_coarsest_plane (const HfFormat *format)
{
  return format->components[HF_CB].plane;
}

HfSiting
hf_format_siting (const HfFormat *format, int plane)
{
  const HfComponent *component = format->components;
  while (component->plane != plane)
    component++;
  return (HfSiting) { component->step_x, component->step_y,
                      format->cosited_x ? 0 : (component->step_x - 1) / 2.0,
                      format->cosited_y ? 0 : (component->step_y - 1) / 2.0 };
}

HfPlane
hf_format_plane (const HfFormat *format, int plane)
{
  HfRect all =
      hf_format_plane_rect (format, plane, (HfRect) { 0, 0, format->width, format->height });
  int channels = hf_format_first_value (format, plane + 1) - hf_format_first_value (format, plane);
  int sample_size = format->type == HF_SAMPLE_FLOAT32 ? sizeof (float) : 1;
  return (HfPlane) { NULL,      all.width * channels * sample_size,
                     all.width, all.height,
                     channels,  format->type };
}

HfRect
hf_format_plane_rect (const HfFormat *format, int plane, HfRect rect)
{
  rect = hf_rect_intersect (rect, (HfRect) { 0, 0, format->width, format->height });
  HfSiting siting = hf_format_siting (format, plane);
  int x = rect.x / siting.step_x, y = rect.y / siting.step_y;
  return (HfRect) { x, y, hf_ceil_div (rect.x + rect.width, siting.step_x) - x,
                    hf_ceil_div (rect.y + rect.height, siting.step_y) - y };
}

int
hf_format_alpha_channel (const HfFormat *format)
{
  return format->has_alpha && format->n_planes == 1 ? format->components[HF_ALPHA].offset
                                                    : HF_NO_ALPHA;
}

gsize
hf_plane_lay_out (HfPlane *plane, int alignment, uint8_t *data, gsize offset)
{
  plane->stride = hf_ceil_div (plane->stride, alignment) * alignment;
  plane->data = data ? data + offset : NULL;
  return offset + (gsize) plane->stride * plane->height;
}

HfImage
hf_image_lay_out (const HfFormat *format, int alignment, uint8_t *data)
{
  HfImage image = { .format = *format };
  gsize offset = 0;
  for (int i = 0; i < format->n_planes; i++) {
    image.planes[i] = hf_format_plane (format, i);
    offset = hf_plane_lay_out (&image.planes[i], alignment, data, offset);
  }
  return image;
}

gsize
hf_image_size (const HfFormat *format, int alignment)
{
  gsize size = 0;
  for (int i = 0; i < format->n_planes; i++) {
    HfPlane plane = hf_format_plane (format, i);
    size = hf_plane_lay_out (&plane, alignment, NULL, size);
  }
  return size;
}

HfPlane
hf_plane_crop (const HfPlane *plane, HfRect rect)
{
  return (HfPlane) { hf_plane_at (plane, rect.x, rect.y),
                     plane->stride,
                     rect.width,
                     rect.height,
                     plane->channels,
                     plane->type };
}

HfRect
hf_rect_intersect (HfRect a, HfRect b)
{
  gint64 left = MAX (a.x, b.x), right = MIN ((gint64) a.x + a.width, (gint64) b.x + b.width);
  gint64 top = MAX (a.y, b.y), bottom = MIN ((gint64) a.y + a.height, (gint64) b.y + b.height);
  if (right <= left || bottom <= top)
    return (HfRect) { 0 };
  return (HfRect) { left, top, right - left, bottom - top };
}
