maps_sources = []
maps_deps = []
