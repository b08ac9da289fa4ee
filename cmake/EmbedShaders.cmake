# Writes OUTPUT, a C++ file that holds the WGSL FILES under their base names.
set(entries "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  string(APPEND entries "    {\"${name}\", R\"wgsl(${text})wgsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"render/kit.hpp\"

std::span<const myriad::gpu::ShaderFile> myriad::render::shader_files() {
  static constexpr gpu::ShaderFile files[]{
${entries}  };
  return files;
}
")
