#include "common/maps/lens.h"

#include "common/maps/reader.h"

#include <stdlib.h>

static HfPoint
centre_offsets (const HfLens *self, double width, double height)
{
  return (HfPoint) { fabs ((self->camera.m[2] + 0.5) / MAX (width, 1) - 0.5),
                     fabs ((self->camera.m[5] + 0.5) / MAX (height, 1) - 0.5) };
}

double
hf_lens_centre_offset (const HfLens *self, double width, double height)
{
  HfPoint offsets = centre_offsets (self, width, height);
  return MAX (offsets.x, offsets.y);
}

/* A wrong size moves the centre along both axes. A shifted lens or a cropped sensor may move it far
 * along one. */
static gboolean
check_centre (const HfLens *self, int width, int height, GError **error)
{
  HfPoint offsets = centre_offsets (self, width, height);
  if (MIN (offsets.x, offsets.y) <= HF_LENS_MAX_CENTRE_OFFSET && MAX (offsets.x, offsets.y) < 0.5)
    return TRUE;
  return HF_REFUSE (
      error,
      "gives no picture size, and its centre (%g, %g) is far from the middle of frames of %dx%d; "
      "add the size that it was made at as image_width and image_height",
      self->camera.m[2], self->camera.m[5], width, height);
}

gboolean
hf_lens_check_size (const HfLens *self, int width, int height, GError **error)
{
  if (hf_lens_is_ideal (self))
    return TRUE;
  if (self->width == 0)
    return check_centre (self, width, height, error);

  /* Less than a pixel off is rounding, as from 1920x1080 to 854x480. */
  int skew = abs (width * self->height - height * self->width);
  if (skew >= MAX (self->width, self->height))
    return HF_REFUSE (error,
                      "was calibrated at %dx%d, and the frames are %dx%d, which is another "
                      "aspect; calibrate the camera in the mode that it is used in",
                      self->width, self->height, width, height);
  return TRUE;
}
