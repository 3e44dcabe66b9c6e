#include "gst/device/selection.h"

#include "gst/element/message.h"
#include "gst/interop/memory-types.h"

#define GST_CAT_DEFAULT hf_debug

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
device_of (HfSelection *self, const HfMemoryType *type, GstObject *context)
{
  g_autoptr (GError) error = NULL;

  if (GST_IS_HF_CONTEXT (context))
    return GST_HF_CONTEXT (context)->device;
  if (self->gpu && context == self->gpu->origin.context)
    return self->gpu->device;
  if (context == self->seen_context)
    return self->seen_device;
  g_clear_pointer (&self->seen_device, hf_device_unref);
  gst_object_replace (&self->seen_context, context);
  self->seen_device = type->open_device (context, &error);
  if (error)
    GST_WARNING_OBJECT (self->element, "Cannot work in %" GST_PTR_FORMAT ": %s", context,
                        error->message);
  return self->seen_device;
}

/* Works in another library's context, on the place's stream or else on one that the context gives.
 * A move that fails leaves us where we are, and frames then travel through the host. */
static void
move_into (HfSelection *self, const HfMemoryType *type, HfPlace place)
{
  HfDevice *device = device_of (self, type, place.context);
  HfStream *work = NULL;

  if (!device || !is_allowed (self, device))
    return;
  if (place.stream)
    gst_mini_object_ref (place.stream);
  else if (type->ref_stream)
    place.stream = type->ref_stream (place.context);
  if (place.stream)
    work = hf_stream_adopt (device, type->get_stream_handle (place.stream), place.stream,
                            (GDestroyNotify) gst_mini_object_unref);

  g_autoptr (GstHfContext) gpu = gst_hf_context_new (device, work, NULL);
  if (!gpu)
    return;
  gpu->origin_type = type;
  gpu->origin = (HfPlace) { gst_object_ref (place.context), place.stream };
  move_to (self, gpu);
}

static gboolean
ask_peer (GstElement *element, GstPad *pad, gpointer query)
{
  return !gst_pad_peer_query (pad, query);
}

/* The neighbours' context of that type, or else the application's or the bin's; or NULL. */
static GstContext *
query_context (HfSelection *self, const char *type)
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

/* A reference to the context that the pipeline has for this type of memory, or NULL. */
static GstObject *
find_shared_context (HfSelection *self, const HfMemoryType *type)
{
  g_autoptr (GstContext) shared =
      type->context_type ? query_context (self, type->context_type) : NULL;
  const GValue *value =
      shared ? gst_structure_get_value (gst_context_get_structure (shared), type->context_field)
             : NULL;
  return value && G_VALUE_HOLDS_OBJECT (value) && hf_memory_type_is_installed (type)
             ? g_value_dup_object (value)
             : NULL;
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
  for (const HfMemoryType *const *type = hf_memory_types; *type && !self->gpu; type++) {
    g_autoptr (GstObject) context = find_shared_context (self, *type);
    if (context)
      move_into (self, *type, (HfPlace) { .context = context });
  }
  if (self->gpu)
    return TRUE;

  g_autoptr (HfDevice) device =
      hf_device_open (self->request.vendor, self->request.device_id, error);
  g_autoptr (GstHfContext) gpu = device ? gst_hf_context_new (device, NULL, error) : NULL;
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

void
hf_selection_offer_common_context (HfSelection *self, const HfDeviceRequest *request)
{
  for (const HfMemoryType *const *type = hf_memory_types; *type; type++) {
    if (!(*type)->ref_common_context || !hf_memory_type_is_installed (*type))
      continue;
    g_autoptr (GstObject) shared = find_shared_context (self, *type);
    g_autoptr (HfDevice) device =
        shared ? NULL : hf_device_open (request->vendor, request->device_id, NULL);
    g_autoptr (GstObject) common = device ? (*type)->ref_common_context (device) : NULL;
    if (common)
      offer_context (self, (*type)->wrap_context (common));
  }
}

gboolean
hf_selection_start (HfSelection *self, const HfDeviceRequest *request)
{
  g_autoptr (GstContext) shared = query_context (self, HF_CONTEXT_TYPE);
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
  self->output = NULL;
  self->has_seen_frame = false;
}

GstObject *
hf_selection_find_context (HfSelection *self, const HfMemoryType *type)
{
  if (self->gpu && self->gpu->origin_type == type)
    return gst_object_ref (self->gpu->origin.context);

  GstObject *context = find_shared_context (self, type);
  if (!context && self->gpu && (context = type->create_context (self->gpu->device)))
    offer_context (self, type->wrap_context (context));
  return context;
}

void
hf_selection_follow_output (HfSelection *self, const HfMemoryType *output)
{
  self->output = output->context_type ? output : NULL;
  if (!self->gpu || !self->output || output == self->gpu->origin_type)
    return;

  g_autoptr (GstObject) context = hf_selection_find_context (self, output);
  if (context)
    move_into (self, output, (HfPlace) { .context = context });
}

void
hf_selection_follow_frame (HfSelection *self, GstBuffer *frame)
{
  const HfMemoryType *type = self->gpu ? hf_memory_type_of_buffer (frame) : NULL;
  bool is_first = !self->has_seen_frame;

  self->has_seen_frame = true;
  if (!type || !type->locate)
    return;

  HfPlace place = type->locate (frame);
  GstHfContext *ours = GST_IS_HF_CONTEXT (place.context) ? GST_HF_CONTEXT (place.context) : NULL;
  if (self->output && self->output != (ours ? ours->origin_type : type))
    return;

  bool is_elsewhere = device_of (self, type, place.context) != self->gpu->device;
  /* Work on the frames' own stream needs no events, but frames may come on many streams, and a
   * move is costly: so only the first frame's stream is followed. */
  bool has_better_stream = is_first && place.stream && place.stream != self->gpu->origin.stream;
  if (ours && is_elsewhere && is_allowed (self, ours->device))
    move_to (self, ours);
  else if (!ours && (is_elsewhere || has_better_stream))
    move_into (self, type, place);
}

const HfMemoryType *
hf_selection_find_access (HfSelection *self, GstBuffer *buffer)
{
  const HfMemoryType *type = self->gpu ? hf_memory_type_of_buffer (buffer) : &hf_host_memory;

  return !type->locate || device_of (self, type, type->locate (buffer).context) == self->gpu->device
             ? type
             : &hf_host_memory;
}
