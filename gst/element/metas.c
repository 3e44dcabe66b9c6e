#include "gst/element/metas.h"

#include "gst/element/frame-mask.h"
#include "gst/element/overlays.h"
#include "gst/element/regions.h"
#include "gst/interop/analytics.h"
#include "gst/interop/library.h"
#include "gst/library/metas.h"

/* GstVideoMetaTransformMatrix, of GStreamer 1.28. */
typedef struct {
  const GstVideoInfo *in_info;
  GstVideoRectangle in_rect;
  const GstVideoInfo *out_info;
  GstVideoRectangle out_rect;
  float matrix[3][3];
} MatrixTransform;

typedef union {
  GstVideoMetaTransform scale;
  MatrixTransform matrix;
} TransformData;

static struct {
  GQuark (*gst_video_meta_transform_matrix_get_quark) (void);
  void (*gst_video_meta_transform_matrix_init) (MatrixTransform *self, const GstVideoInfo *in_info,
                                                const GstVideoRectangle *in_rect,
                                                const GstVideoInfo *out_info,
                                                const GstVideoRectangle *out_rect);
} video_1_28;

typedef enum {
  TIED_TO_MEMORY = 1 << 0,
  TIED_TO_GEOMETRY = 1 << 1,
  TIED_TO_COLORS = 1 << 2,
  TIED_TO_UNKNOWN = 1 << 3,
} Ties;

static Ties
ties_of (const GstMeta *meta)
{
  GType api = meta->info->api;
  Ties ties = api == GST_VIDEO_CROP_META_API_TYPE ? TIED_TO_MEMORY : 0;

  /* In some versions of GStreamer these have no tags. */
  if (hf_meta_is_analytics (meta) || api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
    return TIED_TO_GEOMETRY;
  for (const char *const *tag = gst_meta_api_type_get_tags (api); tag && *tag; tag++) {
    if (g_str_equal (*tag, GST_META_TAG_MEMORY_STR) ||
        g_str_equal (*tag, GST_META_TAG_MEMORY_REFERENCE_STR))
      ties |= TIED_TO_MEMORY;
    else if (g_str_equal (*tag, GST_META_TAG_VIDEO_SIZE_STR) ||
             g_str_equal (*tag, GST_META_TAG_VIDEO_ORIENTATION_STR))
      ties |= TIED_TO_GEOMETRY;
    else if (g_str_equal (*tag, GST_META_TAG_VIDEO_COLORSPACE_STR))
      ties |= TIED_TO_COLORS;
    else if (!g_str_equal (*tag, GST_META_TAG_VIDEO_STR))
      ties |= TIED_TO_UNKNOWN;
  }
  return ties;
}

static void
copy_meta (GstBuffer *to, GstMeta *meta, GstBuffer *from)
{
  GstMetaTransformCopy whole = { .region = FALSE, .size = -1 };
  if (meta->info->transform_func)
    meta->info->transform_func (to, meta, from, _gst_meta_transform_copy, &whole);
}

/* Leaves a malformed list for whoever uses it to report. False if a point lands nowhere. */
static gboolean
move_landmarks (GstStructure *param, const HfRegion *region, const HfGeometry *geometry,
                HfMatrix unfold)
{
  g_autoptr (GArray) doubles = hf_region_get_landmarks (region);
  double *values = (double *) doubles->data;
  int count = (int) doubles->len;

  if (count == 0 || !hf_doubles_check (doubles, "points", count / 2 * 2, "x and y of each", NULL))
    return TRUE;
  for (int i = 0; i < count; i += 2) {
    HfPoint point = hf_matrix_apply (unfold, (HfPoint) { values[i], values[i + 1] });
    if (!hf_geometry_to_output (geometry, &point))
      return FALSE;
    values[i] = point.x;
    values[i + 1] = point.y;
  }

  GValue moved = G_VALUE_INIT;
  hf_doubles_to_value (values, count, g_value_init (&moved, GST_TYPE_ARRAY));
  gst_structure_take_value (param, "points", &moved);
  return TRUE;
}

static void
move_region (GstVideoRegionOfInterestMeta *meta, const HfMetaMove *move)
{
  HfRegion region = hf_region_from_meta (meta, move->origin_x, move->origin_y);
  HfRegionImage images[HF_MAX_REGION_IMAGES];
  int n_images = hf_geometry_find_images (move->geometry, region.rect, images);

  for (const HfRegionImage *image = images; image < images + n_images; image++) {
    GstVideoRegionOfInterestMeta *moved = gst_buffer_add_video_region_of_interest_meta_id (
        move->to, meta->roi_type, image->rect.x, image->rect.y, image->rect.width,
        image->rect.height);
    moved->id = meta->id;
    moved->parent_id = meta->parent_id;
    for (const GList *link = meta->params; link; link = link->next) {
      g_autoptr (GstStructure) param = gst_structure_copy (link->data);
      if (!gst_structure_has_name (param, "landmarks") ||
          move_landmarks (param, &region, move->geometry, image->unfold))
        gst_video_region_of_interest_meta_add_param (moved, g_steal_pointer (&param));
    }
  }
}

static bool
stretches_whole_frame (const HfGeometry *geometry, const HfVideo *in, const HfVideo *out)
{
  return hf_geometry_is_stretch (geometry) && geometry->source.width == in->info.width &&
         geometry->source.height == in->info.height && geometry->picture.width == out->info.width &&
         geometry->picture.height == out->info.height;
}

/* Other metas move themselves, and can follow only a stretch: of the whole frame in any version of
 * GStreamer, and of a rectangle from 1.28. */
static void
choose_transform (HfMetaMove *move, const HfVideo *in, const HfVideo *out, TransformData *data)
{
  static const HfSymbol symbols[] = {
    HF_SYMBOL (video_1_28, gst_video_meta_transform_matrix_get_quark),
    HF_SYMBOL (video_1_28, gst_video_meta_transform_matrix_init),
    { 0 },
  };
  static HfLibrary library = { .files = { "libgstvideo-1.0.so.0" }, .symbols = symbols };
  HfRect source = move->geometry->source, picture = move->geometry->picture;
  GstVideoRectangle from = { source.x + move->origin_x, source.y + move->origin_y, source.width,
                             source.height };
  GstVideoRectangle to = { picture.x, picture.y, picture.width, picture.height };

  move->data = data;
  if (from.x == 0 && from.y == 0 && stretches_whole_frame (move->geometry, in, out)) {
    data->scale =
        (GstVideoMetaTransform) { (GstVideoInfo *) &in->info, (GstVideoInfo *) &out->info };
    move->transform = gst_video_meta_transform_scale_get_quark ();
  } else if (hf_geometry_is_stretch (move->geometry) && hf_library_load (&library)) {
    video_1_28.gst_video_meta_transform_matrix_init (&data->matrix, &in->info, &from, &out->info,
                                                     &to);
    move->transform = video_1_28.gst_video_meta_transform_matrix_get_quark ();
  }
}

static void
move_meta (GstMeta *meta, const HfMetaMove *move, HfExecutor *executor)
{
  if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    move_region ((GstVideoRegionOfInterestMeta *) meta, move);
  } else if (hf_meta_is_analytics (meta)) {
    if (!hf_analytics_is_installed () || !hf_analytics_move (meta, move))
      hf_warn_once (&executor->warnings, executor->element,
                    "Some analytics results, such as segmentation masks, cannot follow the picture "
                    "through this element. Use them before it, or make them after it.");
  } else if (meta->info->api == hf_frame_mask_api_get_type ()) {
    if (!hf_frame_mask_move (meta, move->to, move->geometry, move->origin_x, move->origin_y))
      hf_warn_once (&executor->warnings, executor->element,
                    "The frame's mask cannot follow a map, or a border other than constant. It "
                    "counts as missing from here on.");
  } else if (meta->info->api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE) {
    if (!hf_overlays_move (((GstVideoOverlayCompositionMeta *) meta)->overlay, move->to,
                           move->geometry))
      hf_warn_once (
          &executor->warnings, executor->element,
          "Text and subtitles stay upright where the picture turns. To turn them with it, "
          "put hipcomposite before this element.");
  } else if (meta->info->transform_func && move->transform) {
    meta->info->transform_func (move->to, meta, move->from, move->transform, move->data);
  }
}

/* Whether the meta says where faces go back. hipcomposite can follow only a scale of the frame. */
static bool
places_faces (const GstMeta *meta)
{
  if (meta->info->api == gst_hf_layer_meta_api_get_type ())
    return ((const GstHfLayerMeta *) meta)->layer.frame_width > 0;
  return g_str_equal (g_type_name (meta->info->api), GST_HF_FACES_META_API_NAME);
}

/* Metas with any of the `broken` ties stay behind. */
static void
take_over (HfMetaMove move, Ties broken, const HfVideo *in, const HfVideo *out,
           HfExecutor *executor)
{
  HfGeometry unmoved = hf_geometry_make (HF_MATRIX_IDENTITY, &in->format, &out->format);
  TransformData data;
  gpointer state = NULL;

  gst_buffer_copy_into (move.to, move.from, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0,
                        -1);
  /* Metas count from the buffer's corner, and the new buffer begins where the crop did. */
  hf_buffer_get_origin (move.from, &move.origin_x, &move.origin_y);
  if (!move.geometry && (move.origin_x || move.origin_y))
    move.geometry = &unmoved;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (move.from, &state));) {
    Ties ties = ties_of (meta);
    if (ties & broken)
      continue;
    if (move.geometry && places_faces (meta) && !stretches_whole_frame (move.geometry, in, out))
      hf_warn_once (&executor->warnings, executor->element,
                    "The picture moves here, but its faces will be pasted where they were cut. Put "
                    "this element before hipfacecrop or after hipcomposite.");
    if (!move.geometry || !(ties & TIED_TO_GEOMETRY)) {
      copy_meta (move.to, meta, move.from);
      continue;
    }
    if (!move.data)
      choose_transform (&move, in, out, &data);
    move_meta (meta, &move, executor);
  }
}

void
hf_metas_add_regions (GstBuffer *to, GstBuffer *from, const HfGeometry *geometry,
                      HfExecutor *executor)
{
  HfMetaMove move = { .from = from, .to = to, .geometry = geometry };
  gpointer state = NULL;

  hf_buffer_get_origin (from, &move.origin_x, &move.origin_y);
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (from, &state));)
    if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE ||
        hf_meta_is_analytics (meta))
      move_meta (meta, &move, executor);
}

void
hf_metas_copy (GstBuffer *to, GstBuffer *from, const HfVideo *video, HfExecutor *executor)
{
  take_over ((HfMetaMove) { .from = from, .to = to }, TIED_TO_MEMORY, video, video, executor);
}

void
hf_metas_transform (GstBuffer *to, GstBuffer *from, const HfVideo *in, const HfVideo *out,
                    const HfGeometry *geometry, HfExecutor *executor)
{
  bool keeps_colors =
      in->info.finfo == out->info.finfo &&
      gst_video_colorimetry_is_equal (&in->info.colorimetry, &out->info.colorimetry);

  take_over ((HfMetaMove) { .from = from, .to = to, .geometry = geometry },
             TIED_TO_MEMORY | TIED_TO_UNKNOWN | (keeps_colors ? 0 : TIED_TO_COLORS), in, out,
             executor);
  GST_BUFFER_FLAG_UNSET (to, GST_BUFFER_FLAG_GAP);
}
