/* Properties that are simply fields of a GstObject, and those that several elements share.
 *
 *   object_class->set_property = hf_property_set;
 *   object_class->get_property = hf_property_get;
 *   hf_property_install (object_class, HF_FIELD (GstHfBlur, settings.sigma),
 *                        g_param_spec_double ("sigma", ..., HF_PARAM_CONTROLLABLE));
 *
 * The object's lock guards the fields, and each starts at its property's default. A class with
 * other properties too numbers those from 1 and passes the rest on in its `default:`. */
#pragma once

#include "common/matrix.h"

#include <gst/gst.h>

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

/* The field is a double, int, guint, enum, GQuark (for a string; 0 is NULL) or HfNumbers. A
 * boolean, or an enum of the values 0 and 1, may also be a bool. */
void hf_property_install (GObjectClass *klass, HfField field, GParamSpec *pspec);
void hf_property_set (GObject *object, guint id, const GValue *value, GParamSpec *pspec);
void hf_property_get (GObject *object, guint id, GValue *value, GParamSpec *pspec);

/* Sets the controlled properties for the frame's stream time, if it has one. */
void hf_run_controllers (GstObject *object, const GstSegment *segment, GstBuffer *frame);

/* For an HfBorder; `renormalize` adds the value that only scaling has. */
GParamSpec *hf_param_spec_border (HfBorder default_value, gboolean renormalize);
/* For a guint32. */
GParamSpec *hf_param_spec_border_color (void);
/* For a bool that is true when colour is weighted by alpha. */
GParamSpec *hf_param_spec_alpha_mode (void);

enum {
  HF_MAX_NUMBERS = 10
};

/* A list as the user gave it, right or wrong: what was no number is NaN, and `count` may exceed
 * what is kept. A count of 0 is unset. */
typedef struct {
  int count;
  double values[HF_MAX_NUMBERS];
} HfNumbers;

/* For an HfNumbers: a GstValueArray of integers and decimals in any mix. */
GParamSpec *hf_param_spec_numbers (const char *name, const char *nick, const char *blurb);
/* Reads a GstValueArray or a GstValueList; anything else counts as one thing that is no number. */
HfNumbers hf_numbers_from_value (const GValue *value);
/* `value` holds an empty GstValueArray. */
void hf_numbers_to_value (const HfNumbers *self, GValue *value);

/* Each of these fails with an error that names the property `name`. */

/* Exactly `count` finite numbers; `meaning` tells the user which, as in "x, y, width, height". */
gboolean hf_numbers_check (const HfNumbers *self, const char *name, int count, const char *meaning,
                           GError **error);
/* Six or nine numbers; unset gives the identity. */
gboolean hf_numbers_to_matrix (const HfNumbers *self, const char *name, HfMatrix *matrix,
                               GError **error);
/* Four numbers, rounded, with a positive size; unset gives all zero. */
gboolean hf_numbers_to_rect (const HfNumbers *self, const char *name, HfRect *rect, GError **error);

G_END_DECLS
