# Writes OUTPUT, a C++ file that holds the WGSL FILES under their base names, as myriad::LAYER::shader_files.
# COMPACT drops their comments and blanks.
set(entries "")
foreach(path IN LISTS FILES)
  get_filename_component(name ${path} NAME)
  file(READ ${path} text)
  if(COMPACT)
    string(REGEX REPLACE "[ \t]*//[^\n]*" "" text "${text}")
    string(REGEX REPLACE "\n[ \t\n]+" "\n" text "${text}")
  endif()
  string(APPEND entries "    {\"${name}\", R\"wgsl(${text})wgsl\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"gpu/shader_library.hpp\"

namespace myriad::${LAYER} {
std::span<const gpu::ShaderFile> shader_files() {
  static constexpr gpu::ShaderFile files[]{
${entries}  };
  return files;
}
}
")
