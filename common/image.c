#include "common/image.h"

#include <string.h>

bool
hf_lighting_differs (const HfLighting *a, const HfLighting *b)
{
  return a->transfer != b->transfer || a->is_wide != b->is_wide;
}

bool
hf_format_equal (const HfFormat *a, const HfFormat *b)
{
  return a->width == b->width && a->height == b->height && a->model == b->model &&
         a->type == b->type && memcmp (a->components, b->components, sizeof a->components) == 0 &&
         a->has_alpha == b->has_alpha && a->kr == b->kr && a->kb == b->kb &&
         a->limited_range == b->limited_range && a->cosited_x == b->cosited_x &&
         a->cosited_y == b->cosited_y && a->packing == b->packing &&
         a->is_premultiplied == b->is_premultiplied && a->is_shifted == b->is_shifted &&
         a->field == b->field && a->lacks_chroma_row == b->lacks_chroma_row &&
         !hf_lighting_differs (&a->lighting, &b->lighting);
}

bool
hf_lighting_has_primaries_of (const HfLighting *a, const HfLighting *b)
{
  bool equal = true;
  for (int i = 0; i < 6; i++)
    equal &= a->primaries[i / 2][i % 2] == b->primaries[i / 2][i % 2];
  return equal;
}

bool
hf_format_equal_in_light (const HfFormat *a, const HfFormat *b)
{
  return hf_format_equal (a, b) && a->lighting.peak == b->lighting.peak &&
         hf_lighting_has_primaries_of (&a->lighting, &b->lighting);
}

HfFormat
hf_format_grey (int width, int height)
{
  return (HfFormat) { width,
                      height,
                      HF_MODEL_GRAY,
                      HF_SAMPLE_UINT8,
                      1,
                      1,
                      { { .depth = 8, .step_x = 1, .step_y = 1 } },
                      .lighting = HF_LIGHTING_SRGB };
}

HfFormat
hf_format_unpacked (const HfFormat *format)
{
  HfFormat unpacked = *format;
  unpacked.packing = HF_PACKING_NONE;
  for (int c = 0; c < format->n_components; c++)
    unpacked.n_planes = MAX (unpacked.n_planes, format->components[c].plane + 1);
  return unpacked;
}

HfFormat
hf_format_interleaved (const HfFormat *format, int depth)
{
  HfFormat wanted = hf_format_unpacked (format);
  wanted.type = depth > 8 ? HF_SAMPLE_UINT16 : HF_SAMPLE_UINT8;
  wanted.n_planes = 1;
  wanted.n_components = HF_MAX_CHANNELS;
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    wanted.components[c] = (HfComponent) { .offset = c, .depth = depth, .step_x = 1, .step_y = 1 };
  return wanted;
}

HfFormat
hf_format_premultiplied (const HfFormat *format)
{
  HfFormat wanted = hf_format_interleaved (format, 16);
  wanted.is_premultiplied = true;
  wanted.is_shifted = false;
  return wanted;
}

HfFormat
hf_format_for_filters (const HfFormat *format, bool weight_by_alpha)
{
  HfFormat plain = hf_format_unpacked (format);
  bool weighs_itself = plain.n_planes == 1 && plain.type == HF_SAMPLE_UINT8;
  return weight_by_alpha && plain.has_alpha && !weighs_itself ? hf_format_premultiplied (format)
                                                              : plain;
}

HfFormat
hf_format_field (const HfFormat *format, HfFieldRows field)
{
  HfFormat half = *format;
  if (field == HF_FIELD_BOTH)
    return half;
  half.field = field;
  half.height = (format->height + (field == HF_FIELD_TOP)) / 2;
  half.lacks_chroma_row =
      field == HF_FIELD_BOTTOM && format->components[HF_CB].step_y == 2 && format->height % 4 == 2;
  return half;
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

  int step_y = component->step_y, parity = format->field == HF_FIELD_BOTTOM;
  double offset_y = format->cosited_y ? 0 : (step_y - 1) / 2.0;
  /* The rows of every plane take turns between the fields. */
  if (format->field != HF_FIELD_BOTH)
    offset_y = (offset_y + (step_y - 1) * parity) / 2;
  return (HfSiting) { component->step_x, step_y,
                      format->cosited_x ? 0 : (component->step_x - 1) / 2.0, offset_y };
}

HfPlane
hf_format_plane (const HfFormat *format, int plane)
{
  if (format->packing != HF_PACKING_NONE) {
    int groups = hf_ceil_div (format->width, hf_group_pixels (format->packing));
    return hf_plane_resize ((HfPlane) { .channels = 4, .depth = 8 },
                            groups * hf_group_words (format->packing), format->height);
  }

  HfRect all =
      hf_format_plane_rect (format, plane, (HfRect) { 0, 0, format->width, format->height });
  HfPlane shape = {
    .channels = hf_format_first_value (format, plane + 1) - hf_format_first_value (format, plane),
    .type = format->type,
    .depth = hf_format_depth (format),
    .shift = format->components[0].shift,
  };
  return hf_plane_resize (shape, all.width, all.height);
}

HfRect
hf_format_plane_rect (const HfFormat *format, int plane, HfRect rect)
{
  rect = hf_rect_intersect (rect, (HfRect) { 0, 0, format->width, format->height });
  HfSiting siting = hf_format_siting (format, plane);
  int x = rect.x / siting.step_x, y = rect.y / siting.step_y;
  int bottom = hf_ceil_div (rect.y + rect.height, siting.step_y);
  if (format->lacks_chroma_row && siting.step_y > 1 && rect.height > 0) {
    bottom = MIN (bottom, format->height / 2);
    y = MIN (y, bottom - 1);
  }
  return (HfRect) { x, y, hf_ceil_div (rect.x + rect.width, siting.step_x) - x, bottom - y };
}

HfRect
hf_format_inner_rect (const HfFormat *format, HfRect rect)
{
  HfSiting siting = hf_format_siting (format, hf_format_coarsest_plane (format));
  int x = rect.x + rect.x % siting.step_x, right = rect.x + rect.width;
  int y = rect.y + rect.y % siting.step_y, bottom = rect.y + rect.height;
  right -= right == format->width ? 0 : right % siting.step_x;
  bottom -= bottom == format->height ? 0 : bottom % siting.step_y;
  return right > x && bottom > y ? (HfRect) { x, y, right - x, bottom - y } : (HfRect) { 0 };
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

HfImage
hf_image_crop (const HfImage *image, HfRect rect)
{
  HfImage part = *image;
  part.format.width = rect.width;
  part.format.height = rect.height;
  for (int i = 0; i < image->format.n_planes; i++)
    part.planes[i] =
        hf_plane_crop (&image->planes[i], hf_format_plane_rect (&image->format, i, rect));
  return part;
}

HfImage
hf_image_field (const HfImage *image, HfFieldRows field)
{
  HfImage half = *image;
  half.format = hf_format_field (&image->format, field);
  for (int i = 0; field != HF_FIELD_BOTH && i < half.format.n_planes; i++) {
    HfPlane *plane = &half.planes[i];
    plane->data = hf_plane_at (plane, 0, field == HF_FIELD_BOTTOM);
    plane->height = (plane->height + (field == HF_FIELD_TOP)) / 2;
    plane->stride *= 2;
  }
  return half;
}

HfPlane
hf_plane_resize (HfPlane plane, int width, int height)
{
  plane.data = NULL;
  plane.stride = width * hf_plane_pixel_size (&plane);
  plane.width = width;
  plane.height = height;
  return plane;
}

HfPlane
hf_plane_crop (const HfPlane *plane, HfRect rect)
{
  HfPlane part = *plane;
  part.data = hf_plane_at (plane, rect.x, rect.y);
  part.width = rect.width;
  part.height = rect.height;
  return part;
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

HfRect
hf_rect_union (HfRect a, HfRect b)
{
  if (hf_rect_is_empty (a) || hf_rect_is_empty (b))
    return hf_rect_is_empty (a) ? b : a;
  int x = MIN (a.x, b.x), y = MIN (a.y, b.y);
  return (HfRect) { x, y, MAX (a.x + a.width, b.x + b.width) - x,
                    MAX (a.y + a.height, b.y + b.height) - y };
}

void
hf_rect_cut_hole (HfRect rect, HfRect hole, HfRect rest[4])
{
  int right = hole.x + hole.width, bottom = hole.y + hole.height;
  rest[0] = (HfRect) { rect.x, rect.y, rect.width, hole.y - rect.y };
  rest[1] = (HfRect) { rect.x, bottom, rect.width, rect.y + rect.height - bottom };
  rest[2] = (HfRect) { rect.x, hole.y, hole.x - rect.x, hole.height };
  rest[3] = (HfRect) { right, hole.y, rect.x + rect.width - right, hole.height };
}
