/* Properties that are simply fields of a GstObject.
 *
 *   hf_property_install (object_class, HF_FIELD (GstHfBlur, settings.sigma),
 *                        g_param_spec_double ("sigma", ..., HF_PARAM_CONTROLLABLE));
 *
 * The object's lock guards the fields, and each starts at its property's default. A class with
 * other properties too numbers those from 1, and its `default:` calls hf_property_set or _get. */
#pragma once

#include "gst/element/numbers.h"

G_BEGIN_DECLS

#define HF_PARAM_MUTABLE (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING)
#define HF_PARAM_CONTROLLABLE (HF_PARAM_MUTABLE | GST_PARAM_CONTROLLABLE)

typedef struct {
  guint offset, size;
} HfField;

#define HF_FIELD(Type, member) \
  ((HfField) { G_STRUCT_OFFSET (Type, member), sizeof (((Type *) NULL)->member) })

/* A field of a struct that is itself the field `outer`. */
static inline HfField
hf_field_within (HfField outer, HfField inner)
{
  return (HfField) { outer.offset + inner.offset, inner.size };
}

/* The field is a double, int, guint, guint64, enum, GQuark (for a string; 0 is NULL) or HfNumbers.
 * A boolean, or an enum of the values 0 and 1, may also be a bool. */
void hf_property_install (GObjectClass *klass, HfField field, GParamSpec *pspec);
guint hf_property_id (HfField field);
void hf_property_set (GObject *object, guint id, const GValue *value, GParamSpec *pspec);
void hf_property_get (GObject *object, guint id, GValue *value, GParamSpec *pspec);

/* For class_init: registers the type unless another class has. `values` is static. */
GType hf_enum_type (const char *name, const GEnumValue *values);
/* For an HfNumbers: a GstValueArray of integers and decimals in any mix. */
GParamSpec *hf_param_spec_numbers (const char *name, const char *nick, const char *blurb);

/* For the bool of the elements that sample through a matrix or a map. */
GParamSpec *hf_param_spec_antialias (void);

/* Sets the controlled properties for the frame's stream time, if it has one. */
void hf_run_controllers (GstObject *object, const GstSegment *segment, GstBuffer *frame);

G_END_DECLS
