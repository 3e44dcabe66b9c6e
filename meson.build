project(
  'gst-hipfilters',
  'c',
  version: '0.2.0',
  license: 'LGPL-2.1-or-later',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'cpp_std=gnu++17', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')

# Contraction would let each compiler round coordinates its own way.
add_project_arguments('-ffp-contract=off', '-Wno-unused-parameter', language: 'c')

root_inc = include_directories('.')
glib_dep = dependency('glib-2.0', version: '>= 2.74')
libm_dep = cc.find_library('m', required: false)

subdir('common')
subdir('hip')
subdir('gst')
if get_option('tests')
  subdir('tests')
endif
