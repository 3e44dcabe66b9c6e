/* NVIDIA's NPP as a contender, declared here so that building needs no CUDA. */
#include "hip/stream.h"
#include "tests/benchmarks/kernels/workers.h"

#include <gmodule.h>
#include <math.h>

enum {
  NPP_LINEAR = 2,
  NPP_CUBIC = 4,
  NPP_SUPER = 8,
  NPP_LANCZOS = 16,
  NPP_REPLICATE = 2,
  NPP_MASK_5X5 = 201,
  NPP_MASK_15X15 = 800,
};

/* The ways to a Gaussian. The fixed masks have a sigma of their own, and are timed all the same. */
enum {
  ROW_AND_COLUMN,
  ADVANCED,
  FIXED_MASK
};

typedef struct {
  gpointer stream;
  int device, multiprocessors, multiprocessor_threads, block_threads;
  gsize block_shared_bytes;
  int capability[2];
  unsigned stream_flags;
  int reserved;
} Context;

typedef struct {
  int x, y;
} Point;

typedef int (*Resize) (const void *, int, Size, HfRect, void *, int, Size, HfRect, int, Context);
typedef int (*Warp) (const void *, Size, int, HfRect, void *, int, HfRect, const double *, int,
                     Context);
typedef int (*Remap) (const void *, Size, int, HfRect, const void *, int, const void *, int, void *,
                      int, Size, int, Context);
typedef int (*Convolve) (const void *, int, Size, Point, void *, int, Size, const void *, int, int,
                         int, Context);
typedef int (*Advanced) (const void *, int, Size, Point, void *, int, Size, int, const void *, int,
                         Context);
typedef int (*Fixed) (const void *, int, Size, Point, void *, int, Size, int, int, Context);

typedef struct {
  Worker parent;
  const Work *work;
  int variant, radius;
  Context context;
  gpointer routines[2];
  HfDeviceBuffer *table;   /* a Gaussian, or the x map and then the y map */
  HfDeviceBuffer *between; /* a frame */
} NppWorker;

static gpointer
find_symbol (const char *library, const char *name)
{
  g_autofree char *file = g_strdup_printf ("lib%s.so", library);
  GModule *module = g_module_open (file, G_MODULE_BIND_LAZY);
  gpointer symbol = NULL;
  return module && g_module_symbol (module, name, &symbol) ? symbol : NULL;
}

const char *
npp_name (void)
{
  static char name[32];
  const int *(*get_version) (void) = find_symbol ("nppc", "nppGetLibVersion");
  if (get_version)
    g_snprintf (name, sizeof name, "NPP %d.%d", get_version ()[0], get_version ()[1]);
  return name;
}

static int
device_attribute (int attribute, int device)
{
  static int (*get) (int *, int, int);
  int value = 0;
  if (!get)
    get = find_symbol ("cuda", "cuDeviceGetAttribute");
  if (!get || get (&value, attribute, device) != 0)
    g_error ("NPP needs attribute %d of the device, and the driver does not give it", attribute);
  return value;
}

static Context
context_for (HfStream *stream)
{
  enum {
    BLOCK_THREADS = 1,
    BLOCK_SHARED = 8,
    UNIT_THREADS = 39,
    MAJOR = 75,
    MINOR = 76,
    NON_BLOCKING = 1
  };
  int id = hf_device_get_id (hf_stream_get_device (stream));
  return (Context) {
    .stream = hf_stream_get_handle (stream),
    .device = id,
    .multiprocessors = hf_stream_get_traits (stream)->compute_units,
    .multiprocessor_threads = device_attribute (UNIT_THREADS, id),
    .block_threads = device_attribute (BLOCK_THREADS, id),
    .block_shared_bytes = device_attribute (BLOCK_SHARED, id),
    .capability = { device_attribute (MAJOR, id), device_attribute (MINOR, id) },
    .stream_flags = NON_BLOCKING,
  };
}

static int
blur (const NppWorker *self, const HfPlane *src, const HfPlane *dst)
{
  const void *weights = hf_device_buffer_get_address (self->table);
  Size size = self->work->in;
  Point origin = { 0, 0 };
  int taps = 2 * self->radius + 1;

  if (self->variant == FIXED_MASK)
    return ((Fixed) self->routines[0]) (
        src->data, src->stride, size, origin, dst->data, dst->stride, size,
        taps == 5 ? NPP_MASK_5X5 : NPP_MASK_15X15, NPP_REPLICATE, self->context);
  if (self->variant == ADVANCED)
    return ((Advanced) self->routines[0]) (src->data, src->stride, size, origin, dst->data,
                                           dst->stride, size, taps, weights, NPP_REPLICATE,
                                           self->context);

  uint8_t *between = hf_device_buffer_get_address (self->between);
  int status = ((Convolve) self->routines[0]) (src->data, src->stride, size, origin, between,
                                               src->stride, size, weights, taps, self->radius,
                                               NPP_REPLICATE, self->context);
  return status != 0 ? status
                     : ((Convolve) self->routines[1]) (between, src->stride, size, origin,
                                                       dst->data, dst->stride, size, weights, taps,
                                                       self->radius, NPP_REPLICATE, self->context);
}

static void
npp_worker_run (Worker *worker, const HfImage *src_image, const HfImage *dst_image)
{
  static const int scale_methods[] = { [HF_SCALE_BILINEAR] = NPP_LINEAR,
                                       [HF_SCALE_AREA] = NPP_SUPER,
                                       [HF_SCALE_BICUBIC] = NPP_CUBIC,
                                       [HF_SCALE_LANCZOS] = NPP_LANCZOS };
  const NppWorker *self = (NppWorker *) worker;
  const Work *work = self->work;
  const HfPlane *src = &src_image->planes[0], *dst = &dst_image->planes[0];
  HfRect in = { 0, 0, src->width, src->height }, out = { 0, 0, dst->width, dst->height };
  int method = work->resample_method == HF_RESAMPLE_BICUBIC ? NPP_CUBIC : NPP_LINEAR, status;

  if (work->kind == WORK_SCALE) {
    status = ((Resize) self->routines[0]) (src->data, src->stride, work->in, in, dst->data,
                                           dst->stride, work->out, out,
                                           scale_methods[work->scale_method], self->context);
  } else if (work->kind == WORK_WARP) {
    HfMatrix matrix = work_get_matrix (work);
    status = ((Warp) self->routines[0]) (src->data, work->in, src->stride, in, dst->data,
                                         dst->stride, out, matrix.m, method, self->context);
  } else if (work->kind == WORK_REMAP) {
    const float *x = (const float *) hf_device_buffer_get_address (self->table);
    int step = out.width * (int) sizeof *x;
    status = ((Remap) self->routines[0]) (src->data, work->in, src->stride, in, x, step,
                                          x + out.width * out.height, step, dst->data, dst->stride,
                                          work->out, method, self->context);
  } else {
    status = blur (self, src, dst);
  }
  if (status < 0)
    g_error ("%s: NPP fails with status %d", work->name, status);
}

static void
npp_worker_free (Worker *worker)
{
  NppWorker *self = (NppWorker *) worker;
  g_clear_pointer (&self->table, hf_device_buffer_free);
  g_clear_pointer (&self->between, hf_device_buffer_free);
  g_free (self);
}

static HfDeviceBuffer *
table_new (HfStream *stream, const void *contents, gsize size)
{
  GError *error = NULL;
  HfDeviceBuffer *table = hf_device_buffer_new (stream, contents, size, &error);
  g_assert_no_error (error);
  return table;
}

static HfDeviceBuffer *
gaussian_new (HfStream *stream, double sigma, int radius)
{
  g_autofree float *weights = g_new0 (float, 2 * radius + 1);
  float total = 0;
  for (int t = -radius; t <= radius; t++)
    total += weights[t + radius] = (float) exp (-0.5 * t * t / (sigma * sigma));
  for (int t = 0; t <= 2 * radius; t++)
    weights[t] /= total;
  return table_new (stream, weights, (2 * radius + 1) * sizeof (float));
}

static HfDeviceBuffer *
maps_new (HfStream *stream, const Work *work)
{
  gsize count = (gsize) work->out.width * work->out.height;
  g_autofree float *positions = g_new (float, 2 * count), *maps = g_new (float, 2 * count);
  work_fill_map (work, positions);
  for (gsize i = 0; i < 2 * count; i++)
    maps[i % 2 * count + i / 2] = positions[i];
  return table_new (stream, maps, 2 * count * sizeof (float));
}

static gpointer
find_routine (const Work *work, const char *stem, const HfPlane *plane)
{
  g_autofree char *name =
      g_strdup_printf ("nppi%s_%du_C%dR_Ctx", stem, 8 << plane->type, plane->channels);
  return find_symbol (work->kind == WORK_BLUR ? "nppif" : "nppig", name);
}

/* NPP does not antialias. Its sharp filters stand in for ours where they still read every pixel. */
static bool
has_job (const Work *work)
{
  enum {
    SHARP_TAPS = 4
  };
  if (work->border || work->weight_by_alpha || work->turn.transposes)
    return false;
  return !work->antialias || (work->scale_method != HF_SCALE_BILINEAR &&
                              work->in.width <= SHARP_TAPS * work->out.width);
}

static const char *
choose_routine (const Work *work, int variant)
{
  if (!has_job (work) || (work->kind != WORK_BLUR && variant > 0))
    return NULL;
  if (work->kind == WORK_SCALE)
    return "Resize";
  if (work->kind == WORK_REMAP)
    return "Remap";
  if (work->kind == WORK_WARP)
    return work->perspective ? "WarpPerspectiveBack" : "WarpAffineBack";
  if (variant == ROW_AND_COLUMN)
    return "FilterRowBorder32f";
  if (variant == ADVANCED && work->radius > 0)
    return "FilterGaussAdvancedBorder";
  return variant == FIXED_MASK && (work->radius == 2 || work->radius == 7) ? "FilterGaussBorder"
                                                                           : NULL;
}

Worker *
npp_worker_new (const Work *work, const HfFormat *format, int variant, HfStream *stream)
{
  const char *stem = choose_routine (work, variant);
  HfPlane plane = hf_format_plane (format, 0);
  gpointer routine = stem ? find_routine (work, stem, &plane) : NULL;
  if (!routine || hf_device_get_vendor (hf_stream_get_device (stream)) != HF_VENDOR_NVIDIA)
    return NULL;

  NppWorker *self = g_new (NppWorker, 1);
  *self = (NppWorker) {
    .parent = { npp_worker_run, npp_worker_free },
    .work = work,
    .variant = variant,
    .radius = work->radius > 0 ? work->radius : (int) ceil (3 * work->sigma),
    .context = context_for (stream),
    .routines = { routine },
  };
  if (work->kind == WORK_REMAP) {
    self->table = maps_new (stream, work);
  } else if (work->kind == WORK_BLUR) {
    self->routines[1] = find_routine (work, "FilterColumnBorder32f", &plane);
    self->table = gaussian_new (stream, work->sigma, self->radius);
    self->between = table_new (stream, NULL, hf_image_size (format, 4));
  }
  return &self->parent;
}
