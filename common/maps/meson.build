maps_sources = files(
  'calibration.c',
  'document.c',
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
