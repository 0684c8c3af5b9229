packages:
  - packages/*
  - examples
ignoredBuiltDependencies:
  - classic-level
  - esbuild
