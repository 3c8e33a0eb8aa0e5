# Meson's cmake module would make CMake a requirement of every build.
prefix = get_option('prefix')
foreach name : ['c10liteConfig.cmake', 'c10liteConfigVersion.cmake']
  configure_file(
    input: name + '.in',
    output: name,
    configuration: {
      'version': meson.project_version(),
      'major': meson.project_version().split('.')[0],
      'include_from_lib': fs.relative_to(prefix / get_option('includedir'), prefix / get_option('libdir')),
    },
    install_dir: get_option('libdir') / 'cmake/c10lite',
    install_tag: 'devel',
  )
endforeach
