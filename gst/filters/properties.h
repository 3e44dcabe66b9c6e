/* The properties that several filters share. */
#pragma once

#include "common/resample.h"
#include "gst/element/property.h"

G_BEGIN_DECLS

/* For an HfBorder; `renormalize` adds the value that only scaling has. */
GParamSpec *hf_param_spec_border (HfBorder default_value, gboolean renormalize);
/* For a guint32. */
GParamSpec *hf_param_spec_border_color (void);
/* For a bool that is true when colour is weighted by alpha. */
GParamSpec *hf_param_spec_alpha_mode (void);

/* Installs method, border, border-color and alpha-mode, for the HfResampleParams at `params`. */
void hf_resample_install_properties (GObjectClass *klass, HfField params);

G_END_DECLS
