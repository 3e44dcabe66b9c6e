# These are compiled for every level.
lane_sources = files('mask.c', 'recolor.c', 'tensor.c', 'view.c')

cpu_sources = lane_sources + files(
  'cpu.c',
  'levels.c',
  'parallel.c',
  'plain/convert.c',
  'plain/filter.c',
  'plain/layer.c',
  'plain/resample.c',
  'rows.c',
  'uncached.c',
)

# levels.c asks the processor for the same features.
cpu_levels = {}
if host_machine.cpu_family() == 'x86_64'
  cpu_levels = {
    'avx2': ['-mavx2', '-mfma'],
    'avx512': ['-mavx512bw', '-mavx512dq', '-mavx512vl', '-mavx512vbmi', '-mavx512vnni', '-mfma'],
  }
endif

simd_args = ['-fwrapv', '-DHF_SIMD']
# With a sanitizer's checks in every inlined and unrolled copy, compiling would take minutes.
if get_option('b_sanitize') != 'none'
  simd_args += ['-DHF_INLINE=static inline', '-DUNROLL=']
endif

cpu_libs = []
foreach level, features : cpu_levels
  cpu_libs += static_library(
    'hf-cpu-' + level,
    lane_sources,
    'simd/antialias.c',
    'simd/convert-420.c',
    'simd/convert.c',
    'simd/filter-ring.c',
    'simd/filter-tables.c',
    'simd/filter-two-tap.c',
    'simd/filter-wide.c',
    'simd/filter-words.c',
    'simd/filter.c',
    'simd/layer.c',
    'simd/resample-turn.c',
    'simd/resample-words.c',
    'simd/resample.c',
    'simd/table.c',
    c_args: features + simd_args,
    include_directories: root_inc,
    dependencies: glib_dep,
    gnu_symbol_visibility: 'hidden',
  )
endforeach
