#include <algorithm>

#include "formats/assimp/textures.hpp"
#include "formats/text.hpp"
#include "scene/model_data.hpp"

namespace myriad::formats::assimp {
namespace {

/// A material's use of an image.
struct Use {
  std::string path{};
  TextureMap map{};
};

Wrap wrap_of(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Mirror) {
    return Wrap::mirror;
  }
  return mode == aiTextureMapMode_Wrap ? Wrap::repeat : Wrap::clamp;
}

/// The first of these kinds that the material has.
Use use_of(const aiMaterial& material, std::initializer_list<aiTextureType> kinds) {
  for (const aiTextureType kind : kinds) {
    aiString path;
    unsigned uv_set = 0;
    std::array modes{aiTextureMapMode_Wrap, aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (material.GetTexture(kind, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data()) != AI_SUCCESS ||
        path.length == 0) {
      continue;
    }
    Use use{clean_path(view_of(path)),
            {.sampler = {.wrap_u = wrap_of(modes[0]), .wrap_v = wrap_of(modes[1])},
             .uv_set = static_cast<std::uint8_t>(uv_set == 1 ? 1 : 0)}};
    aiUVTransform move;
    material.Get(AI_MATKEY_UVTRANSFORM(kind, 0), move);
    // V runs the other way here.
    const Vec2 offset{move.mTranslation.x, 1 - move.mScaling.y - move.mTranslation.y};
    if (std::isfinite(offset.x + offset.y + move.mScaling.x) && move.mScaling.x * move.mScaling.y != 0) {
      use.map.offset = offset;
      use.map.scale = {move.mScaling.x, move.mScaling.y};
    }
    return use;
  }
  return {};
}

struct Uses {
  explicit Uses(const aiMaterial& material)
      : color{use_of(material, {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE})},
        opacity{use_of(material, {aiTextureType_OPACITY})},
        roughness{use_of(material, {aiTextureType_DIFFUSE_ROUGHNESS})},
        metalness{use_of(material, {aiTextureType_METALNESS})},
        normal{use_of(material, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT})},
        emission{use_of(material, {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE})},
        occlusion{use_of(material, {aiTextureType_AMBIENT_OCCLUSION})},
        specular{use_of(material, {aiTextureType_SPECULAR})} {}

  Use color;
  Use opacity;
  Use roughness;
  Use metalness;
  Use normal;
  Use emission;
  Use occlusion;
  Use specular;
};

class MaterialConverter {
 public:
  MaterialConverter(const aiMaterial& source, Textures& textures, Reading& reading)
      : source_{source}, textures_{textures}, reading_{reading} {}

  ModelData::Material convert(bool has_vertex_colors) {
    desc_.name = text_of(source_.GetName());
    // Only 3MF demands a winding, and the programs that write the others show both sides.
    desc_.cull = reading_.format == Format::three_mf ? CullMode::back : CullMode::none;
    read_factors();
    read_maps();
    // A grey under a texture or vertex colours is a program's default. Only MTL and 3MF tint a texture.
    Color& base = desc_.base_color;
    const bool is_grey = base.r == base.g && base.g == base.b;
    const bool replaces = reading_.format == Format::fbx || reading_.format == Format::collada;
    if (textured_ ? is_grey || replaces : has_vertex_colors && (is_grey || reading_.format == Format::stl)) {
      base = {1, 1, 1, base.a};
    }
    return std::move(material_);
  }

 private:
  [[nodiscard]] std::optional<float> number(const char* key, unsigned kind, unsigned index) const {
    float value = 0;
    const bool found = source_.Get(key, kind, index, value) == AI_SUCCESS && std::isfinite(value);
    return found ? std::optional{value} : std::nullopt;
  }

  /// These formats give colours as a screen shows them.
  [[nodiscard]] std::optional<Color> color(const char* key, unsigned kind, unsigned index) const {
    aiColor4D value;
    if (source_.Get(key, kind, index, value) != AI_SUCCESS) {
      return {};
    }
    return Color::srgb(share_of(value.r), share_of(value.g), share_of(value.b), share_of(value.a, 1));
  }

  /// Walter et al. 2007 match a Phong exponent to a width of sqrt(2 / (exponent + 2)), which is roughness squared.
  [[nodiscard]] float roughness() const {
    if (const float own = number(AI_MATKEY_ROUGHNESS_FACTOR).value_or(-1);
        own > 0 || (own == 0 && reading_.format == Format::obj)) {
      return share_of(own);
    }
    const Color shine = color(AI_MATKEY_COLOR_SPECULAR).value_or(Color::black());
    const float exponent = shine.r + shine.g + shine.b > 0 ? number(AI_MATKEY_SHININESS).value_or(0) : 0;
    return std::pow(2 / (std::max(exponent, 0.F) + 2), 0.25F);
  }

  void read_factors() {
    const Color plain = Color::grey(0.6F);
    const Color diffuse = color(AI_MATKEY_BASE_COLOR).value_or(color(AI_MATKEY_COLOR_DIFFUSE).value_or(plain));
    if (desc_.name == AI_DEFAULT_MATERIAL_NAME || reading_.format == Format::ply) {
      desc_.name = "default";
      desc_.base_color = reading_.format == Format::stl && diffuse != Color{} ? diffuse : plain;
      desc_.base_color.a = 1;
      return;
    }
    desc_.base_color = diffuse;
    desc_.roughness = reading_.format == Format::three_mf ? desc_.roughness : roughness();
    desc_.metallic = share_of(number(AI_MATKEY_METALLIC_FACTOR).value_or(0));
    desc_.clearcoat = share_of(number(AI_MATKEY_CLEARCOAT_FACTOR).value_or(0));
    desc_.clearcoat_roughness = share_of(number(AI_MATKEY_CLEARCOAT_ROUGHNESS_FACTOR).value_or(0));
    desc_.emissive = color(AI_MATKEY_COLOR_EMISSIVE).value_or(Color::black());
    desc_.emissive.a = 1;
    float opacity = share_of(number(AI_MATKEY_OPACITY).value_or(reading_.format == Format::three_mf ? diffuse.a : 1));
    if (opacity == 0) {
      if (reading_.format != Format::three_mf) {
        reading_.warn("the material " + quote(desc_.name) +
                      " is drawn opaque: it has no opacity at all, which some programs write for full opacity");
      }
      opacity = 1;
    }
    desc_.base_color.a = opacity;
    desc_.alpha_mode = opacity < 1 ? AlphaMode::blended : AlphaMode::opaque;
  }

  void set(TextureMap MaterialDesc::* map, const Use& use, Index texture) {
    desc_.*map = use.map;
    material_.textures[detail::slot_of(map)] = texture;
  }

  bool set_whole(TextureMap MaterialDesc::* map, const Use& use) {
    const Textures::Picture* picture = textures_.find(use.path);
    if (picture != nullptr) {
      set(map, use, textures_.whole(*picture));
    }
    return picture != nullptr;
  }

  void read_maps() {
    const Uses uses{source_};
    const Textures::Picture* color = textures_.find(uses.color.path);
    textured_ = color != nullptr;
    if (const Textures::Picture* opacity = textures_.find(uses.opacity.path)) {
      const Index texture = textures_.with_opacity(color, *opacity);
      set(&MaterialDesc::base_color_map, textured_ ? uses.color : uses.opacity, texture);
      const bool is_cutout = desc_.alpha_mode == AlphaMode::opaque && textures_.is_cutout(texture);
      desc_.alpha_mode = is_cutout ? AlphaMode::masked : AlphaMode::blended;
    } else if (color != nullptr) {
      const Index texture = textures_.whole(*color);
      set(&MaterialDesc::base_color_map, uses.color, texture);
      if (desc_.alpha_mode == AlphaMode::opaque && textures_.has_holes(texture)) {
        desc_.alpha_mode = AlphaMode::masked;
      }
    }
    if (!textured_ && !uses.color.path.empty() && desc_.base_color == Color{0, 0, 0, desc_.base_color.a}) {
      desc_.base_color = {0.6F, 0.6F, 0.6F, desc_.base_color.a};  // black was never meant to be seen
    }
    const Textures::Picture* roughness = textures_.find(uses.roughness.path);
    const Textures::Picture* metalness = textures_.find(uses.metalness.path);
    if (roughness != nullptr || metalness != nullptr) {
      set(&MaterialDesc::metallic_roughness_map, roughness != nullptr ? uses.roughness : uses.metalness,
          textures_.packed(roughness, metalness));
      desc_.roughness = roughness != nullptr ? 1 : desc_.roughness;
      desc_.metallic = metalness != nullptr ? 1 : desc_.metallic;
    }
    if (const Textures::Picture* bumps = textures_.find(uses.normal.path); bumps && !is_normal_map(bumps->image)) {
      reading_.warn("skipped the bump map " + quote(uses.normal.path) + ", as it holds heights and not normals");
    } else {
      set_whole(&MaterialDesc::normal_map, uses.normal);
    }
    if (set_whole(&MaterialDesc::emissive_map, uses.emission)) {
      desc_.emissive = desc_.emissive == Color::black() ? Color{} : desc_.emissive;
    } else if (!uses.emission.path.empty()) {
      desc_.emissive = Color::black();  // without its map, it would light up the whole surface
    }
    set_whole(&MaterialDesc::occlusion_map, uses.occlusion);
    set_whole(&MaterialDesc::specular_color_map, uses.specular);
  }

  const aiMaterial& source_;
  Textures& textures_;
  Reading& reading_;
  ModelData::Material material_;
  MaterialDesc& desc_ = material_.desc;
  bool textured_ = false;
};

}  // namespace

std::vector<Index> convert_materials(const aiScene& scene, std::span<const ConvertedMesh> meshes, Reading& reading) {
  aiMaterial fallback;
  const aiString fallback_name{AI_DEFAULT_MATERIAL_NAME};
  fallback.AddProperty(&fallback_name, AI_MATKEY_NAME);
  const auto source_of = [&](std::size_t mesh) -> const aiMaterial& {
    const unsigned index = scene.mMeshes[mesh]->mMaterialIndex;
    const bool exists = index < items(scene.mMaterials, scene.mNumMaterials).size() && scene.mMaterials[index];
    return exists ? *scene.mMaterials[index] : fallback;
  };
  Textures textures{scene, reading};
  std::set<const aiMaterial*> seen;
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    if (!seen.insert(&source_of(mesh)).second) {
      continue;
    }
    const Uses uses{source_of(mesh)};
    for (const Use* use : {&uses.color, &uses.opacity, &uses.roughness, &uses.metalness, &uses.normal, &uses.emission,
                           &uses.occlusion, &uses.specular}) {
      if (!use->path.empty()) {
        textures.request(use->path);
      }
    }
  }
  textures.decode();

  std::vector<ModelData::Material>& materials = reading.model.materials;
  std::map<std::pair<const aiMaterial*, bool>, Index> known;
  std::vector<Index> result;
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    const bool has_colors = meshes[mesh].has_colors;
    const auto [entry, is_new] =
        known.try_emplace({&source_of(mesh), has_colors}, static_cast<Index>(materials.size()));
    if (is_new) {
      reading.spend(sizeof(ModelData::Material));
      materials.push_back(MaterialConverter{source_of(mesh), textures, reading}.convert(has_colors));
    }
    result.push_back(entry->second);
  }
  textures.finish();
  return result;
}

}  // namespace myriad::formats::assimp
