/* The soft box that fades a layer's edges. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* One value for each column, then one for each row; the box is their product. `softness` is the
 * layer's shorter side times its feather, halved and rounded down. Free with g_free. */
float *hf_feather_new (int width, int height, int softness);

G_END_DECLS
