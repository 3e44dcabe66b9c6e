/* hipfacecrop and cpufacecrop: cut each face out of a frame, aligned, and record where it was.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! videoconvert ! facedetect display=false ! \
 *   hipfacecrop name=f  f.src ! queue ! m.sink  f.crops ! queue ! hipblur sigma=12 ! m.crops \
 *   hiplayermux name=m crops::feather=0.3 ! hipcomposite ! videoconvert ! autovideosink
 * ]| */
#include "common/cut.h"
#include "gst/element/message.h"
#include "gst/element/refusal.h"
#include "gst/element/video.h"
#include "gst/elements.h"
#include "gst/faces/align.h"
#include "gst/faces/crop-pad.h"
#include "gst/faces/faces-meta.h"
#include "gst/library/metas.h"
#include "gst/memory/allocation.h"
#include "gst/memory/src-allocation.h"

typedef struct {
  int size;
  double margin;
  HfTemplate template;
  HfRegionChoice choice;
  bool antialias;
} Settings;

struct _GstHfFaceCrop {
  GstElement parent;
  GstPad *sink, *src;
  GstHfCropPad *crops;
  HfExecutor *executor;
  HfCut cut;
  HfSrcAllocation *frame_allocation, *crop_allocation;
  HfCutHistory *history;
  HfFileLoader *loader;

  /* Under the object's lock. */
  Settings settings;
  guint32 last_seek;

  /* For the streaming thread. */
  GstSegment segment;
  HfVideo frame_video, crop_video;
  GArray *regions; /* HfRegion, of the current frame */
  gpointer template_points;
};

/* One frame's faces. */
typedef struct {
  int count;
  bool antialias;
  HfMatrix matrices[HF_MAX_CROPS];
  GstHfRegion regions[HF_MAX_CROPS];
  GstBuffer *crops[HF_MAX_CROPS];
} Faces;

G_DEFINE_ABSTRACT_TYPE (GstHfFaceCrop, gst_hf_face_crop, GST_TYPE_ELEMENT)

static Settings
get_settings (GstHfFaceCrop *self)
{
  GST_OBJECT_LOCK (self);
  Settings settings = self->settings;
  GST_OBJECT_UNLOCK (self);
  return settings;
}

static gboolean
negotiate_crops (GstHfFaceCrop *self, int size)
{
  g_autoptr (GError) error = NULL;
  hf_src_allocation_reset (self->crop_allocation);
  if (hf_crop_pad_negotiate (self->crops, &self->frame_video, size, &self->crop_video, &error))
    return TRUE;
  hf_post_error (GST_ELEMENT (self), error);
  gst_pad_mark_reconfigure (GST_PAD (self->crops));
  return FALSE;
}

static void
find_faces (GstHfFaceCrop *self, const Settings *settings, GstBuffer *frame, Faces *faces)
{
  GstElement *element = GST_ELEMENT (self);
  HfWarnings *warnings = &self->executor->warnings;
  HfAlignment alignment = { settings->size, settings->size, settings->template,
                            self->template_points };

  hf_regions_find (self->regions, frame, &settings->choice, self->executor);
  for (guint i = 0; i < self->regions->len; i++) {
    const HfRegion *region = &g_array_index (self->regions, HfRegion, i);
    g_autoptr (GError) fault = NULL;
    HfMatrix matrix;
    if (!(region->has_landmarks
              ? hf_align_landmarks (&alignment, region, &matrix, &fault)
              : hf_align_box (settings->size, settings->margin, region->rect, &matrix, &fault))) {
      hf_warn_once (warnings, element, "Skipped region %d: %s", region->index, fault->message);
    } else if (faces->count == HF_MAX_CROPS) {
      hf_warn_once (warnings, element, "A frame has more than %d faces; only the first %d are cut",
                    HF_MAX_CROPS, HF_MAX_CROPS);
      return;
    } else {
      faces->regions[faces->count] = hf_region_describe (region);
      faces->matrices[faces->count++] = matrix;
    }
  }
}

static GstFlowReturn
cut_faces (GstHfFaceCrop *self, HfPasses *passes, GstBuffer *frame, Faces *faces, GError **error)
{
  HfImage image;
  HfCrop crops[HF_MAX_CROPS];

  if (!hf_executor_read (self->executor, frame, &self->frame_video, &image, error))
    return GST_FLOW_ERROR;
  for (int i = 0; i < faces->count; i++) {
    GstFlowReturn flow = hf_src_allocation_acquire (self->crop_allocation, &faces->crops[i], error);
    if (flow != GST_FLOW_OK)
      return flow;
    crops[i] = (HfCrop) { .matrix = faces->matrices[i], .antialias = faces->antialias };
    if (!hf_executor_write (self->executor, faces->crops[i], &self->crop_video, GST_MAP_WRITE,
                            &crops[i].image, error))
      return GST_FLOW_ERROR;
  }
  hf_cut_add_passes (&self->cut, passes, &image, crops, faces->count);
  return hf_passes_run (passes, error) ? GST_FLOW_OK : GST_FLOW_ERROR;
}

/* Readies the frame for downstream, and fills in the crops of `faces`, which may be NULL. On
 * failure there are no crops. */
static GstFlowReturn
process (GstHfFaceCrop *self, GstBuffer **frame, Faces *faces)
{
  g_autoptr (GError) error = NULL;
  int n_crops = faces ? faces->count : 0;
  HfPasses *passes = hf_executor_begin (self->executor, *frame);
  gboolean uploads =
      n_crops > 0 && hf_src_allocation_should_upload (self->frame_allocation, *frame);
  GstFlowReturn flow = hf_src_allocation_adopt (self->frame_allocation, frame, &self->frame_video,
                                                uploads ? GST_MAP_READWRITE : GST_MAP_READ, &error);
  if (flow == GST_FLOW_OK && n_crops > 0)
    flow = cut_faces (self, passes, *frame, faces, &error);
  if (!hf_executor_finish (self->executor, &error) || error) {
    hf_post_error (GST_ELEMENT (self), error);
    flow = GST_FLOW_ERROR;
  }

  for (int i = 0; i < n_crops && flow != GST_FLOW_OK; i++)
    gst_clear_buffer (&faces->crops[i]);
  return flow;
}

static const HfFacesMeta *
attach_faces_meta (GstHfFaceCrop *self, GstBuffer *frame, Faces *faces, int size)
{
  return hf_faces_meta_attach (&(HfFacesMeta) { .history = self->history,
                                                .frame_width = self->frame_video.format.width,
                                                .frame_height = self->frame_video.format.height,
                                                .crop_size = size,
                                                .n_faces = faces->count,
                                                .matrices = faces->matrices },
                               frame);
}

static GstFlowReturn
push_crops (GstHfFaceCrop *self, const HfFacesMeta *cut, Faces *faces, GstClockTime duration)
{
  for (int i = 0; i < cut->n_faces; i++) {
    GstHfCropInfo info = {
      .serial = cut->serial, .index = i, .count = cut->n_faces, .region = faces->regions[i]
    };
    memcpy (info.matrix, cut->matrices[i].m, sizeof info.matrix);
    gst_hf_crop_meta_attach (&info, faces->crops[i]);
  }
  return hf_crop_pad_push (self->crops, faces->crops, cut->n_faces, cut->pts, duration);
}

static void
give_up_faces (GstHfFaceCrop *self, Faces *faces)
{
  if (faces->count > 0 && gst_pad_is_linked (self->src))
    hf_warn_once (&self->executor->warnings, GST_ELEMENT (self),
                  "Faces were left as they were. The branch at the pad crops %s",
                  gst_pad_is_linked (GST_PAD (self->crops)) ? "has ended" : "is not linked");
  faces->count = 0;
}

static GstFlowReturn
gst_hf_face_crop_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstHfFaceCrop *self = GST_HF_FACE_CROP (parent);
  g_autoptr (GstBuffer) frame = buffer;
  g_autoptr (GError) error = NULL;
  if (!gst_pad_has_current_caps (pad))
    return GST_FLOW_NOT_NEGOTIATED;
  if (!hf_file_loader_update (self->loader, &self->template_points, &error)) {
    hf_post_error (GST_ELEMENT (self), error);
    return GST_FLOW_ERROR;
  }

  /* A branch that is behind gets no crops. The meta still lists the faces, so the mux warns. */
  hf_crop_pad_set_latency (self->crops, hf_cut_history_get_latency (self->history));
  gboolean behind = hf_crop_pad_is_behind (self->crops);

  hf_run_controllers (parent, &self->segment, frame);
  Settings settings = get_settings (self);
  int size = settings.size;
  if (gst_pad_check_reconfigure (self->src))
    hf_src_allocation_reset (self->frame_allocation);
  if (!behind &&
      (gst_pad_check_reconfigure (GST_PAD (self->crops)) || size != self->crop_video.info.width) &&
      !negotiate_crops (self, size))
    return GST_FLOW_NOT_NEGOTIATED;

  Faces faces = { .antialias = settings.antialias };
  gboolean wanted = hf_crop_pad_is_wanted (self->crops);
  find_faces (self, &settings, frame, &faces);
  if (!wanted)
    give_up_faces (self, &faces);
  GstFlowReturn flow = process (self, &frame, behind ? NULL : &faces);
  if (flow != GST_FLOW_OK)
    return flow;

  /* Crops go first, so that they are under way when hiplayermux begins to wait for them. */
  frame = gst_buffer_make_writable (frame);
  const HfFacesMeta *cut = attach_faces_meta (self, frame, &faces, size);
  GstFlowReturn crops_flow =
      behind ? GST_FLOW_OK : push_crops (self, cut, &faces, GST_BUFFER_DURATION (frame));
  if (crops_flow <= GST_FLOW_NOT_NEGOTIATED)
    return crops_flow;
  flow = gst_pad_push (self->src, g_steal_pointer (&frame));
  if (flow == GST_FLOW_NOT_LINKED && gst_pad_is_linked (GST_PAD (self->crops)))
    return wanted ? crops_flow : GST_FLOW_EOS;
  return flow;
}

static gboolean
set_caps (GstHfFaceCrop *self, GstEvent *event)
{
  g_autoptr (GError) error = NULL;
  GstCaps *caps;
  gst_event_parse_caps (event, &caps);
  if (!hf_video_from_caps (&self->frame_video, caps, &error)) {
    hf_post_error (GST_ELEMENT (self), error);
    return FALSE;
  }
  hf_src_allocation_reset (self->frame_allocation);
  if (!hf_crop_pad_is_behind (self->crops))
    return negotiate_crops (self, get_settings (self).size);
  gst_pad_mark_reconfigure (GST_PAD (self->crops));
  return TRUE;
}

static gboolean
gst_hf_face_crop_sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstHfFaceCrop *self = GST_HF_FACE_CROP (parent);

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    gst_event_copy_segment (event, &self->segment);
  if (GST_EVENT_TYPE (event) != GST_EVENT_CAPS) {
    hf_crop_pad_follow (self->crops, event);
  } else if (!set_caps (self, event)) {
    gst_event_unref (event);
    return FALSE;
  }
  return gst_pad_push_event (self->src, event) || !gst_pad_is_linked (self->src);
}

/* A pipeline sends its seek to every sink, so it may come by both pads. */
static gboolean
seek_once (GstHfFaceCrop *self, GstEvent *event)
{
  guint32 seqnum = gst_event_get_seqnum (event);
  GST_OBJECT_LOCK (self);
  gboolean done = self->last_seek == seqnum;
  GST_OBJECT_UNLOCK (self);
  if (!done && !gst_pad_push_event (self->sink, gst_event_ref (event)))
    return FALSE;

  GST_OBJECT_LOCK (self);
  self->last_seek = seqnum;
  GST_OBJECT_UNLOCK (self);
  return TRUE;
}

static gboolean
gst_hf_face_crop_src_event (GstPad *pad, GstObject *parent, GstEvent *given)
{
  GstHfFaceCrop *self = GST_HF_FACE_CROP (parent);
  g_autoptr (GstEvent) event = given;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    return seek_once (self, event);
  if (pad == self->src)
    return gst_pad_push_event (self->sink, g_steal_pointer (&event));

  if (gst_event_has_name (event, HF_CROPS_OVERDUE_EVENT))
    hf_crop_pad_close_frame (self->crops);
  /* The branch's QoS, navigation and reconfigure events do not concern the frames. */
  return TRUE;
}

static gboolean
gst_hf_face_crop_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstHfFaceCrop *self = GST_HF_FACE_CROP (parent);

  if (hf_selection_answer_query (&self->executor->selection, query))
    return TRUE;
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return pad == self->sink && hf_propose_allocation (self->executor, pad, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS && pad != GST_PAD (self->crops))
    return hf_answer_caps_from (pad, pad == self->sink ? self->src : self->sink, query);
  return gst_pad_query_default (pad, parent, query);
}

static GstStateChangeReturn
gst_hf_face_crop_change_state (GstElement *element, GstStateChange transition)
{
  GstHfFaceCrop *self = GST_HF_FACE_CROP (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED && !hf_executor_start (self->executor))
    return GST_STATE_CHANGE_FAILURE;
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED)
    hf_file_loader_start (self->loader);
  GstStateChangeReturn result =
      GST_ELEMENT_CLASS (gst_hf_face_crop_parent_class)->change_state (element, transition);
  /* An appsink in the branch needs something to preroll on, and the frames may be blocked by now.
   */
  if (transition == GST_STATE_CHANGE_PLAYING_TO_PAUSED)
    hf_crop_pad_close_frame (self->crops);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    hf_crop_pad_reset (self->crops);
    hf_crop_pad_set_latency (self->crops, GST_CLOCK_TIME_NONE);
    hf_cut_history_set_latency (self->history, GST_CLOCK_TIME_NONE);
    hf_src_allocation_reset (self->frame_allocation);
    hf_src_allocation_reset (self->crop_allocation);
    hf_cut_clear (&self->cut);
    hf_file_loader_stop (self->loader);
    g_clear_pointer (&self->template_points, g_array_unref);
    hf_executor_stop (self->executor);
  }
  return result;
}

static GstPad *
add_pad (GstHfFaceCrop *self, const char *name, GType type)
{
  GstPadTemplate *template = gst_element_get_pad_template (GST_ELEMENT (self), name);
  GstPad *pad = g_object_new (type, "name", name, "direction", template->direction, "template",
                              template, NULL);
  gst_pad_set_query_function (pad, gst_hf_face_crop_query);
  gst_pad_set_event_function (pad, GST_PAD_IS_SINK (pad) ? gst_hf_face_crop_sink_event
                                                         : gst_hf_face_crop_src_event);
  GST_PAD_SET_ACCEPT_INTERSECT (pad);
  if (GST_PAD_IS_SINK (pad))
    gst_pad_set_chain_function (pad, gst_hf_face_crop_chain);
  gst_element_add_pad (GST_ELEMENT (self), pad);
  return pad;
}

/* The pads are made here because instance_init does not see the twin's pad templates. `src`
 * precedes `crops`, so that a link that names no pad takes the frames. */
static void
gst_hf_face_crop_constructed (GObject *object)
{
  GstHfFaceCrop *self = GST_HF_FACE_CROP (object);
  G_OBJECT_CLASS (gst_hf_face_crop_parent_class)->constructed (object);

  self->sink = add_pad (self, "sink", GST_TYPE_PAD);
  hf_pad_explain_refusals (self->sink);
  self->src = add_pad (self, "src", GST_TYPE_PAD);
  self->crops = GST_HF_CROP_PAD (add_pad (self, "crops", gst_hf_crop_pad_get_type ()));
  self->frame_allocation = hf_src_allocation_new (self->executor, self->src);
  self->crop_allocation = hf_src_allocation_new (self->executor, GST_PAD (self->crops));
}

static void
gst_hf_face_crop_finalize (GObject *object)
{
  GstHfFaceCrop *self = GST_HF_FACE_CROP (object);
  hf_src_allocation_free (self->frame_allocation);
  hf_src_allocation_free (self->crop_allocation);
  hf_cut_history_unref (self->history);
  g_array_unref (self->regions);
  G_OBJECT_CLASS (gst_hf_face_crop_parent_class)->finalize (object);
}

static void
install_properties (GObjectClass *klass)
{
  hf_alignment_install (klass, HF_FIELD (GstHfFaceCrop, settings.template),
                        HF_TEMPLATE_ARCFACE_128);
  hf_property_install (klass, HF_FIELD (GstHfFaceCrop, settings.size),
                       g_param_spec_int ("size", "Size", "The side of a crop, in pixels", 1,
                                         HF_MAX_SIZE, 256, HF_PARAM_CONTROLLABLE));
  hf_region_choice_install (klass, HF_FIELD (GstHfFaceCrop, settings.choice), "face");
  hf_property_install (klass, HF_FIELD (GstHfFaceCrop, settings.antialias),
                       hf_param_spec_antialias ());
  hf_property_install (klass, HF_FIELD (GstHfFaceCrop, settings.margin),
                       g_param_spec_double ("margin", "Margin",
                                            "Without landmarks: the share of the box's longer side "
                                            "that is added at each edge",
                                            -0.45, 10, 0.25, HF_PARAM_CONTROLLABLE));
}

static void
gst_hf_face_crop_class_init (GstHfFaceCropClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  object_class->constructed = gst_hf_face_crop_constructed;
  object_class->finalize = gst_hf_face_crop_finalize;
  install_properties (object_class);

  element_class->change_state = gst_hf_face_crop_change_state;
  gst_element_class_set_static_metadata (element_class, "Face crop", "Filter/Editor/Video",
                                         "Cuts an aligned crop of each face out of video",
                                         "The gst-hipfilters authors");

  g_autoptr (GstCaps) caps = hf_video_caps_new (HF_VIDEO_FORMATS, HF_PROGRESSIVE);
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template (
      element_class, gst_pad_template_new ("crops", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
}

static void
gst_hf_face_crop_init (GstHfFaceCrop *self)
{
  self->executor = hf_executor_new (GST_ELEMENT (self));
  self->loader = hf_file_loader_new (GST_ELEMENT (self), &hf_template_points_loader);
  self->history = hf_cut_history_new ();
  self->regions = g_array_new (FALSE, FALSE, sizeof (HfRegion));
  gst_segment_init (&self->segment, GST_FORMAT_UNDEFINED);
}
