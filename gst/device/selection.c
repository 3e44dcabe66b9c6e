#include "gst/device/selection.h"

#include "gst/element/message.h"
#include "gst/memory/allocator.h"

#define GST_CAT_DEFAULT hf_debug

struct HfSelection {
  GstElement *element;
  HfDeviceRequest request;
  GstHfContext *gpu; /* changed under the element's lock */
  HfFeature output;
  bool has_seen_frame;

  /* The stock context that was looked at last, and its device if it has one for us. */
  GstObject *seen_context;
  HfDevice *seen_device;
};

HfSelection *
hf_selection_new (GstElement *element)
{
  HfSelection *self = g_new0 (HfSelection, 1);
  self->element = element;
  return self;
}

void
hf_selection_free (HfSelection *self)
{
  g_free (self);
}

GstHfContext *
hf_selection_get_gpu (const HfSelection *self)
{
  return self->gpu;
}

GstHfContext *
hf_selection_ref_gpu (HfSelection *self)
{
  GST_OBJECT_LOCK (self->element);
  GstHfContext *gpu = self->gpu ? gst_object_ref (self->gpu) : NULL;
  GST_OBJECT_UNLOCK (self->element);
  return gpu;
}

static void
move_to (HfSelection *self, GstHfContext *gpu)
{
  GST_OBJECT_LOCK (self->element);
  g_autoptr (GstHfContext) old = self->gpu;
  self->gpu = gpu ? gst_object_ref (gpu) : NULL;
  GST_OBJECT_UNLOCK (self->element);
}

static gboolean
is_allowed (const HfSelection *self, const HfDevice *device)
{
  return (self->request.vendor == HF_VENDOR_ANY ||
          self->request.vendor == hf_device_get_vendor (device)) &&
         (self->request.device_id < 0 || self->request.device_id == hf_device_get_id (device));
}

/* Borrowed, or NULL. */
static HfDevice *
device_of_stock (HfSelection *self, HfFeature feature, GstObject *context)
{
  g_autoptr (GError) error = NULL;

  if (context == self->seen_context)
    return self->seen_device;
  g_clear_pointer (&self->seen_device, hf_device_unref);
  gst_object_replace (&self->seen_context, context);
  self->seen_device = hf_stock_context_open (feature, context, &error);
  if (error)
    GST_WARNING_OBJECT (self->element, "Cannot work in %" GST_PTR_FORMAT ": %s", context,
                        error->message);
  return self->seen_device;
}

/* A move that fails leaves us where we are, and frames then travel through the host. */
static void
move_to_stock (HfSelection *self, HfFeature feature, GstObject *context, GstMiniObject *stream)
{
  HfDevice *device = device_of_stock (self, feature, context);
  if (!device || !is_allowed (self, device))
    return;

  g_autoptr (GstHfContext) gpu = gst_hf_context_new_stock (device, feature, context, stream, NULL);
  if (gpu)
    move_to (self, gpu);
}

static gboolean
ask_peer (GstElement *element, GstPad *pad, gpointer query)
{
  return !gst_pad_peer_query (pad, query);
}

/* The neighbours' context of that type, or else the application's or the bin's; or NULL. */
static GstContext *
find_context (HfSelection *self, const char *type)
{
  g_autoptr (GstQuery) query = gst_query_new_context (type);
  GstContext *context = NULL;

  gst_element_foreach_src_pad (self->element, ask_peer, query);
  gst_query_parse_context (query, &context);
  if (!context) {
    gst_element_foreach_sink_pad (self->element, ask_peer, query);
    gst_query_parse_context (query, &context);
  }
  if (context)
    return gst_context_ref (context);

  gst_element_post_message (self->element,
                            gst_message_new_need_context (GST_OBJECT (self->element), type));
  return gst_element_get_context (self->element, type);
}

static GstObject *
find_stock_context (HfSelection *self, HfFeature feature)
{
  g_autoptr (GstContext) shared = find_context (self, hf_stock_context_type (feature));
  return shared ? hf_stock_context_unwrap (feature, shared) : NULL;
}

/* Takes the context. */
static void
offer_context (HfSelection *self, GstContext *context)
{
  gst_element_set_context (self->element, context);
  gst_element_post_message (self->element,
                            gst_message_new_have_context (GST_OBJECT (self->element), context));
}

/* With no GPU it tells the other elements that the warning has been given. */
static GstContext *
context_new (GstHfContext *gpu)
{
  GstContext *context = gst_context_new (HF_CONTEXT_TYPE, FALSE);
  gst_structure_set (gst_context_writable_structure (context), "device", GST_TYPE_HF_CONTEXT, gpu,
                     NULL);
  return context;
}

gboolean
hf_selection_answer_query (HfSelection *self, GstQuery *query)
{
  const char *type;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT || !gst_query_parse_context_type (query, &type) ||
      !g_str_equal (type, HF_CONTEXT_TYPE))
    return FALSE;
  g_autoptr (GstHfContext) gpu = hf_selection_ref_gpu (self);
  if (!gpu)
    return FALSE;

  g_autoptr (GstContext) context = context_new (gpu);
  gst_query_set_context (query, context);
  return TRUE;
}

static gboolean
open_gpu (HfSelection *self, GError **error)
{
  for (HfFeature feature = HF_FEATURE_NONE + 1; feature < HF_N_FEATURES && !self->gpu; feature++) {
    g_autoptr (GstObject) context = find_stock_context (self, feature);
    if (context)
      move_to_stock (self, feature, context, NULL);
  }
  if (self->gpu)
    return TRUE;

  g_autoptr (HfDevice) device =
      hf_device_open (self->request.vendor, self->request.device_id, error);
  g_autoptr (GstHfContext) gpu = device ? gst_hf_context_new (device, error) : NULL;
  move_to (self, gpu);
  return gpu != NULL;
}

/* The property that rules out the CPU, or NULL. */
static char *
describe_demand (const HfDeviceRequest *request)
{
  if (request->device_id >= 0)
    return g_strdup_printf ("device-id is %d", request->device_id);
  if (request->vendor != HF_VENDOR_ANY)
    return g_strdup_printf ("vendor is %s", request->vendor == HF_VENDOR_AMD ? "amd" : "nvidia");
  return request->require_gpu ? g_strdup ("require-gpu is true") : NULL;
}

gboolean
hf_selection_start (HfSelection *self, const HfDeviceRequest *request)
{
  g_autoptr (GstContext) shared = find_context (self, HF_CONTEXT_TYPE);
  g_autoptr (GstHfContext) gpu = NULL;
  g_autoptr (GError) error = NULL;

  self->request = *request;
  if (shared)
    gst_structure_get (gst_context_get_structure (shared), "device", GST_TYPE_HF_CONTEXT, &gpu,
                       NULL);
  if (gpu && is_allowed (self, gpu->device)) {
    move_to (self, gpu);
    return TRUE;
  }
  if (open_gpu (self, &error)) {
    offer_context (self, context_new (self->gpu));
    return TRUE;
  }

  g_autofree char *demand = describe_demand (request);
  if (demand) {
    g_prefix_error (&error, "Cannot start, since %s: ", demand);
    hf_post_error (self->element, error);
    hf_selection_stop (self);
    return FALSE;
  }
  if (!shared) {
    g_prefix_error_literal (&error, "Running on the CPU: ");
    hf_post_warning (self->element, error);
    offer_context (self, context_new (NULL));
  }
  return TRUE;
}

void
hf_selection_stop (HfSelection *self)
{
  move_to (self, NULL);
  g_clear_pointer (&self->seen_device, hf_device_unref);
  gst_clear_object (&self->seen_context);
  self->output = HF_FEATURE_NONE;
  self->has_seen_frame = false;
}

GstObject *
hf_selection_find_stock_context (HfSelection *self, HfFeature feature)
{
  if (self->gpu && self->gpu->feature == feature)
    return gst_object_ref (self->gpu->stock_context);

  GstObject *context = find_stock_context (self, feature);
  if (!context && self->gpu && (context = hf_stock_context_new (feature, self->gpu->device)))
    offer_context (self, hf_stock_context_wrap (feature, context));
  return context;
}

void
hf_selection_follow_output (HfSelection *self, HfFeature output)
{
  self->output = output;
  if (!self->gpu || output == HF_FEATURE_NONE || output == self->gpu->feature)
    return;

  g_autoptr (GstObject) context = hf_selection_find_stock_context (self, output);
  if (context)
    move_to_stock (self, output, context, NULL);
}

static gboolean
suits_output (const HfSelection *self, HfFeature feature)
{
  return self->output == HF_FEATURE_NONE || self->output == feature;
}

void
hf_selection_follow_frame (HfSelection *self, GstMemory *frame)
{
  bool is_first = !self->has_seen_frame;

  self->has_seen_frame = true;
  if (!self->gpu)
    return;

  HfMirror *mirror = hf_memory_get_mirror (frame);
  if (mirror) {
    GstHfContext *gpu = hf_mirror_get_gpu (mirror);
    if (gpu->device != self->gpu->device && is_allowed (self, gpu->device) &&
        suits_output (self, gpu->feature))
      move_to (self, gpu);
    return;
  }

  HfFeature feature = hf_feature_of_memory (frame);
  if (feature == HF_FEATURE_NONE || !suits_output (self, feature))
    return;

  /* On the frames' own stream nothing need be ordered, but that is worth only one move. */
  GstObject *context = hf_stock_memory_get_context (frame);
  GstMiniObject *stream = hf_stock_memory_get_stream (feature, frame);
  if (!hf_selection_reaches (self, frame) ||
      (is_first && stream && stream != self->gpu->stock_stream))
    move_to_stock (self, feature, context, stream);
}

gboolean
hf_selection_reaches (HfSelection *self, GstMemory *memory)
{
  HfMirror *mirror = hf_memory_get_mirror (memory);
  if (mirror)
    return hf_mirror_get_gpu (mirror)->device == self->gpu->device;

  HfFeature feature = hf_feature_of_memory (memory);
  if (feature == HF_FEATURE_NONE)
    return FALSE;
  GstObject *context = hf_stock_memory_get_context (memory);
  return context == self->gpu->stock_context ||
         device_of_stock (self, feature, context) == self->gpu->device;
}
