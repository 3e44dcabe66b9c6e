#include "gst/device/selection.h"

#include "gst/element/message.h"
#include "gst/memory/allocator.h"

#define GST_CAT_DEFAULT hf_debug

struct HfChooser {
  GstElement *element;
  HfWish wish;
  GstHfGpu *gpu; /* changed under the element's lock */
  HfFeature output;
  bool has_seen_frame;

  /* The stock context that was looked at last, and its device if it has one for us. */
  GstObject *seen_context;
  HfDevice *seen_device;
};

HfChooser *
hf_chooser_new (GstElement *element)
{
  HfChooser *self = g_new0 (HfChooser, 1);
  self->element = element;
  return self;
}

void
hf_chooser_free (HfChooser *self)
{
  g_free (self);
}

GstHfGpu *
hf_chooser_get_gpu (const HfChooser *self)
{
  return self->gpu;
}

GstHfGpu *
hf_chooser_ref_gpu (HfChooser *self)
{
  GST_OBJECT_LOCK (self->element);
  GstHfGpu *gpu = self->gpu ? gst_object_ref (self->gpu) : NULL;
  GST_OBJECT_UNLOCK (self->element);
  return gpu;
}

static void
move_to (HfChooser *self, GstHfGpu *gpu)
{
  GST_OBJECT_LOCK (self->element);
  g_autoptr (GstHfGpu) old = self->gpu;
  self->gpu = gpu ? gst_object_ref (gpu) : NULL;
  GST_OBJECT_UNLOCK (self->element);
}

static gboolean
is_allowed (const HfChooser *self, const HfDevice *device)
{
  return (self->wish.vendor == HF_VENDOR_ANY ||
          self->wish.vendor == hf_device_get_vendor (device)) &&
         (self->wish.device_id < 0 || self->wish.device_id == hf_device_get_id (device));
}

/* Borrowed, or NULL. */
static HfDevice *
device_of_stock (HfChooser *self, HfFeature feature, GstObject *context)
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
move_to_stock (HfChooser *self, HfFeature feature, GstObject *context, GstMiniObject *stream)
{
  HfDevice *device = device_of_stock (self, feature, context);
  if (!device || !is_allowed (self, device))
    return;

  g_autoptr (GstHfGpu) gpu = gst_hf_gpu_new_stock (device, feature, context, stream, NULL);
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
find_context (HfChooser *self, const char *type)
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
find_stock_context (HfChooser *self, HfFeature feature)
{
  g_autoptr (GstContext) shared = find_context (self, hf_stock_context_type (feature));
  return shared ? hf_stock_context_unwrap (feature, shared) : NULL;
}

/* Takes the context. */
static void
offer_context (HfChooser *self, GstContext *context)
{
  gst_element_set_context (self->element, context);
  gst_element_post_message (self->element,
                            gst_message_new_have_context (GST_OBJECT (self->element), context));
}

/* With no GPU it tells the other elements that the warning has been given. */
static GstContext *
context_new (GstHfGpu *gpu)
{
  GstContext *context = gst_context_new (HF_CONTEXT_TYPE, FALSE);
  gst_structure_set (gst_context_writable_structure (context), "device", GST_TYPE_HF_GPU, gpu,
                     NULL);
  return context;
}

gboolean
hf_chooser_answer_query (HfChooser *self, GstQuery *query)
{
  const char *type;

  if (GST_QUERY_TYPE (query) != GST_QUERY_CONTEXT || !gst_query_parse_context_type (query, &type) ||
      !g_str_equal (type, HF_CONTEXT_TYPE))
    return FALSE;
  g_autoptr (GstHfGpu) gpu = hf_chooser_ref_gpu (self);
  if (!gpu)
    return FALSE;

  g_autoptr (GstContext) context = context_new (gpu);
  gst_query_set_context (query, context);
  return TRUE;
}

static gboolean
open_gpu (HfChooser *self, GError **error)
{
  for (HfFeature feature = HF_FEATURE_NONE + 1; feature < HF_N_FEATURES && !self->gpu; feature++) {
    g_autoptr (GstObject) context = find_stock_context (self, feature);
    if (context)
      move_to_stock (self, feature, context, NULL);
  }
  if (self->gpu)
    return TRUE;

  g_autoptr (HfDevice) device = hf_device_open (self->wish.vendor, self->wish.device_id, error);
  g_autoptr (GstHfGpu) gpu = device ? gst_hf_gpu_new (device, error) : NULL;
  move_to (self, gpu);
  return gpu != NULL;
}

/* The property that rules out the CPU, or NULL. */
static char *
describe_demand (const HfWish *wish)
{
  if (wish->device_id >= 0)
    return g_strdup_printf ("device-id is %d", wish->device_id);
  if (wish->vendor != HF_VENDOR_ANY)
    return g_strdup_printf ("vendor is %s", wish->vendor == HF_VENDOR_AMD ? "amd" : "nvidia");
  return wish->require_gpu ? g_strdup ("require-gpu is true") : NULL;
}

gboolean
hf_chooser_start (HfChooser *self, const HfWish *wish)
{
  g_autoptr (GstContext) shared = find_context (self, HF_CONTEXT_TYPE);
  g_autoptr (GstHfGpu) gpu = NULL;
  g_autoptr (GError) error = NULL;

  self->wish = *wish;
  if (shared)
    gst_structure_get (gst_context_get_structure (shared), "device", GST_TYPE_HF_GPU, &gpu, NULL);
  if (gpu && is_allowed (self, gpu->device)) {
    move_to (self, gpu);
    return TRUE;
  }
  if (open_gpu (self, &error)) {
    offer_context (self, context_new (self->gpu));
    return TRUE;
  }

  g_autofree char *demand = describe_demand (wish);
  if (demand) {
    g_prefix_error (&error, "Cannot start, since %s: ", demand);
    hf_post_error (self->element, error);
    hf_chooser_stop (self);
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
hf_chooser_stop (HfChooser *self)
{
  move_to (self, NULL);
  g_clear_pointer (&self->seen_device, hf_device_unref);
  gst_clear_object (&self->seen_context);
  self->output = HF_FEATURE_NONE;
  self->has_seen_frame = false;
}

GstObject *
hf_chooser_find_stock_context (HfChooser *self, HfFeature feature)
{
  if (self->gpu && self->gpu->feature == feature)
    return gst_object_ref (self->gpu->stock_context);

  GstObject *context = find_stock_context (self, feature);
  if (!context && self->gpu && (context = hf_stock_context_new (feature, self->gpu->device)))
    offer_context (self, hf_stock_context_wrap (feature, context));
  return context;
}

void
hf_chooser_follow_output (HfChooser *self, HfFeature output)
{
  self->output = output;
  if (!self->gpu || output == HF_FEATURE_NONE || output == self->gpu->feature)
    return;

  g_autoptr (GstObject) context = hf_chooser_find_stock_context (self, output);
  if (context)
    move_to_stock (self, output, context, NULL);
}

static gboolean
suits_output (const HfChooser *self, HfFeature feature)
{
  return self->output == HF_FEATURE_NONE || self->output == feature;
}

void
hf_chooser_follow_frame (HfChooser *self, GstMemory *frame)
{
  bool is_first = !self->has_seen_frame;

  self->has_seen_frame = true;
  if (!self->gpu)
    return;

  HfBlock *block = hf_memory_get_block (frame);
  if (block) {
    GstHfGpu *gpu = hf_block_get_gpu (block);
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
  if (!hf_chooser_reaches (self, frame) ||
      (is_first && stream && stream != self->gpu->stock_stream))
    move_to_stock (self, feature, context, stream);
}

gboolean
hf_chooser_reaches (HfChooser *self, GstMemory *memory)
{
  HfBlock *block = hf_memory_get_block (memory);
  if (block)
    return hf_block_get_gpu (block)->device == self->gpu->device;

  HfFeature feature = hf_feature_of_memory (memory);
  if (feature == HF_FEATURE_NONE)
    return FALSE;
  GstObject *context = hf_stock_memory_get_context (memory);
  return context == self->gpu->stock_context ||
         device_of_stock (self, feature, context) == self->gpu->device;
}
