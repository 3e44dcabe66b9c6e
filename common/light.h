/* The plan for converting light between PQ, HLG and SDR, and between primaries. pixel/recolor.h has
 * the arithmetic. */
#pragma once

#include "common/passes.h"
#include "common/pixel/light.h"

G_BEGIN_DECLS

typedef struct HfLightPlan HfLightPlan;

HfLightPlan *hf_light_plan_new (const HfLighting *in, const HfLighting *out);
void hf_light_plan_free (HfLightPlan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfLightPlan, hf_light_plan_free)

/* For a job of `passes`, with tables that their back end can read. */
HfLight hf_light_plan_share (HfLightPlan *self, HfPasses *passes);

/* Converts one sRGB colour, as signals from 0 to 1, in float64. */
void hf_light_from_srgb (const HfLighting *out, double signal[3]);

G_END_DECLS
