fixate_sources = files('fixate.c')

filter_sources = fixate_sources + files(
  'blur.c',
  'filters.c',
  'map-properties.c',
  'remap.c',
  'sample.c',
  'scale.c',
  'warp.c',
)
