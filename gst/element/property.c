#include "gst/element/property.h"

/* A property's number says where its field is, and whether that is a bool. */
enum {
  FIRST_ID = 1 << 16
};

static gpointer
field_of (GObject *object, guint id)
{
  return G_STRUCT_MEMBER_P (object, (id - FIRST_ID) / 2);
}

static gboolean
is_bool (guint id)
{
  return id % 2;
}

guint
hf_property_id (HfField field)
{
  return FIRST_ID + 2 * field.offset + (field.size == sizeof (bool));
}

void
hf_property_install (GObjectClass *klass, HfField field, GParamSpec *pspec)
{
  if (!klass->set_property) {
    klass->set_property = hf_property_set;
    klass->get_property = hf_property_get;
  }
  if (pspec->flags & G_PARAM_WRITABLE)
    pspec->flags |= G_PARAM_CONSTRUCT;
  g_object_class_install_property (klass, hf_property_id (field), pspec);
}

GType
hf_enum_type (const char *name, const GEnumValue *values)
{
  GType type = g_type_from_name (name);
  return type ? type : g_enum_register_static (name, values);
}

static int
get_integer (const GValue *value)
{
  if (G_VALUE_HOLDS_ENUM (value))
    return g_value_get_enum (value);
  if (G_VALUE_HOLDS_BOOLEAN (value))
    return g_value_get_boolean (value);
  return G_VALUE_HOLDS_UINT (value) ? (int) g_value_get_uint (value) : g_value_get_int (value);
}

static void
set_integer (GValue *value, int integer)
{
  if (G_VALUE_HOLDS_ENUM (value))
    g_value_set_enum (value, integer);
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    g_value_set_boolean (value, integer);
  else if (G_VALUE_HOLDS_UINT (value))
    g_value_set_uint (value, integer);
  else
    g_value_set_int (value, integer);
}

static GQuark
get_quark (const GValue *value)
{
  const char *text = g_value_get_string (value);
  return text && text[0] ? g_quark_from_string (text) : 0;
}

void
hf_property_set (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  g_return_if_fail (id >= FIRST_ID);
  gpointer field = field_of (object, id);

  GST_OBJECT_LOCK (object);
  if (G_VALUE_HOLDS_DOUBLE (value))
    *(double *) field = g_value_get_double (value);
  else if (G_VALUE_HOLDS_UINT64 (value))
    *(guint64 *) field = g_value_get_uint64 (value);
  else if (G_VALUE_HOLDS_STRING (value))
    *(GQuark *) field = get_quark (value);
  else if (GST_VALUE_HOLDS_ARRAY (value))
    *(HfNumbers *) field = hf_numbers_from_value (value);
  else if (is_bool (id))
    *(bool *) field = get_integer (value);
  else
    *(int *) field = get_integer (value);
  GST_OBJECT_UNLOCK (object);
}

void
hf_property_get (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_return_if_fail (id >= FIRST_ID);
  gconstpointer field = field_of (object, id);

  GST_OBJECT_LOCK (object);
  if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, *(const double *) field);
  else if (G_VALUE_HOLDS_UINT64 (value))
    g_value_set_uint64 (value, *(const guint64 *) field);
  else if (G_VALUE_HOLDS_STRING (value))
    g_value_set_string (value, g_quark_to_string (*(const GQuark *) field));
  else if (GST_VALUE_HOLDS_ARRAY (value))
    hf_numbers_to_value (field, value);
  else
    set_integer (value, is_bool (id) ? *(const bool *) field : *(const int *) field);
  GST_OBJECT_UNLOCK (object);
}

GParamSpec *
hf_param_spec_numbers (const char *name, const char *nick, const char *blurb)
{
  /* No element type is named, since one would refuse either integers or decimals. */
  return gst_param_spec_array (name, nick, blurb, NULL, HF_PARAM_MUTABLE);
}

GParamSpec *
hf_param_spec_antialias (void)
{
  return g_param_spec_boolean ("antialias", "Antialias",
                               "Where the picture shrinks, average all that each pixel covers",
                               FALSE, HF_PARAM_MUTABLE);
}

void
hf_run_controllers (GstObject *object, const GstSegment *segment, GstBuffer *frame)
{
  if (segment->format != GST_FORMAT_TIME)
    return;
  GstClockTime time = gst_segment_to_stream_time (segment, GST_FORMAT_TIME, GST_BUFFER_PTS (frame));
  if (GST_CLOCK_TIME_IS_VALID (time))
    gst_object_sync_values (object, time);
}
