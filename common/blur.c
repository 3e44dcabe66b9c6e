#include "common/blur.h"

#include "common/blur-outside.h"
#include "common/blur-picture.h"
#include "common/converter.h"

struct HfBlur {
  HfBlurParams params;
  HfFormat unpacked;
  HfConverter unpacker, packer;
  int n_pictures;
  HfFieldRows rows[2];
  HfBlurPicture *pictures[2];
  HfBlurOutside *outsides[2]; /* made on first use */
  GArray *bounds, *pieces;    /* HfRect */
};

HfBlur *
hf_blur_new (const HfBlurParams *params, const HfFormat *format)
{
  HfBlur *self = g_new0 (HfBlur, 1);
  self->params = *params;
  self->bounds = g_array_new (FALSE, FALSE, sizeof (HfRect));
  self->pieces = g_array_new (FALSE, FALSE, sizeof (HfRect));
  self->unpacked = hf_format_unpacked (format);
  self->n_pictures = params->by_fields ? 2 : 1;
  for (int i = 0; i < self->n_pictures; i++) {
    self->rows[i] = !params->by_fields ? HF_FIELD_BOTH : i == 0 ? HF_FIELD_TOP : HF_FIELD_BOTTOM;
    HfFormat part = hf_format_field (&self->unpacked, self->rows[i]);
    self->pictures[i] = hf_blur_picture_new (params, &part);
  }
  return self;
}

void
hf_blur_free (HfBlur *self)
{
  for (int i = 0; i < self->n_pictures; i++) {
    hf_blur_picture_free (self->pictures[i]);
    g_clear_pointer (&self->outsides[i], hf_blur_outside_free);
  }
  g_array_unref (self->bounds);
  g_array_unref (self->pieces);
  hf_converter_clear (&self->unpacker);
  hf_converter_clear (&self->packer);
  g_free (self);
}

bool
hf_blur_is_identity (const HfBlur *self)
{
  return hf_blur_picture_is_identity (self->pictures[0]);
}

/* Sets `bounds`, and returns whether they are all that there is to the shapes. */
static bool
list_bounds (HfBlur *self, const HfShape *shapes, int n_shapes)
{
  bool are_plain = true;

  g_array_set_size (self->bounds, n_shapes);
  for (int i = 0; i < n_shapes; i++) {
    g_array_index (self->bounds, HfRect, i) = hf_shape_get_bounds (&shapes[i]);
    are_plain &= hf_shape_is_plain (&shapes[i]);
  }
  return are_plain;
}

/* Sets `pieces`: rectangles that hold all the bounds, and share no sample of either field. */
static void
list_pieces (HfBlur *self)
{
  HfRect frame = { 0, 0, self->unpacked.width, self->unpacked.height };

  g_array_set_size (self->pieces, 0);
  for (guint i = 0; i < self->bounds->len; i++) {
    HfRect rect = hf_rect_intersect (g_array_index (self->bounds, HfRect, i), frame);
    if (hf_rect_is_empty (rect))
      continue;
    /* Four rows hold a chroma row of each field. A frame's last two may lack the second. */
    rect = hf_rect_union (
        (HfRect) { rect.x & ~1, MAX (MIN (rect.y, frame.height - 3), 0) & ~3, 1, 1 },
        (HfRect) { (rect.x + rect.width - 1) | 1, (rect.y + rect.height - 1) | 3, 1, 1 });
    for (guint j = self->pieces->len; j-- > 0;) {
      if (!hf_rect_is_empty (hf_rect_intersect (rect, g_array_index (self->pieces, HfRect, j)))) {
        rect = hf_rect_union (rect, g_array_index (self->pieces, HfRect, j));
        j = g_array_remove_index_fast (self->pieces, j)->len;
      }
    }
    rect = hf_rect_intersect (rect, frame);
    g_array_append_val (self->pieces, rect);
  }
}

/* `dst` holds what is blurred, and `sharp` what is not. */
static void
add_blends (HfBlur *self, HfPasses *passes, const HfImage *coverage, HfRect piece,
            bool blurs_inside, const HfImage *sharp, const HfImage *dst)
{
  for (int i = 0; i < self->n_pictures; i++) {
    HfImage whole[] = { hf_image_field (coverage, self->rows[i]),
                        hf_image_field (sharp, self->rows[i]),
                        hf_image_field (dst, self->rows[i]) };
    HfRect area = hf_blur_area_samples (&whole[0].format, 0, piece);
    hf_coverage_add_blend (passes, &whole[0], area, &whole[blurs_inside ? 1 : 2],
                           &whole[blurs_inside ? 2 : 1], &whole[2]);
  }
}

static void
add_outside (HfBlur *self, HfPasses *passes, const HfImage *in, const HfImage *out,
             const HfShape *kept, int n_kept)
{
  HfImage coverage = hf_coverage_add_temporary (passes, &in->format);
  HfRect frame = { 0, 0, in->format.width, in->format.height };

  hf_coverage_add_passes (passes, &coverage, frame, kept, n_kept);
  for (int i = 0; i < self->n_pictures; i++) {
    HfImage from = hf_image_field (in, self->rows[i]), to = hf_image_field (out, self->rows[i]),
            part = hf_image_field (&coverage, self->rows[i]);
    if (self->params.style == HF_BLUR_FILL) {
      hf_blur_picture_add_passes (self->pictures[i], passes, &from, &to, NULL, 0);
      continue;
    }
    if (!self->outsides[i])
      self->outsides[i] = hf_blur_outside_new (&self->params, &from.format);
    hf_blur_outside_add_passes (self->outsides[i], passes, &from, &part, &to);
  }
  add_blends (self, passes, &coverage, frame, false, in, out);
}

void
hf_blur_add_passes (HfBlur *self, HfPasses *passes, const HfImage *src, const HfImage *dst,
                    const HfShape *kept, int n_kept)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfImage in = hf_converter_read (&self->unpacker, passes, src, &self->unpacked);
  HfImage out = hf_converter_stand_in (passes, dst, &self->unpacked);

  if (list_bounds (self, kept, n_kept) || hf_blur_is_identity (self)) {
    for (int i = 0; i < self->n_pictures; i++) {
      HfImage from = hf_image_field (&in, self->rows[i]), to = hf_image_field (&out, self->rows[i]);
      hf_blur_picture_add_passes (self->pictures[i], passes, &from, &to,
                                  (const HfRect *) self->bounds->data, n_kept);
    }
  } else {
    add_outside (self, passes, &in, &out, kept, n_kept);
  }
  hf_converter_write (&self->packer, passes, &out, dst);
  hf_passes_release_temporaries (passes, first_temporary);
}

static void
add_inside_bounds (HfBlur *self, HfPasses *passes, const HfImage *frame)
{
  for (int i = 0; i < self->n_pictures; i++) {
    HfImage part = hf_image_field (frame, self->rows[i]);
    hf_blur_picture_add_passes_inside (self->pictures[i], passes, &part,
                                       (const HfRect *) self->bounds->data,
                                       (int) self->bounds->len);
  }
}

/* The shapes' bounds are blurred, and then what lies outside the shapes is put back. */
static void
add_inside_shapes (HfBlur *self, HfPasses *passes, const HfImage *frame, const HfShape *shapes,
                   int n_shapes)
{
  HfImage coverage = hf_coverage_add_temporary (passes, &frame->format),
          sharp = hf_passes_add_temporary_image (passes, &frame->format);

  list_pieces (self);
  const HfRect *pieces = (const HfRect *) self->pieces->data;
  for (guint i = 0; i < self->pieces->len; i++) {
    HfImage from = hf_image_crop (frame, pieces[i]), to = hf_image_crop (&sharp, pieces[i]);
    hf_passes_add_copy (passes, &from, &to);
  }
  add_inside_bounds (self, passes, frame);
  for (guint i = 0; i < self->pieces->len; i++) {
    hf_coverage_add_passes (passes, &coverage, pieces[i], shapes, n_shapes);
    add_blends (self, passes, &coverage, pieces[i], true, &sharp, frame);
  }
}

void
hf_blur_add_passes_inside (HfBlur *self, HfPasses *passes, const HfImage *frame,
                           const HfShape *shapes, int n_shapes)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfImage unpacked = hf_converter_read (&self->unpacker, passes, frame, &self->unpacked);

  if (list_bounds (self, shapes, n_shapes))
    add_inside_bounds (self, passes, &unpacked);
  else
    add_inside_shapes (self, passes, &unpacked, shapes, n_shapes);
  hf_converter_write (&self->packer, passes, &unpacked, frame);
  hf_passes_release_temporaries (passes, first_temporary);
}
