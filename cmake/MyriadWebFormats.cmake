# The readers. src/formats/browser/ stands in for the native decoders, and a page writes no files.
myriad_web_sources(format_sources src/formats)
list(FILTER format_sources EXCLUDE REGEX "/src/formats/(assimp/|export/(write_|flatten)|document/save/)")
list(FILTER format_sources EXCLUDE REGEX
     "/src/formats/(jpeg|png|webp|image_files|files_named|document/(open|file_set)|gltf/(cook|draco|meshopt|reorder|rewrite))\\.cpp$")
target_sources(myriad_scene PRIVATE ${format_sources})
