maps_sources = files(
  'calibration-limits.c',
  'calibration-model.c',
  'calibration-size.c',
  'calibration.c',
  'document.c',
  'keys.c',
  'lens.c',
  'map.c',
  'npy.c',
  'pgm.c',
  'search.c',
  'table.c',
  'xml.c',
  'yaml.c',
)
maps_deps = [dependency('yaml-0.1')]
