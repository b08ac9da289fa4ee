// Reading from a path or from memory, and saving.
#include <unordered_set>

#include "by_hand.hpp"

namespace myriad::python {
namespace {

using Bytes = std::vector<std::byte>;
using Path = std::filesystem::path;

/// Calls `read(path)`, or `read(bytes)`.
template <class Read>
nb::object read_from(Given source, const Read& read) {
  if (PyObject_CheckBuffer(source.ptr()) != 0) {
    const auto bytes = from<Bytes>(source, "source");
    return give([&] { return run_parallel([&] { return read(std::span{bytes}); }); });
  }
  const auto path = from<Path>(source, "source");
  return give([&] { return run_parallel([&] { return read(path); }); });
}

template <class Options, class Read>
nb::object read_with_resolver(Given source, Given resolve, Given whole, const nb::kwargs& fields, const Read& read) {
  const auto resolver = from<Resolver>(resolve, "resolve");
  auto options = described<Options>(whole, "options", fields);
  stop_on_signals(options);
  return read_from(source, [&]<class Source>(const Source& own) {
    if constexpr (std::same_as<Source, Path>) {
      return read(own, options);
    } else {
      return read(own, resolver, options);
    }
  });
}

/// Calls `save` with the image, if it has one of these types of pixel.
template <class... Pixels, class Save>
nb::object save_as(Given image, Given file, const char* kinds, const Save& save) {
  static constinit Helper pixels_of{"myriad._arrays", "picture"};
  const auto pixels = nb::cast<Numbers>(pixels_of(image, "image"));
  const auto path = from<Path>(file, "file");
  const auto attempt = [&]<class Pixel>(Pixel /*of_this_type*/) {
    using Number = Layout<Pixel>::Number;
    const bool fits = pixels.dtype() == nb::dtype<Number>() && pixels.shape(2) * sizeof(Number) == sizeof(Pixel);
    if (fits) {
      const ImageOf<Pixel> own = image_from<Pixel>(pixels);
      run_parallel([&] { save(own, path); });
    }
    return fits;
  };
  if (!(attempt(Pixels{}) || ...)) {
    throw Error{ErrorCode::invalid_argument, std::string{"this format holds images of "} + kinds};
  }
  return nb::none();
}

nb::object save_scene(Given scene, Given file, Given whole, const nb::kwargs& fields) {
  const Scene& own = ref<Scene>(scene, "scene");
  const auto path = from<Path>(file, "file");
  auto options = described<SaveOptions>(whole, "options", fields);
  stop_on_signals(options.on_progress);
  // It is asked beforehand, when it can still use the scene.
  if (const nb::object skip = to(options.skip); !skip.is_none()) {
    std::unordered_set<Node> skipped;
    for (const Node& node : run_short([&] { return own.nodes(); })) {
      if (nb::bool_{invoke(skip, {to(node)})}) {
        skipped.insert(node);
      }
    }
    options.skip = [all = std::move(skipped)](Node node) { return all.contains(node); };
  }
  return give([&] { return run_long([&] { return save_document(own, path, options); }); });
}

}  // namespace

void bind_files() {
  define(
      "",
      "def read_model(source: myriad.types.PathLike | collections.abc.Buffer, "
      "resolve: collections.abc.Callable[[str], collections.abc.Buffer] | None = None, "
      "options: myriad._core.ReadOptions = ..., **ReadOptions) -> myriad._core.ModelData",
      "Reads a model file. From bytes, it reaches nothing but what `resolve` gives.",
      +[](Given source, Given resolve, Given whole, const nb::kwargs& fields) {
        return read_with_resolver<ReadOptions>(source, resolve, whole, fields,
                                               [](const auto&... all) { return read_model(all...); });
      });
  define(
      "",
      "def read_scene_file(source: myriad.types.PathLike | collections.abc.Buffer, "
      "resolve: collections.abc.Callable[[str], collections.abc.Buffer] | None = None, "
      "options: myriad._core.OpenOptions = ..., **OpenOptions) -> myriad._core.SceneFile",
      doc_of("read_scene_file"), +[](Given source, Given resolve, Given whole, const nb::kwargs& fields) {
        return read_with_resolver<OpenOptions>(source, resolve, whole, fields,
                                               [](const auto&... all) { return read_scene_file(all...); });
      });
  define(
      "",
      "def read_image(source: myriad.types.PathLike | collections.abc.Buffer, "
      "limits: myriad._core.ReadLimits = ...) -> myriad.types.Array",
      doc_of("read_image"), +[](Given source, Given limits) {
        const auto own = from<ReadLimits>(limits, "limits", {});
        return read_from(source, [&](const auto& file) { return read_image(file, own); });
      });
  define(
      "",
      "def read_panorama(source: myriad.types.PathLike | collections.abc.Buffer, "
      "limits: myriad._core.ReadLimits = ...) -> myriad._core.Panorama",
      doc_of("read_panorama"), +[](Given source, Given limits) {
        const auto own = from<ReadLimits>(limits, "limits", {});
        return read_from(source, [&](const auto& file) { return read_panorama(file, own); });
      });
  define(
      "", "def save_png(image: myriad.types.ArrayLike, file: myriad.types.PathLike) -> None",
      "Bytes are colour, and uint16 is grey. For uint32, red is the lowest byte and alpha the highest.",
      +[](Given image, Given file) {
        return save_as<Rgba8, std::uint16_t, std::uint32_t>(image, file, "uint8, or of one channel of uint16 or uint32",
                                                            [](const auto&... all) { save_png(all...); });
      });
  define(
      "", "def save_exr(image: myriad.types.ArrayLike, file: myriad.types.PathLike) -> None",
      "OpenEXR, without loss. One channel of floats is Z, one of uint32 is Y, and more are R, G, B and A.",
      +[](Given image, Given file) {
        return save_as<float, std::uint32_t, Vec2, Vec3, Vec4>(image, file, "floats, or of one channel of uint32",
                                                               [](const auto&... all) { save_exr(all...); });
      });
  define("",
         "def save_document(scene: myriad._core.Scene, file: myriad.types.PathLike, "
         "options: myriad._core.SaveOptions = ..., **SaveOptions) -> myriad._core.SaveReport",
         doc_of("save_document"), save_scene);
  scope_of("SceneFile").attr("__reduce__") = Helper{"myriad._pickling", "reduce_scene_file"}.get();
}

}  // namespace myriad::python
