#include "gst/library/metas.h"

typedef struct {
  GstMeta meta;
  GstHfCropInfo origin;
} CropMeta;

static GType
crop_meta_api_get_type (void)
{
  static const char *tags[] = { NULL };
  static GType type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstHfOriginMetaAPI", tags));
  return type;
}

static gboolean
crop_meta_init (GstMeta *meta, gpointer origin, GstBuffer *buffer)
{
  ((CropMeta *) meta)->origin = *(const GstHfCropInfo *) origin;
  return TRUE;
}

static gboolean
crop_meta_transform (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return gst_hf_meta_is_copied (type, data) &&
         gst_buffer_add_meta (to, meta->info, &((CropMeta *) meta)->origin);
}

void
gst_hf_crop_meta_attach (const GstHfCropInfo *origin, GstBuffer *crop)
{
  static const GstMetaInfo *info;
  if (g_once_init_enter (&info))
    g_once_init_leave (&info, gst_meta_register (crop_meta_api_get_type (), "GstHfOriginMeta",
                                                 sizeof (CropMeta), crop_meta_init, NULL,
                                                 crop_meta_transform));
  gst_buffer_add_meta (crop, info, (gpointer) origin);
}

const GstHfCropInfo *
gst_hf_crop_meta_find (GstBuffer *crop)
{
  const CropMeta *meta = (CropMeta *) gst_buffer_get_meta (crop, crop_meta_api_get_type ());
  return meta ? &meta->origin : NULL;
}

/**
 * gst_hf_crop_get_matrix:
 * @crop: a buffer from the `crops` pad of hipfacecrop
 * @n_values: (out) (optional): 6, or 0 if the buffer is no crop or has lost its metas
 *
 * Returns: (nullable) (transfer none) (array length=n_values): the row-major affine matrix from the
 *     frame's pixels to those of the crop as it was cut, valid as long as @crop
 */
const double *
gst_hf_crop_get_matrix (GstBuffer *crop, int *n_values)
{
  g_return_val_if_fail (GST_IS_BUFFER (crop), NULL);

  const GstHfCropInfo *origin = gst_hf_crop_meta_find (crop);
  if (n_values)
    *n_values = origin ? G_N_ELEMENTS (origin->matrix) : 0;
  return origin ? origin->matrix : NULL;
}

/**
 * gst_hf_crop_get_index:
 * @crop: a buffer from the `crops` pad of hipfacecrop
 *
 * Returns: which of its frame's crops this is, from 0; -1 if it is no crop or has lost its metas
 */
int
gst_hf_crop_get_index (GstBuffer *crop)
{
  g_return_val_if_fail (GST_IS_BUFFER (crop), -1);

  const GstHfCropInfo *origin = gst_hf_crop_meta_find (crop);
  return origin ? origin->index : -1;
}

/**
 * gst_hf_crop_get_count:
 * @crop: a buffer from the `crops` pad of hipfacecrop
 *
 * Returns: how many crops its frame has; 0 if it is no crop or has lost its metas
 */
int
gst_hf_crop_get_count (GstBuffer *crop)
{
  g_return_val_if_fail (GST_IS_BUFFER (crop), 0);

  const GstHfCropInfo *origin = gst_hf_crop_meta_find (crop);
  return origin ? origin->count : 0;
}

/**
 * gst_hf_crop_get_region:
 * @crop: a buffer from the `crops` pad of hipfacecrop
 * @region: (out caller-allocates): the region that it was cut for
 *
 * Returns: %FALSE if it is no crop or has lost its metas
 */
gboolean
gst_hf_crop_get_region (GstBuffer *crop, GstHfRegion *region)
{
  g_return_val_if_fail (GST_IS_BUFFER (crop) && region, FALSE);

  const GstHfCropInfo *origin = gst_hf_crop_meta_find (crop);
  *region = origin ? origin->region : (GstHfRegion) { 0 };
  return origin != NULL;
}

/**
 * gst_hf_region_set_landmarks:
 * @region: a region of a writable buffer
 * @values: (array length=n_values): x and y, in the frame's pixels, of the eyes, the nose and the
 *     corners of the mouth, the one on the left of the picture first
 * @n_values: 10, or as many as the `template-points` that will align it
 *
 * Gives the region the parameter `landmarks`, by which hipfacecrop aligns its crop.
 */
void
gst_hf_region_set_landmarks (GstVideoRegionOfInterestMeta *region, const double *values,
                             int n_values)
{
  g_return_if_fail (region && (values || n_values == 0));

  GValue points = G_VALUE_INIT;
  g_value_init (&points, GST_TYPE_ARRAY);
  for (int i = 0; i < n_values; i++) {
    GValue value = G_VALUE_INIT;
    g_value_set_double (g_value_init (&value, G_TYPE_DOUBLE), values[i]);
    gst_value_array_append_and_take_value (&points, &value);
  }

  GstStructure *landmarks = gst_video_region_of_interest_meta_get_param (region, "landmarks");
  if (!landmarks) {
    landmarks = gst_structure_new_empty ("landmarks");
    gst_video_region_of_interest_meta_add_param (region, landmarks);
  }
  gst_structure_take_value (landmarks, "points", &points);
}
