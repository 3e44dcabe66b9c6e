/* The properties that hipwarp and hipremap share. */
#pragma once

#include "common/sample.h"
#include "gst/base/property.h"

G_BEGIN_DECLS

/* Installs method, border, border-color and alpha-mode, for the HfSampleParams at `params`. */
void hf_sample_install_properties (GObjectClass *klass, HfField params);

G_END_DECLS
