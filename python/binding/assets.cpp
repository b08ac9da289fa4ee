// Meshes, textures, materials and the other values whose calls are overloaded in C++.
#include <myriad/strided.hpp>

#include "by_hand.hpp"

namespace myriad::python {
namespace {

/// An array of bytes is an Image, which files can hold as PNG.
std::variant<Image, TextureData> texture_from(Given given) {
  static constinit Helper pixels_of{"myriad._arrays", "texture"};
  if (const TextureData* data = find<TextureData>(given)) {
    return *data;
  }
  const nb::object array = pixels_of(given, "image");
  const auto pixels = nb::cast<Numbers>(array);
  if (pixels.dtype() == nb::dtype<std::uint8_t>()) {
    return from<Image>(array, "image");
  }
  const bool is_half = pixels.dtype().bits == 16;
  const Scalar scalar =
      pixels.dtype() == nb::dtype<std::uint16_t>() ? Scalar::uint16 : (is_half ? Scalar::float16 : Scalar::float32);
  return copy_image(
      {pixels.data(), scalar, from<Size>(nb::make_tuple(pixels.shape(1), pixels.shape(0)), "image"), pixels.shape(2)});
}

void define_textures() {
  define(
      "Scene",
      "def add_texture(self, image: myriad.types.ArrayLike | myriad._core.TextureData, name: str = '') "
      "-> myriad._core.Texture",
      "From an array of shape (height, width), or with 1 to 4 channels. Floats are linear.",
      +[](Given self, Given image, Given name) {
        Scene& scene = ref<Scene>(self, "self");
        auto texture = texture_from(image);
        const std::string own_name = from<std::string>(name, "name", {});
        const auto add = [&](auto& pixels) { return scene.add_texture(std::move(pixels), own_name); };
        return to(run_long([&] { return std::visit(add, texture); }));
      });
  define(
      "Texture", "def set(self, image: myriad.types.ArrayLike | myriad._core.TextureData) -> None",
      doc_of("Texture::set"), +[](Given self, Given image) {
        const Texture& own = ref<Texture>(self, "self");
        auto texture = texture_from(image);
        return give([&] { run_long([&] { std::visit([&](auto& pixels) { own.set(std::move(pixels)); }, texture); }); });
      });
}

nb::object update_vertices(Given self, Given positions, Given normals, Given tangents, Given uv0, Given uv1,
                           Given colors, Given custom0, Given custom1, Given first) {
  const Mesh& mesh = ref<Mesh>(self, "self");
  const std::tuple arrays{Elements<Vec3>::optional(positions, "positions"),
                          Elements<Vec3>::optional(normals, "normals"),
                          Elements<Vec4>::optional(tangents, "tangents"),
                          Elements<Vec2>::optional(uv0, "uv0"),
                          Elements<Vec2>::optional(uv1, "uv1"),
                          Elements<Color>::optional(colors, "colors"),
                          Elements<Vec4>::optional(custom0, "custom0"),
                          Elements<Vec4>::optional(custom1, "custom1")};
  const auto start = from<std::size_t>(first, "first", 0);
  const auto update = [&](const auto&... each) { mesh.update_vertices({start, each.span()...}); };
  return give([&] { run_long([&] { std::apply(update, arrays); }); });
}

/// `edit`, and each field of the descriptor as a property of the handle.
template <class Kind, class Desc>
void define_edits(const char* scope, const char* edit_signature) {
  static constexpr auto edit = +[](Given self, const nb::kwargs& fields) {
    const Kind& handle = ref<Kind>(self, "self");
    Desc changes;
    record_type<Desc>.assign(&changes, fields, false);
    std::vector<const Field*> named;
    for (const Field& field : record_type<Desc>.fields) {
      if (fields.contains(field.info.name)) {
        named.push_back(&field);
      }
    }
    const auto change = [&](Desc& desc) {
      std::ranges::for_each(named, [&](const Field* field) { field->copy(&desc, &changes); });
    };
    return give([&] { run_short([&] { handle.edit(change); }); });
  };
  define(scope, edit_signature, "Changes these fields, and keeps the others.", edit);
  for (const Field& field : record_type<Desc>.fields) {
    const auto get = [&field](Given self) {
      const Kind& handle = ref<Kind>(self, "self");
      const Desc desc = run_short([&] { return handle.desc(); });
      return field.get(&desc, {{}, field.info.has_items});
    };
    const auto set = [&field](Given self, Given value) {
      nb::kwargs fields;
      fields[field.info.name] = value;
      edit(self, fields);
    };
    if (!nb::hasattr(scope_of(scope), field.info.name)) {
      define_property(scope, field.info, get, set);
    }
  }
}

void define_named_assets() {
  define(
      "Assets", "def add_mesh(self, name: str, mesh: myriad._core.MeshData) -> None", "",
      +[](Given self, Given name, Given mesh) {
        Assets& assets = ref<Assets>(self, "self");
        const auto own_name = from<std::string>(name, "name");
        const auto data = std::make_shared<const MeshData>(from<MeshData>(mesh, "mesh"));
        return give([&] { run_short([&] { assets.add_mesh(own_name, [data] { return *data; }); }); });
      });
  define(
      "Assets", "def add_texture(self, name: str, image: myriad.types.ArrayLike) -> None", "",
      +[](Given self, Given name, Given image) {
        Assets& assets = ref<Assets>(self, "self");
        const auto own_name = from<std::string>(name, "name");
        const auto pixels = std::make_shared<const Image>(from<Image>(image, "image"));
        return give([&] { run_short([&] { assets.add_texture(own_name, [pixels] { return *pixels; }); }); });
      });
  define(
      "Assets",
      "def add_material(self, name: str, desc: myriad._core.MaterialDesc, "
      "maps: collections.abc.Mapping[str, str] = ...) -> None",
      "`maps` gives the names of textures for the material's maps: {\"base_color_map\": \"bark\"}.",
      +[](Given self, Given name, Given desc, Given maps) {
        Assets& assets = ref<Assets>(self, "self");
        const auto own_name = from<std::string>(name, "name");
        const auto plain = from<MaterialDesc>(desc, "desc");
        // Each map is found by the mark that setting its field leaves.
        std::vector<std::pair<TextureMap MaterialDesc::*, std::string>> textures;
        for (const auto& [map, texture] : from<std::map<std::string, std::string>>(maps, "maps", {})) {
          MaterialDesc marked;
          nb::dict field;
          field[map.c_str()] = to(TextureMap{.uv_set = 1});
          record_type<MaterialDesc>.assign(&marked, field, false);
          textures.emplace_back(*std::ranges::find_if(material_maps, [&](auto each) { return (marked.*each).uv_set; }),
                                texture);
        }
        const auto build = [plain, textures](Scene& scene, const Assets& all) {
          MaterialDesc built = plain;
          for (const auto& [map, texture] : textures) {
            (built.*map).texture = all.texture(scene, texture);
          }
          return built;
        };
        return give([&] { run_short([&] { assets.add_material(own_name, build); }); });
      });
}

bool has_bytes(Given image) {
  static constinit Helper is_integer{"myriad._arrays", "is_integer"};
  return nb::cast<bool>(is_integer(image));
}

void define_panoramas() {
  define(
      "Panorama", "def equirectangular(image: myriad.types.ArrayLike) -> myriad._core.Panorama",
      "From floats of linear radiance, or bytes of sRGB. The top row is straight up, and the middle column looks\n"
      "along +X.",
      +[](Given image) {
        return to(has_bytes(image) ? Panorama::equirectangular(from<Image>(image, "image"))
                                   : Panorama::equirectangular(from<HdrImage>(image, "image")));
      });
  define(
      "Panorama", "def cube(faces: collections.abc.Iterable[myriad.types.ArrayLike]) -> myriad._core.Panorama",
      doc_of("Panorama::cube"), +[](Given faces) {
        const nb::tuple all = items_of(faces, "faces", 6, 6);
        return to(has_bytes(all[0]) ? Panorama::cube(from<std::array<Image, 6>>(all, "faces"))
                                    : Panorama::cube(from<std::array<HdrImage, 6>>(all, "faces")));
      });
  define_property(
      "Panorama", {"images", "", "tuple[myriad.types.Array, ...]", "", doc_of("Panorama::images")},
      [](Given self) {
        return tuple_of(ref<Panorama>(self, "self").images(),
                        [&](const HdrImage& image) { return to(image, {self, false}); });
      },
      nullptr);
  define(
      "Panorama", "def __eq__(self, other: object) -> bool", "", +[](Given self, Given other) {
        return to(find<Panorama>(other) != nullptr && *find<Panorama>(other) == ref<Panorama>(self, "self"));
      });
  scope_of("Panorama").attr("__reduce__") = Helper{"myriad._pickling", "reduce_panorama"}.get();
}

template <void (Camera::*Change)(std::span<DVec3>, Size) const>
nb::object change_points(Given self, Given points, Given picture) {
  static constinit Helper copy_of{"myriad._arrays", "points"};
  const auto camera = from<Camera>(self, "self");
  const auto size = from<Size>(picture, "picture");
  nb::object result = copy_of(points, "points");
  const auto values = nb::cast<nb::ndarray<double, nb::c_contig>>(result, false);
  run_long([&] { (camera.*Change)({reinterpret_cast<DVec3*>(values.data()), values.size() / 3}, size); });
  return result;
}

}  // namespace

void bind_assets() {
  define_textures();
  define_named_assets();
  define_panoramas();
  define_edits<Material, MaterialDesc>("Material", "def edit(self, **MaterialDesc) -> None");
  define_edits<World, WorldDesc>("World", "def edit(self, **WorldDesc) -> None");
  define("Mesh",
         "def update_vertices(self, positions: myriad.types.ArrayLike | None = None, "
         "normals: myriad.types.ArrayLike | None = None, tangents: myriad.types.ArrayLike | None = None, "
         "uv0: myriad.types.ArrayLike | None = None, uv1: myriad.types.ArrayLike | None = None, "
         "colors: myriad.types.ColorsLike | None = None, custom0: myriad.types.ArrayLike | None = None, "
         "custom1: myriad.types.ArrayLike | None = None, first: int = 0) -> None",
         doc_of("Mesh::update_vertices"), update_vertices);
  define("Camera", "def project(self, points: myriad.types.ArrayLike, picture: tuple[int, int]) -> myriad.types.Array",
         doc_of("Camera::project"), change_points<&Camera::project>);
  define("Camera",
         "def unproject(self, points: myriad.types.ArrayLike, picture: tuple[int, int]) -> myriad.types.Array",
         "The reverse of `project`. Both take any shape that ends in 3.", change_points<&Camera::unproject>);
  define(
      "Bounds", "def include(self, other: myriad._core.Bounds | myriad.types.ArrayLike) -> myriad._core.Bounds",
      "Bounds around these and the others, or a point.", +[](Given self, Given other) {
        auto bounds = from<Bounds>(self, "self");
        find<Bounds>(other) != nullptr ? bounds.include(*find<Bounds>(other))
                                       : bounds.include(from<DVec3>(other, "other"));
        return to(bounds);
      });
}

}  // namespace myriad::python
