plugin_sources += files(
  'blur.c',
  'hold.c',
  'properties.c',
  'remap.c',
  'scale-caps.c',
  'scale-name.c',
  'scale.c',
  'warp.c',
  'zones.c',
)
