#include "common/converter.h"

void
hf_converter_clear (HfConverter *self)
{
  g_clear_pointer (&self->plan, hf_scale_free);
}

HfImage
hf_converter_stand_in (HfPasses *passes, const HfImage *image, const HfFormat *format)
{
  return hf_format_equal (&image->format, format) ? *image
                                                  : hf_passes_add_temporary_image (passes, format);
}

HfImage
hf_converter_read (HfConverter *self, HfPasses *passes, const HfImage *image,
                   const HfFormat *format)
{
  HfImage converted = hf_converter_stand_in (passes, image, format);
  hf_converter_write (self, passes, image, &converted);
  return converted;
}

void
hf_converter_write (HfConverter *self, HfPasses *passes, const HfImage *stand_in,
                    const HfImage *image)
{
  const HfFormat *in = &stand_in->format, *out = &image->format;
  if (hf_format_equal (in, out))
    return;

  if (!self->plan || !hf_format_equal (&self->in, in) || !hf_format_equal (&self->out, out) ||
      !hf_lighting_equal (&self->in.lighting, &in->lighting) ||
      !hf_lighting_equal (&self->out.lighting, &out->lighting)) {
    hf_converter_clear (self);
    *self =
        (HfConverter) { hf_scale_new (&(HfScaleParams) { .antialias = true }, in, out), *in, *out };
  }
  hf_scale_add_passes (self->plan, passes, stand_in, image);
}
