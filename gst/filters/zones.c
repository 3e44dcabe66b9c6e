#include "gst/filters/zones.h"

#include "common/geometry.h"
#include "common/layer.h"
#include "gst/composite/still.h"

#include <math.h>

enum {
  PROP_ZONES = 1,
  PROP_MASK_LOCATION,
};

enum {
  MAX_ZONES = 256,
  MAX_COORDINATE = 100000, /* so that float32 keeps a polygon's edges */
};

#define FORM "as in <<x,y,w,h>,<x1,y1,x2,y2,x3,y3>>"

static void
zones_free (gpointer data)
{
  HfZones *self = data;

  hf_derived_clear (&self->shared_mask);
  g_array_unref (self->shapes);
  g_array_unref (self->points);
  g_free (self->mask.data);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfZones, zones_free)

/* What is wrong with a zone, or NULL. */
static const char *
find_fault (const double *values, guint count)
{
  if (count < 4 || count % 2 != 0)
    return "must be a list of 4 numbers, or of x and y of three points or more";
  if (count > 2 * HF_MAX_POLYGON_POINTS)
    return "has more than 128 points";
  for (guint i = 0; i < count; i++)
    if (!(fabs (values[i]) <= MAX_COORDINATE))
      return "holds something other than a number from -100000 to 100000";
  return count == 4 && (values[2] < 1 || values[3] < 1)
             ? "needs a width and a height of at least one pixel"
             : NULL;
}

/* A polygon's `points` are set once all are known. */
static gboolean
add_zone (HfZones *self, const GValue *zone, GError **error)
{
  g_autoptr (GArray) doubles = hf_doubles_from_value (zone);
  const double *values = (const double *) doubles->data;
  const char *fault = find_fault (values, doubles->len);

  if (fault) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "Zone %u of zones %s, " FORM ".",
                 self->shapes->len + 1, fault);
    return FALSE;
  }

  HfPoint low = { values[0], values[1] },
          high = { values[0] + values[2] - 1, values[1] + values[3] - 1 };
  HfShape shape = { .kind = HF_SHAPE_RECTANGLE };
  if (doubles->len > 4) {
    shape = (HfShape) { HF_SHAPE_POLYGON, .n_points = (int) doubles->len / 2 };
    high = low;
    for (guint i = 0; i + 1 < doubles->len; i += 2) {
      low = (HfPoint) { fmin (low.x, values[i]), fmin (low.y, values[i + 1]) };
      high = (HfPoint) { fmax (high.x, values[i]), fmax (high.y, values[i + 1]) };
    }
    g_array_append_vals (self->points, values, shape.n_points);
  }
  shape.box = hf_rect_within_reach (floor (low.x), floor (low.y), ceil (high.x) - floor (low.x) + 1,
                                    ceil (high.y) - floor (low.y) + 1);
  g_array_append_val (self->shapes, shape);
  return TRUE;
}

static gboolean
read_zones (HfZones *self, const GValue *zones, GError **error)
{
  guint count = gst_value_array_get_size (zones);

  if (count > MAX_ZONES) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
                 "zones has %u entries, and may have %d. Draw them as a mask-location.", count,
                 MAX_ZONES);
    return FALSE;
  }
  for (guint i = 0; i < count; i++)
    if (!add_zone (self, gst_value_array_get_value (zones, i), error))
      return FALSE;
  for (guint i = 0, first = 0; i < count; i++) {
    HfShape *shape = &g_array_index (self->shapes, HfShape, i);
    shape->points = shape->n_points > 0 ? &g_array_index (self->points, HfPoint, first) : NULL;
    first += shape->n_points;
  }
  return TRUE;
}

static gboolean
read_mask (HfZones *self, const char *path, GError **error)
{
  g_autoptr (GstBuffer) buffer = hf_still_load_mask (path, error);
  if (!buffer)
    return FALSE;

  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  HfFormat format = hf_format_grey ((int) meta->width, (int) meta->height);
  self->mask = hf_format_plane (&format, 0);
  self->mask.data = g_malloc (hf_image_size (&format, 1));
  for (int y = 0; y < format.height; y++) {
    uint8_t *row = hf_plane_at (&self->mask, 0, y);
    gst_buffer_extract (buffer, (gsize) y * meta->stride[0], row, format.width);
    int left = 0, right = format.width;
    while (left < right && row[left] == 0)
      left++;
    while (right > left && row[right - 1] == 0)
      right--;
    self->marked = hf_rect_union (self->marked, (HfRect) { left, y, right - left, 1 });
  }
  if (hf_rect_is_empty (self->marked)) {
    g_autofree char *name = g_filename_display_name (path);
    g_set_error (
        error, HF_ERROR, HF_ERROR_FILE,
        "mask-location \"%s\" is all black. Paint what is inside white; its alpha is not used.",
        name);
  }
  return !hf_rect_is_empty (self->marked);
}

static gpointer
load_zones (const GValue *values, GError **error)
{
  const char *path = g_value_get_string (&values[PROP_MASK_LOCATION]);
  g_autoptr (HfZones) self = g_new0 (HfZones, 1);

  self->shapes = g_array_new (FALSE, FALSE, sizeof (HfShape));
  self->points = g_array_new (FALSE, FALSE, sizeof (HfPoint));
  if (!read_zones (self, &values[PROP_ZONES], error) ||
      (path && *path && !read_mask (self, path, error)))
    return NULL;
  return self->shapes->len > 0 || self->mask.data ? g_steal_pointer (&self) : NULL;
}

const HfFileLoaderFuncs hf_zones_loader = { "zones and mask", load_zones, zones_free, NULL };

void
hf_zones_install (GObjectClass *klass)
{
  hf_file_loader_install (
      klass, PROP_ZONES,
      hf_param_spec_numbers ("zones", "Zones", "Fixed rectangles and polygons, " FORM));
  hf_file_loader_install (
      klass, PROP_MASK_LOCATION,
      g_param_spec_string ("mask-location", "Mask location",
                           "A picture file, stretched over the frame, whose white is inside", NULL,
                           HF_PARAM_MUTABLE));
}

HfShape
hf_zones_get_mask (const HfZones *self, const HfFormat *frame)
{
  HfRect whole = { 0, 0, frame->width, frame->height }, marked = self->marked;
  HfMatrix to_frame = hf_layer_place (frame->width, frame->height,
                                      (HfRect) { 0, 0, self->mask.width, self->mask.height });

  return (HfShape) {
    HF_SHAPE_MASK,
    hf_matrix_bound (to_frame, (HfPoint) { marked.x - 1, marked.y - 1 },
                     (HfPoint) { marked.x + marked.width, marked.y + marked.height }, whole),
    .mask = self->mask, .to_mask = hf_layer_place (self->mask.width, self->mask.height, whole)
  };
}
