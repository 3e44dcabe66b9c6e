#include "gst/mixer/mixer-pad.h"

enum {
  OPERATOR_SOURCE,
  OPERATOR_OVER,
  OPERATOR_ADD,
};

G_DEFINE_FINAL_TYPE (GstHfMixerPad, gst_hf_mixer_pad, GST_TYPE_VIDEO_AGGREGATOR_PAD)

HfOperator
hf_mixer_pad_get_operator (GstHfMixerPad *self)
{
  static const HfOperator operators[] = { [OPERATOR_SOURCE] = HF_OPERATOR_SOURCE,
                                          [OPERATOR_OVER] = HF_OPERATOR_OVER,
                                          [OPERATOR_ADD] = HF_OPERATOR_ADD };

  GST_OBJECT_LOCK (self);
  HfOperator operation = operators[self->operation];
  GST_OBJECT_UNLOCK (self);
  return operation;
}

gboolean
hf_mixer_pad_get_layer (GstHfMixerPad *self, bool zero_size_is_unscaled, GstHfLayer *layer,
                        GError **error)
{
  GST_OBJECT_LOCK (self);
  HfPlacement placement = self->placement;
  HfBlending blending = self->blending;
  GST_OBJECT_UNLOCK (self);

  if (!hf_placement_apply (&placement, layer, error) ||
      !hf_blending_apply (&blending, layer, error))
    return FALSE;
  if (layer->has_rect && !zero_size_is_unscaled &&
      (placement.rect.width == 0 || placement.rect.height == 0))
    layer->alpha = 0;
  return TRUE;
}

gboolean
hf_mixer_pad_navigate (GstHfMixerPad *self, GstEvent *event)
{
  HfPoint point;
  if (!gst_navigation_event_get_coordinates (event, &point.x, &point.y))
    return gst_pad_push_event (GST_PAD (self), gst_event_ref (event));

  GST_OBJECT_LOCK (self);
  HfGeometry geometry = self->geometry;
  GST_OBJECT_UNLOCK (self);
  HfRect shown = geometry.picture;
  if (point.x < shown.x || point.y < shown.y || point.x >= shown.x + shown.width ||
      point.y >= shown.y + shown.height)
    return FALSE;

  point = hf_matrix_apply (geometry.to_input, (HfPoint) { point.x - 0.5, point.y - 0.5 });
  event = gst_event_copy (event);
  gst_navigation_event_set_coordinates (event, point.x + 0.5, point.y + 0.5);
  return gst_pad_push_event (GST_PAD (self), event);
}

static void
gst_hf_mixer_pad_class_init (GstHfMixerPadClass *klass)
{
  static const GEnumValue operators[] = {
    { OPERATOR_SOURCE, "Replace what lies below", "source" },
    { OPERATOR_OVER, "Blend over what lies below", "over" },
    { OPERATOR_ADD, "Likewise, but add the alphas", "add" },
    { 0 },
  };
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  hf_placement_install (object_class, HF_FIELD (GstHfMixerPad, placement), -1);
  hf_framing_install_crop (object_class, HF_FIELD (GstHfMixerPad, placement.framing));
  hf_blending_install (object_class, HF_FIELD (GstHfMixerPad, blending));
  hf_property_install (object_class, HF_FIELD (GstHfMixerPad, operation),
                       g_param_spec_enum ("operator", "Operator",
                                          "How the input goes on what lies below",
                                          g_enum_register_static ("GstHfMixerOperator", operators),
                                          OPERATOR_OVER, HF_PARAM_CONTROLLABLE));
  GST_VIDEO_AGGREGATOR_PAD_CLASS (klass)->prepare_frame = NULL;
}

static void
gst_hf_mixer_pad_init (GstHfMixerPad *self)
{
  GST_PAD_SET_ACCEPT_INTERSECT (self);
  GST_PAD_SET_ACCEPT_TEMPLATE (self);
}
