/* Brings layers' pictures and masks to the back end. One that comes again frame after frame, such
 * as a logo, is uploaded once and kept. For the streaming thread. */
#pragma once

#include "gst/element/base-transform.h"
#include "gst/library/metas.h"

G_BEGIN_DECLS

typedef struct HfReader HfReader;

HfReader *hf_reader_new (void);
void hf_reader_free (HfReader *self);

/* The image is valid for this frame. What is wrong with the picture itself is an error for which
 * hf_reader_blames_picture holds. */
gboolean hf_reader_read (HfReader *self, const HfFilterFrame *frame, const GstHfPicture *picture,
                         HfImage *image, GError **error);
gboolean hf_reader_blames_picture (const GError *error);

/* Lets go of whatever has not been read since the last call. */
void hf_reader_sweep (HfReader *self);

G_END_DECLS
