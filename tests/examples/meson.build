moving_layer = executable('moving-layer', 'moving-layer.c', dependencies: [library_dep, lsan_dep])

if is_variable('library_gir')
  library_dir = meson.project_build_root() / 'gst' / 'library'
  test(
    'examples',
    find_program('test-examples.py'),
    env: check_env + {
      'MOVING_LAYER': moving_layer.full_path(),
      'GI_TYPELIB_PATH': library_dir,
      'LD_LIBRARY_PATH': library_dir + ':' + check_env.get('LD_LIBRARY_PATH', ''),
    },
    depends: [check_depends, library_gir, moving_layer],
    timeout: 900,
  )
else
  test('moving-layer', moving_layer, args: 'fakesink', kwargs: check_kwargs)
endif
