/* A caps event is checked by a query, which queues, tees and ghost pads pass on. So the event that
 * we refuse seldom reaches us, and the query looks like any other. What tells it from mere probing
 * is a link upstream whose source pad has caps that its sink pad has yet to accept. */
#include "gst/element/refusal.h"

#include <gst/base/gstbasetransform.h>

enum {
  MAX_LINKS = 32
};

static const struct {
  const char *field, *cure;
} cures[] = {
  { "interlace-mode", "Put deinterlace before it." },
  { "format", "Put videoconvert before it." },
  { "width", "Put videoscale before it." },
  { "height", "Put videoscale before it." },
};

static char *
explain (const GstCaps *caps, const GstCaps *template)
{
  const GstStructure *given = gst_caps_get_structure (caps, 0);
  const GstStructure *plain = gst_caps_get_structure (template, 0);

  if (!gst_structure_has_name (given, "video/x-raw"))
    return g_strdup_printf ("%s, only video/x-raw. Put decodebin before it.",
                            gst_structure_get_name (given));
  for (gsize i = 0; i < G_N_ELEMENTS (cures); i++) {
    const GValue *value = gst_structure_get_value (given, cures[i].field);
    const GValue *allowed = gst_structure_get_value (plain, cures[i].field);
    if (value && allowed && !gst_value_intersect (NULL, value, allowed)) {
      g_autofree char *text = gst_value_serialize (value), *choice = gst_value_serialize (allowed);
      g_auto (GStrv) parts = g_strsplit (choice, "(string)", -1);
      g_autofree char *bare = g_strjoinv ("", parts);
      return g_strdup_printf ("%s=%s, only %s. %s", cures[i].field, text, bare, cures[i].cure);
    }
  }

  g_autofree char *memory = gst_caps_features_to_string (gst_caps_get_features (caps, 0));
  return g_strdup_printf ("this format in %s. Put caps of plain video/x-raw before it, behind an "
                          "element that downloads such frames.",
                          memory);
}

/* Looks upstream for those caps, through elements that leave caps as they are. With NULL it looks
 * for any, and through converters too. */
static gboolean
has_caps_in_flight (GstPad *sink, const GstCaps *caps)
{
  g_autoptr (GstPad) pad = gst_object_ref (sink);

  for (int i = 0; i < MAX_LINKS; i++) {
    g_autoptr (GstPad) src = gst_pad_get_peer (pad);
    g_autoptr (GstCaps) sent = src ? gst_pad_get_current_caps (src) : NULL;
    g_autoptr (GstCaps) accepted = gst_pad_get_current_caps (pad);
    if (sent && !(accepted && gst_caps_is_equal (sent, accepted)))
      return !caps || gst_caps_is_equal (sent, caps);

    gst_object_unref (pad);
    pad = src ? gst_pad_get_single_internal_link (src) : NULL;
    g_autoptr (GstObject) owner = pad ? gst_pad_get_parent (pad) : NULL;
    if (!pad || !(GST_IS_PROXY_PAD (pad) || GST_PAD_IS_PROXY_CAPS (pad) ||
                  (!caps && GST_IS_BASE_TRANSFORM (owner))))
      break;
  }
  return FALSE;
}

/* A converter asks with a filter of all that it could make, and may try narrower ones too. None
 * changes the interlacing, so a filter that we refuse for that alone is a sure failure. */
static gboolean
is_all_interlaced (const GstCaps *filter, const GstCaps *template)
{
  const GValue *allowed =
      gst_structure_get_value (gst_caps_get_structure (template, 0), "interlace-mode");

  for (guint i = 0; i < gst_caps_get_size (filter); i++) {
    const GValue *mode =
        gst_structure_get_value (gst_caps_get_structure (filter, i), "interlace-mode");
    if (!mode || !allowed || gst_value_intersect (NULL, mode, allowed))
      return FALSE;
  }
  return gst_caps_get_size (filter) > 0;
}

static GstPadProbeReturn
watch_queries (GstPad *pad, GstPadProbeInfo *info, gpointer has_explained)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);
  gboolean is_accept = GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS;
  GstCaps *caps = NULL;

  if (is_accept)
    gst_query_parse_accept_caps (query, &caps);
  else if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    gst_query_parse_caps (query, &caps);
  if (!caps)
    return GST_PAD_PROBE_OK;

  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (pad);
  g_autoptr (GstElement) element = gst_pad_get_parent_element (pad);
  if (!(is_accept ? gst_caps_is_fixed (caps) && !gst_caps_can_intersect (caps, template)
                  : is_all_interlaced (caps, template))) {
    g_atomic_int_set ((int *) has_explained, FALSE);
  } else if (element && has_caps_in_flight (pad, is_accept ? caps : NULL) &&
             !g_atomic_int_exchange ((int *) has_explained, TRUE)) {
    g_autofree char *reason = explain (caps, template);
    GST_ELEMENT_ERROR (element, CORE, NEGOTIATION,
                       ("The pad %s does not take %s", GST_PAD_NAME (pad), reason),
                       ("The caps are %" GST_PTR_FORMAT, caps));
  }
  return GST_PAD_PROBE_OK;
}

void
hf_pad_explain_refusals (GstPad *pad)
{
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH,
                     watch_queries, g_new0 (int, 1), g_free);
}
