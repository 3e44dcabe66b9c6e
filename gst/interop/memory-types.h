/* The table of the types of memory that frames come in, each with a file of its own in this folder.
 * gst/memory/frame-map.h has their methods. Any thread may call. */
#pragma once

#include "gst/memory/frame-map.h"

G_BEGIN_DECLS

extern const HfMemoryType hf_host_memory, hf_mirrored_memory;
extern HfMemoryType hf_cuda_memory, hf_hip_memory; /* completed as their libraries load */

/* In the order in which they are tried, up to a NULL. Host memory is the last, and takes the rest.
 */
extern const HfMemoryType *const hf_memory_types[];

gboolean hf_memory_type_is_installed (const HfMemoryType *type);
/* Its caps feature, or that of plain caps. */
const char *hf_memory_type_get_name (const HfMemoryType *type);

const HfMemoryType *hf_memory_type_of_buffer (GstBuffer *buffer);
/* The type that structure `index` promises; host memory for plain caps and for ANY. */
const HfMemoryType *hf_memory_type_of_caps (const GstCaps *caps, guint index);

/* Takes plain caps, and appends what of them each installed type with a caps feature can hold. */
GstCaps *hf_caps_add_memory_types (GstCaps *caps);

G_END_DECLS
