subdir('cpu')
subdir('maps')

common_sources = files(
  'backend.c',
  'blur-area.c',
  'blur-outside.c',
  'blur-picture.c',
  'blur.c',
  'color.c',
  'composite.c',
  'converter.c',
  'coverage.c',
  'cut.c',
  'feather.c',
  'file.c',
  'filter.c',
  'geometry.c',
  'image.c',
  'layer.c',
  'light.c',
  'matrix.c',
  'mix.c',
  'passes.c',
  'remap.c',
  'resample.c',
  'scale-axis.c',
  'scale-step.c',
  'scale.c',
  'tensor.c',
  'view.c',
  'warp.c',
)

common_deps = [glib_dep, libm_dep, maps_deps]
common_lib = static_library(
  'hf-common',
  common_sources + cpu_sources + maps_sources,
  include_directories: root_inc,
  dependencies: common_deps,
  link_with: cpu_libs,
  gnu_symbol_visibility: 'hidden',
)
common_dep = declare_dependency(
  include_directories: root_inc,
  link_with: common_lib,
  dependencies: common_deps,
)
