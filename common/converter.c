#include "common/converter.h"

#include <string.h>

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

static void
add_passes (HfConverter *self, HfPasses *passes, const HfScaleParams *params, const HfImage *src,
            const HfImage *dst)
{
  HfWindow a = self->window, b = params->window;

  if (!self->plan || !hf_format_equal_in_light (&self->in, &src->format) ||
      !hf_format_equal_in_light (&self->out, &dst->format)) {
    hf_converter_clear (self);
    self->plan = hf_scale_new (params, &src->format, &dst->format);
  } else if (a.x != b.x || a.y != b.y || a.width != b.width || a.height != b.height ||
             memcmp (&self->source, &params->source, sizeof (HfRect)) != 0) {
    hf_scale_set_params (self->plan, params);
  }
  *self = (HfConverter) { self->plan, src->format, dst->format, params->window, params->source };
  hf_scale_add_passes (self->plan, passes, src, dst);
}

void
hf_converter_write (HfConverter *self, HfPasses *passes, const HfImage *stand_in,
                    const HfImage *image)
{
  if (!hf_format_equal (&stand_in->format, &image->format))
    add_passes (self, passes, &(HfScaleParams) { .antialias = true }, stand_in, image);
}

void
hf_converter_scale (HfConverter *self, HfPasses *passes, const HfImage *src, HfWindow window,
                    HfRect source, const HfImage *dst)
{
  HfScaleParams params = { HF_SCALE_BILINEAR, .antialias = true, .weight_by_alpha = true,
                           .window = window, .source = source };
  add_passes (self, passes, &params, src, dst);
}
