#include "gst/element/negotiation.h"

#include "gst/device/executor-private.h"

static GstBaseTransformClass *
wrapped_class (GstBaseTransform *self)
{
  return g_type_class_peek_parent (G_OBJECT_GET_CLASS (self));
}

static GstCaps *
copy_plain (const GstCaps *caps)
{
  GstCaps *plain = gst_caps_new_empty ();
  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    plain = gst_caps_merge_structure (plain, gst_structure_copy (gst_caps_get_structure (caps, i)));
  return plain;
}

static GstCaps *
transform_caps (GstBaseTransform *self, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) plain = copy_plain (caps);
  g_autoptr (GstCaps) result = wrapped_class (self)->transform_caps (self, direction, plain, NULL);

  if (hf_executor_settings_of (G_OBJECT (self))->is_hip)
    result = hf_caps_add_stock_memory (result);
  return filter ? gst_caps_intersect_full (filter, result, GST_CAPS_INTERSECT_FIRST)
                : g_steal_pointer (&result);
}

/* Gives the fixed caps that memory, and tells whether they are then among those allowed. */
static gboolean
try_feature (GstCaps *fixed, HfFeature feature, const GstCaps *allowed)
{
  gst_caps_set_features (fixed, 0, gst_caps_features_from_string (hf_feature_name (feature)));
  return gst_caps_can_intersect (fixed, allowed);
}

/* Stock memory goes only to a peer that names it: one that takes anything, such as a file sink,
 * cannot follow its strides, and plain frames stay on the device too. A frame keeps the stock
 * memory that it came in, and otherwise the peer's order decides. */
static void
choose_feature (GstCaps *fixed, HfFeature incoming, GstPad *pad, const GstCaps *allowed)
{
  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (pad, NULL);
  guint n_peer = gst_caps_get_size (peer);

  for (guint i = 0; i < n_peer && incoming != HF_FEATURE_NONE; i++)
    if (hf_feature_of (gst_caps_get_features (peer, i)) == incoming &&
        try_feature (fixed, incoming, allowed))
      return;
  for (guint i = 0; i < n_peer; i++)
    if (try_feature (fixed, hf_feature_of (gst_caps_get_features (peer, i)), allowed))
      return;
  for (HfFeature feature = HF_FEATURE_NONE; feature < HF_N_FEATURES; feature++)
    if (try_feature (fixed, feature, allowed))
      return;
}

static GstCaps *
fixate_caps (GstBaseTransform *self, GstPadDirection direction, GstCaps *caps, GstCaps *other)
{
  g_autoptr (GstCaps) allowed = other;
  g_autoptr (GstCaps) plain = copy_plain (caps);
  GstCaps *fixed = wrapped_class (self)->fixate_caps (self, direction, plain, copy_plain (allowed));

  for (guint i = 0; i < gst_caps_get_size (allowed) && gst_caps_is_fixed (fixed); i++) {
    if (hf_feature_of (gst_caps_get_features (allowed, i)) != HF_FEATURE_NONE) {
      fixed = gst_caps_make_writable (fixed);
      choose_feature (fixed, hf_feature_of (gst_caps_get_features (caps, 0)),
                      direction == GST_PAD_SINK ? self->srcpad : self->sinkpad, allowed);
      break;
    }
  }
  return fixed;
}

/* Takes the caps. */
static GstCaps *
put_first (GstCaps *caps, HfFeature feature)
{
  GstCaps *first = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    if (hf_feature_of (gst_caps_get_features (caps, i)) == feature)
      gst_caps_append (first, gst_caps_copy_nth (caps, i));
  return gst_caps_merge (first, caps);
}

/* hipupload and cudaupload offer plain memory too, and do nothing if it comes first in the answer.
 * Beside such an element, we work in its context. */
static void
welcome_stock_memory (GObject *element, GstQuery *query)
{
  HfFeature feature = hf_executor_feature_of (element);
  GstCaps *filter, *answer;

  gst_query_parse_caps (query, &filter);
  if (!filter || feature == HF_FEATURE_NONE)
    return;
  gst_query_parse_caps_result (query, &answer);
  g_autoptr (GstCaps) reordered = put_first (gst_caps_ref (answer), feature);
  gst_query_set_caps_result (query, reordered);
}

static gboolean
answer_query (GstBaseTransform *self, GstPadDirection direction, GstQuery *query)
{
  if (!wrapped_class (self)->query (self, direction, query))
    return FALSE;
  if (direction == GST_PAD_SINK && GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    welcome_stock_memory (G_OBJECT (self), query);
  return TRUE;
}

void
hf_negotiation_wrap (GstBaseTransformClass *twin_class)
{
  twin_class->transform_caps = transform_caps;
  twin_class->fixate_caps = fixate_caps;
  twin_class->query = answer_query;
}
