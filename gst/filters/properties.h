/* The properties that several filters share. */
#pragma once

#include "common/resample.h"
#include "common/scale-axis.h"
#include "gst/element/property.h"

G_BEGIN_DECLS

/* For an HfBorder; `renormalize` adds the value that only scaling has. */
void hf_border_install (GObjectClass *klass, HfField field, HfBorder default_value,
                        gboolean renormalize);
/* For a guint32. */
void hf_border_color_install (GObjectClass *klass, HfField field);
/* For a bool that is true when colour is weighted by alpha. */
void hf_alpha_mode_install (GObjectClass *klass, HfField field);
/* For an HfScaleMethod and a bool. */
void hf_scale_method_install (GObjectClass *klass, HfField method, HfField antialias);

/* Installs the properties of the HfResampleParams at `params`. */
void hf_resample_install_properties (GObjectClass *klass, HfField params);

G_END_DECLS
