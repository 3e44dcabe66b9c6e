#include "gst/element/negotiation.h"

#include "gst/element/base-transform.h"
#include "gst/interop/memory-types.h"

static GstBaseTransformClass *
wrapped_class (GstBaseTransform *self)
{
  return g_type_class_peek_parent (G_OBJECT_GET_CLASS (self));
}

GstCaps *
hf_caps_copy_plain (const GstCaps *caps)
{
  GstCaps *plain = gst_caps_new_empty ();
  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    plain = gst_caps_merge_structure (plain, gst_structure_copy (gst_caps_get_structure (caps, i)));
  return plain;
}

/* For those structures of `caps` that have the feature of overlays, or those that lack it. */
static GstCaps *
transform_part (GstBaseTransform *self, GstPadDirection direction, GstCaps *caps, bool has_overlays)
{
  g_autoptr (GstCaps) plain = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    if (hf_caps_have_overlays (caps, i) == has_overlays)
      plain =
          gst_caps_merge_structure (plain, gst_structure_copy (gst_caps_get_structure (caps, i)));
  if (gst_caps_is_empty (plain))
    return g_steal_pointer (&plain);
  GstCaps *result = wrapped_class (self)->transform_caps (self, direction, plain, NULL);
  return hf_executor_of (self)->settings->is_hip ? hf_caps_add_memory_types (result) : result;
}

static GstCaps *
transform_caps (GstBaseTransform *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  HfOverlayUse use = GST_HF_BASE_TRANSFORM_GET_CLASS (self)->overlays;
  g_autoptr (GstCaps) result = transform_part (self, direction, caps, false);
  GstCaps *rest = transform_part (self, direction, caps, true);

  result =
      gst_caps_merge (result, use == HF_OVERLAYS_PASS_ON ? hf_caps_require_overlays (rest) : rest);
  if (use == HF_OVERLAYS_DRAW && direction == GST_PAD_SRC)
    result = hf_caps_allow_overlays (result);
  return filter ? gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&result);
}

/* Gives the fixed caps that memory, and tells whether they are then among those allowed. They get
 * the feature of overlays only if they must. */
static gboolean
try_memory (GstCaps *fixed, const HfMemoryType *type, const GstCaps *allowed)
{
  gst_caps_set_features (fixed, 0, gst_caps_features_from_string (hf_memory_type_get_name (type)));
  return gst_caps_can_intersect (fixed, allowed) ||
         gst_caps_can_intersect (hf_caps_require_overlays (fixed), allowed);
}

/* Device memory goes only to a peer that names it: one that takes anything, such as a file sink,
 * cannot follow its strides, and plain frames stay on the device too. A frame keeps the
 * memory that it came in, and otherwise the peer's order decides. */
static void
choose_memory (GstCaps *fixed, const HfMemoryType *incoming, GstPad *pad, const GstCaps *allowed)
{
  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (pad, NULL);
  guint n_peer = gst_caps_get_size (peer);

  for (guint i = 0; i < n_peer && incoming != &hf_host_memory; i++)
    if (hf_memory_type_of_caps (peer, i) == incoming && try_memory (fixed, incoming, allowed))
      return;
  for (guint i = 0; i < n_peer; i++)
    if (try_memory (fixed, hf_memory_type_of_caps (peer, i), allowed))
      return;
  if (try_memory (fixed, &hf_host_memory, allowed))
    return;
  for (const HfMemoryType *const *type = hf_memory_types; *type; type++)
    if (try_memory (fixed, *type, allowed))
      return;
}

GstCaps *
hf_fixate_memory (GstCaps *fixed, const GstCaps *incoming, GstPad *pad, const GstCaps *allowed)
{
  for (guint i = 0; i < gst_caps_get_size (allowed) && gst_caps_is_fixed (fixed); i++) {
    if (hf_memory_type_of_caps (allowed, i) != &hf_host_memory ||
        hf_caps_have_overlays (allowed, i)) {
      fixed = gst_caps_make_writable (fixed);
      choose_memory (fixed, hf_memory_type_of_caps (incoming, 0), pad, allowed);
      break;
    }
  }
  return fixed;
}

static GstCaps *
fixate_caps (GstBaseTransform *self, GstPadDirection direction, GstCaps *caps, GstCaps *other)
{
  g_autoptr (GstCaps) allowed = other;
  g_autoptr (GstCaps) plain = hf_caps_copy_plain (caps);

  /* Caps that leave the field out are progressive, whatever the peer would like. */
  if (!gst_structure_has_field (gst_caps_get_structure (caps, 0), "interlace-mode")) {
    g_autoptr (GstCaps) progressive =
        gst_caps_from_string ("video/x-raw(ANY), interlace-mode = " HF_PROGRESSIVE);
    gst_caps_take (&allowed,
                   gst_caps_intersect_full (allowed, progressive, GST_CAPS_INTERSECT_FIRST));
    if (gst_caps_is_empty (allowed))
      return g_steal_pointer (&allowed);
  }
  GstCaps *fixed =
      wrapped_class (self)->fixate_caps (self, direction, plain, hf_caps_copy_plain (allowed));
  return hf_fixate_memory (fixed, caps, direction == GST_PAD_SINK ? self->srcpad : self->sinkpad,
                           allowed);
}

/* Takes the caps. */
static GstCaps *
put_first (GstCaps *caps, const HfMemoryType *type)
{
  GstCaps *first = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    if (hf_memory_type_of_caps (caps, i) == type)
      gst_caps_append (first, gst_caps_copy_nth (caps, i));
  return gst_caps_merge (first, caps);
}

/* hipupload and cudaupload offer plain memory too, and upload nothing if that comes first in the
 * answer. An element that works in their context has one of them as a neighbour, so it asks for
 * their memory first. */
void
hf_sort_sink_caps (GstElement *element, GstQuery *query)
{
  g_autoptr (GstHfContext) gpu = hf_selection_ref_gpu (&hf_executor_of (element)->selection);
  GstCaps *filter, *answer;

  gst_query_parse_caps (query, &filter);
  gst_query_parse_caps_result (query, &answer);
  g_autoptr (GstCaps) sorted = hf_caps_prefer_common_formats (gst_caps_ref (answer));
  if (filter && gpu && gpu->origin_type)
    sorted = put_first (sorted, gpu->origin_type);
  gst_query_set_caps_result (query, sorted);
}

static gboolean
answer_query (GstBaseTransform *self, GstPadDirection direction, GstQuery *query)
{
  if (!wrapped_class (self)->query (self, direction, query))
    return FALSE;
  if (direction == GST_PAD_SINK && GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    hf_sort_sink_caps (GST_ELEMENT (self), query);
  return TRUE;
}

void
hf_negotiation_wrap (GstBaseTransformClass *twin_class)
{
  twin_class->transform_caps = transform_caps;
  twin_class->fixate_caps = fixate_caps;
  twin_class->query = answer_query;
}
