#include "gst/filters/map-properties.h"

#include "gst/element/property.h"

enum {
  PROP_LOCATION = 1,
  PROP_LOCATION_Y,
  PROP_DATA,
  PROP_FRACTION_BITS,
  PROP_LENS_MODEL,
};

struct HfMapProperties {
  /* Held while a file is read, so that maps arrive in the order in which they were named. */
  GMutex lock;
  char *location, *location_y;
  GBytes *data;
  int fraction_bits;
  HfLensModel lens_model;
  bool started;

  /* Atomic, since the streaming thread must not wait for that lock. */
  gint changed;
  HfMap *reloaded;
};

void
hf_map_properties_install (GObjectClass *klass)
{
  static const GEnumValue models[] = {
    { HF_LENS_AUTO, "As the calibration says", "auto" },
    { HF_LENS_PINHOLE, "Pinhole, with 4, 5 or 8 coefficients", "pinhole" },
    { HF_LENS_FISHEYE, "Fisheye (equidistant), with 4 coefficients", "fisheye" },
    { 0 },
  };

  g_object_class_install_property (
      klass, PROP_LOCATION,
      g_param_spec_string ("location", "Location",
                           "A map (.npy), the x half of a pair (.npy or PGM), or a camera "
                           "calibration (OpenCV or ROS); setting it unsets data",
                           NULL, HF_PARAM_MUTABLE));
  g_object_class_install_property (klass, PROP_LOCATION_Y,
                                   g_param_spec_string ("location-y", "Location of y",
                                                        "The y half of a pair of maps", NULL,
                                                        HF_PARAM_MUTABLE));
  g_object_class_install_property (
      klass, PROP_DATA,
      g_param_spec_boxed ("data", "Data",
                          "The contents of a file such as location names; setting it unsets "
                          "location",
                          G_TYPE_BYTES, HF_PARAM_MUTABLE));
  g_object_class_install_property (
      klass, PROP_FRACTION_BITS,
      g_param_spec_int ("fraction-bits", "Fraction bits",
                        "How many low bits of an integer map's values are a fraction", 0,
                        HF_MAP_MAX_FRACTION_BITS, 0, HF_PARAM_MUTABLE));
  g_object_class_install_property (
      klass, PROP_LENS_MODEL,
      g_param_spec_enum ("lens-model", "Lens model", "What a calibration's coefficients mean",
                         g_enum_register_static ("GstHfLensModel", models), HF_LENS_AUTO,
                         HF_PARAM_MUTABLE));
}

HfMapProperties *
hf_map_properties_new (void)
{
  HfMapProperties *self = g_new0 (HfMapProperties, 1);
  g_mutex_init (&self->lock);
  return self;
}

void
hf_map_properties_free (HfMapProperties *self)
{
  hf_map_properties_stop (self);
  g_free (self->location);
  g_free (self->location_y);
  g_bytes_unref (self->data);
  g_mutex_clear (&self->lock);
  g_free (self);
}

gboolean
hf_map_properties_set (HfMapProperties *self, guint id, const GValue *value)
{
  if (id > PROP_LENS_MODEL)
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  switch (id) {
    case PROP_LOCATION:
      g_free (self->location);
      self->location = g_value_dup_string (value);
      if (self->location)
        g_clear_pointer (&self->data, g_bytes_unref);
      break;
    case PROP_LOCATION_Y:
      g_free (self->location_y);
      self->location_y = g_value_dup_string (value);
      break;
    case PROP_DATA:
      g_bytes_unref (self->data);
      self->data = g_value_dup_boxed (value);
      if (self->data)
        g_clear_pointer (&self->location, g_free);
      break;
    case PROP_FRACTION_BITS:
      self->fraction_bits = g_value_get_int (value);
      break;
    default:
      self->lens_model = g_value_get_enum (value);
  }
  g_atomic_int_set (&self->changed, TRUE);
  return TRUE;
}

gboolean
hf_map_properties_get (HfMapProperties *self, guint id, GValue *value)
{
  if (id > PROP_LENS_MODEL)
    return FALSE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  switch (id) {
    case PROP_LOCATION:
      g_value_set_string (value, self->location);
      break;
    case PROP_LOCATION_Y:
      g_value_set_string (value, self->location_y);
      break;
    case PROP_DATA:
      g_value_set_boxed (value, self->data);
      break;
    case PROP_FRACTION_BITS:
      g_value_set_int (value, self->fraction_bits);
      break;
    default:
      g_value_set_enum (value, self->lens_model);
  }
  return TRUE;
}

static HfMap *
load (HfMapProperties *self, GError **error)
{
  HfMapSource source = {
    .location = self->location,
    .data = self->data,
    .location_y = self->location_y,
    .fraction_bits = self->fraction_bits,
    .lens_model = self->lens_model,
  };
  g_atomic_int_set (&self->changed, FALSE);
  return hf_map_load (&source, error);
}

static void
offer (HfMapProperties *self, HfMap *map)
{
  HfMap *untaken = g_atomic_pointer_exchange (&self->reloaded, map);
  if (untaken)
    hf_map_unref (untaken);
}

HfMap *
hf_map_properties_start (HfMapProperties *self, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  HfMap *map = load (self, error);
  self->started = map != NULL;
  return map;
}

void
hf_map_properties_stop (HfMapProperties *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  self->started = false;
  offer (self, NULL);
}

gboolean
hf_map_properties_reload (HfMapProperties *self, GError **error)
{
  if (!g_atomic_int_get (&self->changed))
    return TRUE;

  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  if (!self->started || !g_atomic_int_get (&self->changed))
    return TRUE;
  HfMap *map = load (self, error);
  if (map)
    offer (self, map);
  return map != NULL;
}

HfMap *
hf_map_properties_take_new (HfMapProperties *self)
{
  return g_atomic_pointer_exchange (&self->reloaded, NULL);
}
