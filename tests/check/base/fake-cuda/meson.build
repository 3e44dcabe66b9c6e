fake_libraries += {
  'cuda': shared_library('gstcuda-1.0', '../fake-cuda.c', c_args: '-DHAS_STREAMS=1', kwargs: fake_kwargs),
}
