#include "gst/mux/link-check.h"

enum {
  PATIENCE = 2, /* seconds */
};

typedef struct {
  GstPad *pad;
  int seconds; /* for which nothing could have linked the pad */
} Check;

static void
check_free (gpointer data)
{
  Check *check = data;
  gst_object_unref (check->pad);
  g_free (check);
}

static gboolean
is_unlinked (GstElement *element, GstPad *pad, gpointer any_linked)
{
  *(gboolean *) any_linked = gst_pad_is_linked (pad);
  return !*(gboolean *) any_linked;
}

/* 0 for an element that has "sometimes" source pads, and has linked none yet. */
static int
find_pads_to_come (gconstpointer item, gconstpointer unused)
{
  GstElement *element = g_value_get_object (item);
  gboolean adds_pads = FALSE, any_linked = FALSE;
  for (const GList *link = gst_element_get_pad_template_list (element); link; link = link->next)
    adds_pads |= GST_PAD_TEMPLATE_DIRECTION (link->data) == GST_PAD_SRC &&
                 GST_PAD_TEMPLATE_PRESENCE (link->data) == GST_PAD_SOMETIMES;
  gst_element_foreach_src_pad (element, is_unlinked, &any_linked);
  return !adds_pads || any_linked;
}

static gboolean
has_pads_to_come (GstElement *element)
{
  g_autoptr (GstObject) top = gst_object_ref (element);
  for (GstObject *parent; (parent = gst_object_get_parent (top)); top = parent)
    gst_object_unref (top);
  if (!GST_IS_BIN (top))
    return FALSE;

  g_autoptr (GstIterator) elements = gst_bin_iterate_recurse (GST_BIN (top));
  g_auto (GValue) found = G_VALUE_INIT;
  return gst_iterator_find_custom (elements, find_pads_to_come, &found, NULL);
}

static gboolean
tick (GstClock *clock, GstClockTime time, GstClockID id, gpointer data)
{
  Check *check = data;
  g_autoptr (GstElement) element = gst_pad_get_parent_element (check->pad);
  /* Caps remain on a pad whose source is being replaced. */
  if (!element || gst_pad_is_linked (check->pad) || gst_pad_has_current_caps (check->pad)) {
    gst_clock_id_unschedule (id);
    return TRUE;
  }

  check->seconds = has_pads_to_come (element) ? 0 : check->seconds + 1;
  if (check->seconds == PATIENCE) {
    gst_clock_id_unschedule (id);
    GST_ELEMENT_ERROR (
        element, CORE, PAD,
        ("Nothing is linked to the pad %s, so no frame can flow. Link the video to %s.%s",
         GST_PAD_NAME (check->pad), GST_ELEMENT_NAME (element), GST_PAD_NAME (check->pad)),
        (NULL));
  }
  return TRUE;
}

GstClockID
hf_link_check_start (GstPad *pad)
{
  g_autoptr (GstClock) clock = gst_system_clock_obtain ();
  GstClockID id =
      gst_clock_new_periodic_id (clock, gst_clock_get_time (clock) + GST_SECOND, GST_SECOND);
  Check *check = g_new0 (Check, 1);
  check->pad = gst_object_ref (pad);
  gst_clock_id_wait_async (id, tick, check, check_free);
  return id;
}

void
hf_link_check_stop (GstClockID check)
{
  gst_clock_id_unschedule (check);
  gst_clock_id_unref (check);
}
