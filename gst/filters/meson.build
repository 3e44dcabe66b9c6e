filter_sources = files(
  'blur.c',
  'filters.c',
  'fixate.c',
  'map-properties.c',
  'remap.c',
  'sample.c',
  'scale.c',
  'warp.c',
)
