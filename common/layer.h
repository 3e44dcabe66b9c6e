/* Images as the jobs of pixel/layer.h describe them, for pasting and for cutting. */
#pragma once

#include "common/image.h"
#include "common/pixel/layer.h"

G_BEGIN_DECLS

HfPicture hf_picture_from_image (const HfImage *image);
HfCanvas hf_canvas_from_image (const HfImage *image);
HfColorMap hf_color_map_between (const HfFormat *picture, const HfFormat *canvas);

G_END_DECLS
