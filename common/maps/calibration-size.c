/* The size of the pictures that a calibration was made on. */
#include "common/maps/calibration.h"

#define SIZE_NAMES HF_NAMES ("resolution", "image_size", "camera_resolution")

static gboolean
set_size (HfLens *lens, double width, double height, GError **error)
{
  if (MIN (width, height) < 1 || MAX (width, height) > HF_MAX_SIZE || width != floor (width) ||
      height != floor (height))
    return HF_REFUSE (error, "gives a picture size of %gx%g; each side must be whole, 1 to %d",
                      width, height, HF_MAX_SIZE);

  /* A plain width and height may be those of the chessboard. */
  HfPoint centre = { lens->camera.m[2], lens->camera.m[5] };
  if (centre.x > 2 * width && centre.y > 2 * height)
    return HF_REFUSE (error,
                      "gives a picture size of %gx%g, far too small for a camera centred on "
                      "(%g, %g); give the true one as image_width and image_height",
                      width, height, centre.x, centre.y);
  lens->width = (int) width;
  lens->height = (int) height;
  return TRUE;
}

static gboolean
read_sides (HfLens *lens, const HfNode *width, const HfNode *height, GError **error)
{
  if (!width || !height)
    return HF_REFUSE (error, "has %s but not the picture's %s", (width ? width : height)->key,
                      width ? "height" : "width");
  return hf_node_check_numbers (width, 1, error) && hf_node_check_numbers (height, 1, error) &&
         set_size (lens, hf_node_values (width)->numbers[0], hf_node_values (height)->numbers[0],
                   error);
}

/* Leaves the size at 0 where `parent` gives none. */
static gboolean
read_size (HfLens *lens, const HfNode *parent, GError **error)
{
  const HfNode *width = hf_node_find (parent, HF_NAMES ("image_width"));
  const HfNode *height = hf_node_find (parent, HF_NAMES ("image_height"));
  if (width || height)
    return read_sides (lens, width, height, error);

  const HfNode *pair = hf_node_find (parent, SIZE_NAMES);
  const HfNode *holder = pair ? pair : parent;
  width = hf_node_find (holder, HF_NAMES ("width"));
  height = hf_node_find (holder, HF_NAMES ("height"));
  if (width && height)
    return read_sides (lens, width, height, error);

  return !pair || (hf_node_check_numbers (pair, 2, error) &&
                   set_size (lens, hf_node_values (pair)->numbers[0],
                             hf_node_values (pair)->numbers[1], error));
}

gboolean
hf_calibration_read_size (HfLens *lens, const HfNode *camera, GError **error)
{
  for (const HfNode *node = camera; node && !lens->width; node = node->parent) {
    if (!read_size (lens, node, error))
      return FALSE;
  }
  return TRUE;
}
