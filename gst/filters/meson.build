plugin_sources += files(
  'blur.c',
  'map-properties.c',
  'properties.c',
  'remap.c',
  'scale-name.c',
  'scale.c',
  'warp.c',
)
