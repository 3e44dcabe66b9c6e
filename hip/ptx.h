/* NVIDIA's driver compiles all of the PTX that it is given, which takes a second for a file with a
 * dozen kernels, while a pipeline uses one or two of them. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Returns a copy without the other kernels, which the caller frees. */
char *hf_ptx_keep_kernel (const char *ptx, const char *name);

G_END_DECLS
