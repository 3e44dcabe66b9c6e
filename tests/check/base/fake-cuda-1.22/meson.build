fake_libraries += {
  'cuda-1.22': shared_library('gstcuda-1.0', '../fake-cuda.c', c_args: '-DHAS_STREAMS=0', kwargs: fake_kwargs),
}
