/* The libraries that the CPU back end is timed beside. Each is built in only where it was found. */
#pragma once

#include "tests/benchmarks/work.h"

/* Scales RGBA, GRAY8 or NV12, or converts between BGRA and NV12 of one size. */
Worker *libyuv_worker_new (const Work *work);
/* Scales GRAY8 or I420, always antialiased. Rows must be aligned to 64 bytes. */
Worker *zimg_worker_new (const Work *work, const HfFormat *format);
