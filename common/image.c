#include "common/image.h"

#include <string.h>

static void
set_byte_order (HfFormat *format, const char *name)
{
  format->channels = (int) strlen (name);
  format->order[3] = 3;
  for (int i = 0; i < format->channels; i++)
    format->order[strcspn ("RGB", (char[]) { name[i], '\0' })] = i;
  format->has_alpha = strchr (name, 'A') != NULL;
}

HfFormat
hf_format_make (const char *name, int width, int height)
{
  HfFormat format = { .width = width, .height = height };

  if (g_str_equal (name, "GRAY8")) {
    format.layout = HF_LAYOUT_GRAY;
    format.kr = 0.299;
    format.kb = 0.114;
  } else if (g_str_equal (name, "NV12") || g_str_equal (name, "I420")) {
    format.layout = name[0] == 'N' ? HF_LAYOUT_NV12 : HF_LAYOUT_I420;
    format.kr = 0.2126;
    format.kb = 0.0722;
    format.limited_range = true;
    format.cosited_x = true;
  } else {
    format.layout = HF_LAYOUT_RGB;
    set_byte_order (&format, name);
  }
  return format;
}

bool
hf_format_equal (const HfFormat *a, const HfFormat *b)
{
  if (a->layout != b->layout || a->width != b->width || a->height != b->height ||
      a->is_float != b->is_float)
    return false;
  if (a->layout == HF_LAYOUT_RGB)
    return a->channels == b->channels && a->has_alpha == b->has_alpha &&
           memcmp (a->order, b->order, a->channels * sizeof (int)) == 0;
  if (a->kr != b->kr || a->kb != b->kb || a->limited_range != b->limited_range)
    return false;
  return a->layout == HF_LAYOUT_GRAY ||
         (a->cosited_x == b->cosited_x && a->cosited_y == b->cosited_y);
}

int
hf_format_n_planes (const HfFormat *format)
{
  return format->layout == HF_LAYOUT_I420 ? 3 : format->layout == HF_LAYOUT_NV12 ? 2 : 1;
}

HfSiting
hf_format_siting (const HfFormat *format, int plane)
{
  if (plane == 0)
    return (HfSiting) { .step = 1 };
  return (HfSiting) { 2, format->cosited_x ? 0.0 : 0.5, format->cosited_y ? 0.0 : 0.5 };
}

HfPlane
hf_format_plane (const HfFormat *format, int plane)
{
  int step = hf_format_siting (format, plane).step;
  HfPlane shape = {
    .width = hf_ceil_div (format->width, step),
    .height = hf_ceil_div (format->height, step),
    .channels = 1,
  };
  if (format->layout == HF_LAYOUT_RGB)
    shape.channels = format->channels;
  else if (format->layout == HF_LAYOUT_NV12 && plane == 1)
    shape.channels = 2;
  shape.stride = shape.width * shape.channels * (format->is_float ? (int) sizeof (float) : 1);
  return shape;
}

HfRect
hf_format_plane_rect (const HfFormat *format, int plane, HfRect rect)
{
  rect = hf_rect_intersect (rect, (HfRect) { 0, 0, format->width, format->height });
  int step = hf_format_siting (format, plane).step;
  int x = rect.x / step, y = rect.y / step;
  return (HfRect) { x, y, hf_ceil_div (rect.x + rect.width, step) - x,
                    hf_ceil_div (rect.y + rect.height, step) - y };
}

int
hf_format_alpha_channel (const HfFormat *format)
{
  return format->layout == HF_LAYOUT_RGB && format->has_alpha ? format->order[3] : HF_NO_ALPHA;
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
  for (int i = 0; i < hf_format_n_planes (format); i++) {
    image.planes[i] = hf_format_plane (format, i);
    offset = hf_plane_lay_out (&image.planes[i], alignment, data, offset);
  }
  return image;
}

gsize
hf_image_size (const HfFormat *format, int alignment)
{
  gsize size = 0;
  for (int i = 0; i < hf_format_n_planes (format); i++) {
    HfPlane plane = hf_format_plane (format, i);
    size = hf_plane_lay_out (&plane, alignment, NULL, size);
  }
  return size;
}

HfPlane
hf_plane_crop (const HfPlane *plane, HfRect rect)
{
  return (HfPlane) { hf_plane_at (plane, rect.x, rect.y), plane->stride, rect.width, rect.height,
                     plane->channels };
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
