/* The size of the pictures that a calibration was made on. */
#include "common/maps/calibration.h"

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

  const HfNode *pair = hf_node_find (parent, HF_SIZE_NAMES);
  const HfNode *holder = pair ? pair : parent;
  width = hf_node_find (holder, HF_NAMES ("width", pair ? "w" : NULL));
  height = hf_node_find (holder, HF_NAMES ("height", pair ? "h" : NULL));
  if (width && height)
    return read_sides (lens, width, height, error);

  return !pair || (hf_node_check_numbers (pair, 2, error) &&
                   set_size (lens, hf_node_values (pair)->numbers[0],
                             hf_node_values (pair)->numbers[1], error));
}

/* Takes a size that has the camera's centre near its middle, unless an earlier one has it nearer.
 */
static void
consider_size (HfLens *lens, double width, double height)
{
  double offset = hf_lens_centre_offset (lens, width, height);
  if (offset <= HF_LENS_MAX_CENTRE_OFFSET &&
      (!lens->width || offset < hf_lens_centre_offset (lens, lens->width, lens->height)))
    set_size (lens, width, height, NULL);
}

static void
consider_sides (HfLens *lens, const HfNode *parent)
{
  for (int i = 0; HF_LOOSE_WIDTH_NAMES[i]; i++) {
    const HfNode *width = hf_node_find (parent, HF_NAMES (HF_LOOSE_WIDTH_NAMES[i]));
    const HfNode *height = hf_node_find (parent, HF_NAMES (HF_LOOSE_HEIGHT_NAMES[i]));
    if (width && height)
      consider_size (lens, width->numbers[0], height->numbers[0]);
  }
}

static void
read_loose_size (HfLens *lens, const HfNode *parent)
{
  consider_sides (lens, parent);
  for (const char *const *name = HF_LOOSE_SIZE_NAMES; *name; name++) {
    const HfNode *pair = hf_node_find (parent, HF_NAMES (*name));
    if (!pair)
      continue;
    const double *sides = hf_node_values (pair)->numbers;
    consider_size (lens, sides[0], sides[1]);
    consider_size (lens, sides[1], sides[0]);
    consider_sides (lens, pair);
  }
}

gboolean
hf_calibration_read_size (HfLens *lens, const HfNode *camera, const GArray *typed, GError **error)
{
  if (typed && typed->len == 2)
    return set_size (lens, g_array_index (typed, double, 0), g_array_index (typed, double, 1),
                     error);
  if (typed && typed->len > 0)
    return HF_REFUSE (error, "needs two numbers as its calibration-size: <width,height>");

  for (const HfNode *node = camera; node && !lens->width; node = node->parent) {
    if (!read_size (lens, node, error))
      return FALSE;
  }
  for (const HfNode *node = camera; node && !lens->width; node = node->parent)
    read_loose_size (lens, node);
  return TRUE;
}
