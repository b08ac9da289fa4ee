#include "formats/assimp/reader.hpp"

#include <assimp/BaseImporter.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <clocale>
#ifdef __APPLE__
#include <xlocale.h>
#endif

#include "formats/assimp/convert.hpp"
#include "formats/assimp/screening.hpp"
#include "formats/progress.hpp"
#include "formats/text.hpp"

namespace myriad::formats::assimp {
namespace {

struct Kind {
  const char* extension;
  const char* name;
  Screened (*screen)(std::string_view, Reading&);
};
/// In the order of `Format`.
constexpr auto kinds = std::to_array<Kind>({{".obj", "OBJ", screen_obj},
                                            {".stl", "STL", screen_stl},
                                            {".ply", "PLY", screen_ply},
                                            {".fbx", "FBX", screen_fbx},
                                            {".dae", "COLLADA", screen_collada},
                                            {".3mf", "3MF", screen_3mf}});

// The shares of the whole at which each step ends.
constexpr double screened_share = 0.1;
constexpr double parsed_share = 0.7;
constexpr double meshes_share = 0.85;

Format format_of(std::string_view file, const std::string& name) {
  if (file.starts_with(binary_fbx_magic)) {
    return Format::fbx;
  }
  if (fits_binary_stl(file)) {
    return Format::stl;
  }
  if (file.starts_with("PK\x03\x04")) {
    return Format::three_mf;
  }

  std::string head = lower_case(file.substr(0, 1U << 16U));
  std::erase_if(
      head, [&](char letter) { return static_cast<unsigned char>(letter) > 126 || (is_utf16(file) && letter == 0); });
  std::ranges::replace(head, '\r', '\n');
  const auto has = [&](std::string_view words) { return head.find(words) != head.npos; };
  if (head.starts_with("ply\n")) {
    return Format::ply;
  }
  const auto* named =
      std::ranges::find_if(kinds, [&](const Kind& kind) { return lower_case(name).ends_with(kind.extension); });
  if (named != kinds.end()) {
    return static_cast<Format>(named - kinds.begin());
  }
  if (has("<collada")) {
    return Format::collada;
  }
  if (has("fbxheaderextension")) {
    return Format::fbx;
  }
  if (trimmed(head).starts_with("solid") && has("facet")) {
    return Format::stl;
  }
  if (head.starts_with("v ") || has("\nv ")) {
    return Format::obj;
  }
  fail(ErrorCode::unsupported,
       "not a model that Myriad reads: it is none of glTF, OBJ, STL, PLY, FBX, COLLADA and 3MF");
}

/// Assimp reads some numbers with the C library, which would expect a decimal comma where the program's locale has one.
class PlainLocale {
 public:
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;
#ifdef _WIN32
  PlainLocale() { std::setlocale(LC_ALL, "C"); }
  ~PlainLocale() {
    std::setlocale(LC_ALL, old_.c_str());
    _configthreadlocale(old_mode_);
  }

 private:
  int old_mode_ = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
  std::string old_ = std::setlocale(LC_ALL, nullptr);
#else
  PlainLocale() = default;
  ~PlainLocale() {
    uselocale(old_);
    freelocale(plain_);
  }

 private:
  locale_t plain_ = newlocale(LC_ALL_MASK, "C", locale_t{});
  locale_t old_ = uselocale(plain_);
#endif
};

/// Reports how much of the model Assimp has taken, which for OBJ and PLY is how much it has parsed. Assimp ignores
/// the answer of its own progress handler, so this stops it by an exception, which it hands back.
class WatchedStream : public Assimp::MemoryIOStream {
 public:
  WatchedStream(std::string_view bytes, OnProgress on_progress)
      : MemoryIOStream{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()},
        on_progress_{std::move(on_progress)} {}

  std::size_t Read(void* into, std::size_t size, std::size_t count) override {
    report(on_progress_, static_cast<double>(Tell()) / static_cast<double>(FileSize()));
    return MemoryIOStream::Read(into, size, count);
  }

 private:
  OnProgress on_progress_;
};

/// Assimp's whole file system: the screened model, and its materials.
class Files : public Assimp::IOSystem {
 public:
  Files(const std::string& name, const Screened& screened, OnProgress on_progress)
      : name_{name}, screened_{screened}, on_progress_{std::move(on_progress)} {}

  bool Exists(const char* file) const override { return !bytes_in(file).empty(); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* file, const char* /*mode*/) override {
    return Exists(file) ? new WatchedStream{bytes_in(file), file == name_ ? on_progress_ : OnProgress{}} : nullptr;
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  [[nodiscard]] std::string_view bytes_in(std::string_view file) const {
    if (file == name_) {
      return screened_.model;
    }
    return file == materials_file ? std::string_view{screened_.materials} : "";
  }

  const std::string& name_;
  const Screened& screened_;
  OnProgress on_progress_;
};

void keep_one_importer(Assimp::Importer& importer, const char* extension) {
  const Assimp::BaseImporter* wanted = importer.GetImporter(extension);
  if (wanted == nullptr) {
    fail(ErrorCode::unsupported, "this build of Assimp does not read {} files", extension);
  }
  for (std::size_t index = importer.GetImporterCount(); index-- > 0;) {
    if (Assimp::BaseImporter* other = importer.GetImporter(index); other != wanted) {
      importer.UnregisterLoader(other);
      delete other;
    }
  }
}

const aiScene& checked(const aiScene* scene, const Assimp::Importer& importer, const Kind& kind) {
  if (scene != nullptr && scene->mRootNode != nullptr) {
    return *scene;
  }
  try {
    if (importer.GetException()) {
      std::rethrow_exception(importer.GetException());
    }
  } catch (const DeadlyErrorBase&) {  // NOLINT(bugprone-empty-catch): its text follows
  }
  fail(ErrorCode::bad_file, "cannot read it as {}: {}", kind.name, as_utf8(importer.GetErrorString()));
}

ModelData import_model(std::string_view file, Reading& reading) {
  const Kind& kind = kinds[static_cast<std::size_t>(reading.format)];
  double furthest = 0;
  const OnProgress on_progress = [&](double done) {
    return !reading.options.on_progress || reading.options.on_progress(furthest = std::max(furthest, done));
  };
  report(on_progress, 0);
  reading.spend(file.size());
  Screened screened = kind.screen(file, reading);
  report(on_progress, screened_share);

  const std::string name = std::string{"model"} + kind.extension;
  Assimp::Importer importer;
  keep_one_importer(importer, kind.extension);
  // An archive is read through C code, which an exception must not cross.
  const bool watched = reading.format != Format::three_mf;
  importer.SetIOHandler(
      new Files{name, screened, watched ? part_of(on_progress, screened_share, parsed_share) : OnProgress{}});
  for (const char* setting :
       {AI_CONFIG_IMPORT_NO_SKELETON_MESHES, AI_CONFIG_IMPORT_FBX_IGNORE_UP_DIRECTION,
        AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, AI_CONFIG_IMPORT_COLLADA_IGNORE_UNIT_SIZE}) {
    importer.SetPropertyBool(setting, true);
  }
  const aiScene* scene = nullptr;
  {
    const PlainLocale locale;
    scene = &checked(importer.ReadFile(name, 0), importer, kind);
  }
  std::string{}.swap(screened.model);
  report(on_progress, parsed_share);
  // Assimp's other steps are slow, and its check of a scene refuses real files, so the rest is done here.
  if (check_faces(*scene, reading)) {
    scene = &checked(importer.ApplyPostProcessing(aiProcess_Triangulate), importer, kind);
  }
  const std::vector<ConvertedMesh> meshes = convert_meshes(*scene, reading);
  report(on_progress, meshes_share);
  convert_nodes(*scene, meshes, convert_materials(*scene, meshes, reading), screened.turn, reading);
  convert_metadata(*scene, reading);
  report(on_progress, 1);
  return std::move(reading.model);
}

}  // namespace

ModelData read(ByteSpan bytes, const std::string& name, const Resolver& resolve, const ReadOptions& options) {
  try {
    return within_memory("", [&] {
      Reading reading{format_of(as_text(bytes), name), name, resolve, options};
      return import_model(as_text(bytes), reading);
    });
  } catch (const Error& error) {
    throw Error{error.code(), located(name, error.what())};

  } catch (const DeadlyErrorBase& error) {
    throw Error{ErrorCode::bad_file, located(name, as_utf8(error.what()))};
  } catch (const std::logic_error& error) {  // from the standard library, inside Assimp
    throw Error{ErrorCode::bad_file, located(name, std::string{"a value in it cannot be read: "} + error.what())};
  }
}

}  // namespace myriad::formats::assimp
