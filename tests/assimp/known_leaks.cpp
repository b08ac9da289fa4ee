// Assimp 6 loses these itself, and gives no pointer to them. docs/formats.md has their sizes.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LeakSanitizer looks for this name
extern "C" const char* __lsan_default_suppressions() {
  return "leak:Assimp::FBX::Parser::Parser\n"
         "leak:Assimp::FBX::FBXConverter::ProcessMorphAnimDatas\n"
         "leak:Assimp::D3MF::XmlSerializer::ReadEmbeddecTexture\n";
}

// Assimp has no frame pointers, so only the slow unwinder reaches those names.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): the same
extern "C" const char* __lsan_default_options() { return "fast_unwind_on_malloc=0:print_suppressions=0"; }
