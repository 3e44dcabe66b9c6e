moving_layer = executable('moving-layer', 'moving-layer.c', dependencies: [library_dep, lsan_dep])

if is_variable('library_gir')
  library_dir = meson.project_build_root() / 'gst' / 'library'
  foreach name : ['examples', 'tensor']
    test(
      'python-' + name,
      find_program(f'test-@name@.py'),
      env: check_env + {
        'MOVING_LAYER': moving_layer.full_path(),
        'GI_TYPELIB_PATH': library_dir,
        'LD_LIBRARY_PATH': library_dir + ':' + check_env.get('LD_LIBRARY_PATH', ''),
        'PYTHONPATH': python_path,
        'PYTHONDONTWRITEBYTECODE': '1',
      },
      depends: [check_depends, library_gir, moving_layer],
      timeout: 900,
    )
  endforeach
else
  test('moving-layer', moving_layer, args: 'fakesink', kwargs: check_kwargs)
endif
