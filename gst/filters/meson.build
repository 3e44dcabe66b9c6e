plugin_sources += files(
  'blur.c',
  'properties.c',
  'remap.c',
  'scale-caps.c',
  'scale-name.c',
  'scale.c',
  'warp.c',
)
