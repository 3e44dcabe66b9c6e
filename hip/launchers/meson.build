launcher_sources = []
