#include "common/blur.h"

#include "common/blur-picture.h"
#include "common/converter.h"

struct HfBlur {
  HfFormat unpacked;
  HfConverter unpacker, packer;
  int n_pictures;
  HfFieldRows rows[2];
  HfBlurPicture *pictures[2];
};

HfBlur *
hf_blur_new (const HfBlurParams *params, const HfFormat *format)
{
  HfBlur *self = g_new0 (HfBlur, 1);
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
  for (int i = 0; i < self->n_pictures; i++)
    hf_blur_picture_free (self->pictures[i]);
  hf_converter_clear (&self->unpacker);
  hf_converter_clear (&self->packer);
  g_free (self);
}

bool
hf_blur_is_identity (const HfBlur *self)
{
  return hf_blur_picture_is_identity (self->pictures[0]);
}

void
hf_blur_add_passes (HfBlur *self, HfPasses *passes, const HfImage *src, const HfImage *dst,
                    const HfRect *kept, int n_kept)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfImage in = hf_converter_read (&self->unpacker, passes, src, &self->unpacked);
  HfImage out = hf_converter_stand_in (passes, dst, &self->unpacked);

  for (int i = 0; i < self->n_pictures; i++) {
    HfImage from = hf_image_field (&in, self->rows[i]), to = hf_image_field (&out, self->rows[i]);
    hf_blur_picture_add_passes (self->pictures[i], passes, &from, &to, kept, n_kept);
  }
  hf_converter_write (&self->packer, passes, &out, dst);
  hf_passes_release_temporaries (passes, first_temporary);
}

void
hf_blur_add_passes_inside (HfBlur *self, HfPasses *passes, const HfImage *frame,
                           const HfRect *regions, int n_regions)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfImage unpacked = hf_converter_read (&self->unpacker, passes, frame, &self->unpacked);

  for (int i = 0; i < self->n_pictures; i++) {
    HfImage part = hf_image_field (&unpacked, self->rows[i]);
    hf_blur_picture_add_passes_inside (self->pictures[i], passes, &part, regions, n_regions);
  }
  hf_converter_write (&self->packer, passes, &unpacked, frame);
  hf_passes_release_temporaries (passes, first_temporary);
}
