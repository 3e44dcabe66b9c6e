maps_test_lib = static_library('hf-test-maps', 'samples.c', 'fuzz.c', dependencies: formats_dep)

# The mutations allocate so often that AddressSanitizer's slow unwinder would make them take minutes.
fast_unwinder = {'ASAN_OPTIONS': check_env['ASAN_OPTIONS']}
foreach name : ['tables', 'calibrations', 'forms', 'remap', 'mutations']
  program = executable(name, name + '.c', link_with: maps_test_lib, dependencies: formats_dep)
  env = name == 'mutations' ? fast_unwinder : {}
  test('maps-' + name, program, env: env, protocol: 'tap', suite: 'maps', timeout: 300)
endforeach

print_map = executable('print-map', 'print-map.c', dependencies: formats_dep)
foreach peer : ['numpy', 'npz', 'opencv', 'views', 'v360']
  test('maps-' + peer, find_program('peers.py'), args: [peer, print_map], suite: 'maps', timeout: 300)
endforeach

# Built on request: fuzz.c says how.
if cc.get_id() == 'clang'
  executable(
    'fuzz',
    'fuzz.c',
    dependencies: formats_dep,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false,
  )
endif
