#include <algorithm>
#include <glm/geometric.hpp>
#include <map>

#include "base/fail.hpp"
#include "formats/assimp/convert.hpp"
#include "formats/text.hpp"
#include "scene/checks.hpp"

namespace myriad::formats::assimp {
namespace {

using detail::is_finite;

DMat4 matrix_of(const aiMatrix4x4& rows, const aiString& owner) {
  DMat4 matrix{1};
  for (unsigned column = 0; column < 4; ++column) {
    const DVec3 axis{rows[0][column], rows[1][column], rows[2][column]};
    if (!is_finite(axis)) {
      fail(ErrorCode::bad_file, "the pose of {} is not finite", quote(text_of(owner)));
    }
    matrix[static_cast<int>(column)] = {axis, column == 3 ? 1 : 0};
  }
  return matrix;
}

/// Sets the model's unit and up axis. Returns the turn to +Y up, if the file's axes are neither of the usual two sets.
DMat4 read_fbx_axes(const aiMetadata& settings, ModelData& model) {
  float narrow = 1;
  settings.Get("UnitScaleFactor", narrow);
  double centimetres = as_typed(narrow);
  settings.Get("UnitScaleFactor", centimetres);
  model.metres_per_unit = centimetres / 100;
  DMat4 turn{0};
  turn[3][3] = 1;
  int row = 0;
  for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    int axis = row;
    int sign = 1;
    settings.Get(name, axis);
    settings.Get(name + "Sign", sign);
    turn[std::clamp(axis, 0, 2)][row++] = sign < 0 ? -1 : 1;
  }
  if (turn == DMat4{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}, {0, 0, 0, 1}}) {
    model.up = UpAxis::z;
    return DMat4{1};
  }
  return glm::determinant(turn) != 0 ? turn : DMat4{1};
}

Vec3 direction_or(const aiVector3D& direction, Vec3 fallback) {
  const Vec3 unit = vector_of(direction) / glm::length(vector_of(direction));
  return is_finite(unit) ? unit : fallback;
}

bool is_positive(double value) { return value > 0 && std::isfinite(value); }

bool is_sound(const Track& track) {
  const auto finite = [](float value) { return std::isfinite(value); };
  return std::ranges::all_of(track.times, finite) && std::ranges::all_of(track.values, finite) &&
         std::ranges::is_sorted(track.times);
}

void append_value(const aiVector3D& value, Track& track) {
  track.values.insert(track.values.end(), {value.x, value.y, value.z});
}

void append_value(const aiQuaternion& value, Track& track) {
  const Vec4 unit = glm::normalize(Vec4{value.x, value.y, value.z, value.w});
  track.values.insert(track.values.end(), {unit.x, unit.y, unit.z, unit.w});
}

/// In ticks. Assimp counts the keys of an FBX clip that only morphs, and states no start, from ten billion seconds ago.
double start_of(const aiAnimation& animation, double rate) {
  double first = 0;
  for (const aiMeshMorphAnim* channel : items(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
    first = channel->mNumKeys > 0 ? std::min(first, channel->mKeys[0].mTime) : first;
  }
  return first / rate < -1e9 ? first : 0;
}

class TreeConverter {
 public:
  TreeConverter(const aiScene& scene, std::span<const ConvertedMesh> meshes, std::span<const Index> materials,
                Reading& reading)
      : scene_{scene}, meshes_{meshes}, materials_{materials}, reading_{reading} {}

  void convert(const DMat4& turn) {
    add_tree(turn);
    for (Index node = 0; node < sources_.size(); ++node) {
      add_parts(node);
    }
    for (const aiLight* light : items(scene_.mLights, scene_.mNumLights)) {
      add_light(*light);
    }
    for (const aiCamera* camera : items(scene_.mCameras, scene_.mNumCameras)) {
      add_camera(*camera);
    }
    for (const aiAnimation* animation : items(scene_.mAnimations, scene_.mNumAnimations)) {
      add_clip(*animation);
    }
    model_.scenes.push_back({.roots = {0}});
  }

 private:
  Index add_node(std::optional<Index> parent, ModelData::Node node) {
    reading_.check_nodes(model_.nodes.size() + 1);
    reading_.spend(sizeof node);
    const auto index = static_cast<Index>(model_.nodes.size());
    if (parent) {
      model_.nodes[*parent].children.push_back(index);
    }
    model_.nodes.push_back(std::move(node));
    return index;
  }

  void add_tree(const DMat4& turn) {
    std::vector<std::pair<const aiNode*, std::optional<Index>>> waiting{{scene_.mRootNode, std::nullopt}};
    while (!waiting.empty()) {
      const auto [source, parent] = waiting.back();
      waiting.pop_back();
      const DMat4 pose = (parent ? DMat4{1} : turn) * matrix_of(source->mTransformation, source->mName);
      // Assimp makes up the root's name.
      const Index node = add_node(parent, {.name = parent ? text_of(source->mName) : "",
                                           .matrix = pose != DMat4{1} ? std::optional{pose} : std::nullopt,
                                           .properties = properties_of(source->mMetaData, reading_)});
      sources_.push_back(source);
      named_.try_emplace(view_of(source->mName), node);
      for (auto child = items(source->mChildren, source->mNumChildren).size(); child-- > 0;) {
        waiting.emplace_back(source->mChildren[child], node);
      }
    }
  }

  [[nodiscard]] std::optional<Index> find(std::string_view name, const char* user) {
    const auto found = named_.find(name);
    if (found == named_.end()) {
      reading_.warn(std::string{"skipped "} + user + " of " + quote(as_utf8(name)) + ", which is no node");
      return {};
    }
    return found->second;
  }

  Index add_skin(const aiMesh& mesh, bool has_loose_vertices, Index node) {
    ModelData::Skin skin;
    for (const aiBone* bone : items(mesh.mBones, mesh.mNumBones)) {
      const std::optional<Index> joint = find(view_of(bone->mName), "the bone");
      skin.joints.push_back(joint.value_or(node));
      skin.joint_from_mesh.emplace_back(joint ? matrix_of(bone->mOffsetMatrix, bone->mName) : DMat4{1});
    }
    if (has_loose_vertices) {
      skin.joints.push_back(node);
      skin.joint_from_mesh.emplace_back(1);
    }
    std::vector<ModelData::Skin>& skins = model_.skins;
    if (skins.empty() || skins.back().joints != skin.joints || skins.back().joint_from_mesh != skin.joint_from_mesh) {
      reading_.spend(skin.joints.size() * sizeof(Mat4));
      skins.push_back(std::move(skin));
    }
    return static_cast<Index>(skins.size() - 1);
  }

  /// A node has one skin and one set of weights, so a mesh with either gets a child of its own.
  void add_parts(Index node) {
    for (const unsigned index : items(sources_[node]->mMeshes, sources_[node]->mNumMeshes)) {
      if (index >= meshes_.size() || meshes_[index].meshes.empty()) {
        continue;
      }
      const aiMesh& mesh = *scene_.mMeshes[index];
      const std::span<aiAnimMesh* const> shapes = items(mesh.mAnimMeshes, mesh.mNumAnimMeshes);
      const bool alone = mesh.HasBones() || (!shapes.empty() && sources_[node]->mNumMeshes > 1);
      const Index holder = alone ? add_node(node, {.name = model_.nodes[node].name}) : node;
      if (mesh.HasBones()) {
        model_.nodes[holder].skin = add_skin(mesh, meshes_[index].has_loose_vertices, node);
      }
      for (const aiAnimMesh* shape : shapes) {
        // For FBX, Assimp gives the weight at which a shape is full, not the one that it has.
        model_.nodes[holder].weights.push_back(reading_.format == Format::fbx ? 0 : share_of(shape->mWeight));
      }
      if (!shapes.empty()) {
        morphing_.emplace(node, holder);
      }
      reading_.spend(meshes_[index].meshes.size() * sizeof(ModelData::Part));
      for (const Index own : meshes_[index].meshes) {
        model_.nodes[holder].parts.push_back({own, materials_[index]});
      }
    }
  }

  /// These formats' lights have no unit, and may not fade at all. So a light gets the strength that lights the model's
  /// origin as the file's own rule would, where 1 shows a white surface as white.
  void add_light(const aiLight& light) {
    const std::optional<Index> node = find(view_of(light.mName), "the light");
    const Vec3 rgb = glm::max(Vec3{light.mColorDiffuse.r, light.mColorDiffuse.g, light.mColorDiffuse.b}, 0.F);
    const float peak = std::max({rgb.r, rgb.g, rgb.b});
    if (!node || !is_finite(rgb) || peak == 0) {
      return;
    }
    const Color color = Color::srgb(rgb.r / peak, rgb.g / peak, rgb.b / peak);
    const Vec3 direction = direction_or(light.mDirection, {0, 0, -1});
    std::optional<Light>& result = model_.nodes[*node].light;
    if (light.mType == aiLightSource_DIRECTIONAL) {
      result = DirectionalLight{-direction, color, std::numbers::pi_v<float> * share_of(peak)};
      return;
    }
    aiVector3D place;
    for (const aiNode* above = sources_[*node]; above != nullptr; above = above->mParent) {
      place = above->mTransformation * place;
    }
    const auto unit = static_cast<float>(model_.metres_per_unit);
    const float metres = std::max(1.F, std::min(1e6F, place.Length() * unit));
    const float units = metres / unit;
    const float fade =
        light.mAttenuationConstant + (units * (light.mAttenuationLinear + (units * light.mAttenuationQuadratic)));
    const float intensity = std::numbers::pi_v<float> * share_of(peak / std::max(1.F, fade)) * metres * metres;
    if (light.mType == aiLightSource_SPOT) {
      const float outer = std::max(degrees(90) * share_of(light.mAngleOuterCone / degrees(180), 1), 0.01F);
      const float inner = outer * share_of(light.mAngleInnerCone / 2 / outer);
      result = SpotLight{direction, color, intensity, 0, inner, outer};
    } else if (light.mType == aiLightSource_POINT) {
      result = PointLight{color, intensity};
    } else {
      reading_.warn("skipped the light " + quote(text_of(light.mName)) + ", as it is not directional, point or spot");
    }
  }

  void add_camera(const aiCamera& camera) {
    const std::optional<Index> node = find(view_of(camera.mName), "the camera");
    if (!node) {
      return;
    }
    const double aspect = is_positive(camera.mAspect) ? camera.mAspect : 1;
    const double near_plane = is_positive(camera.mClipPlaneNear) ? camera.mClipPlaneNear : 0.05;
    const double far_plane = camera.mClipPlaneFar > near_plane ? camera.mClipPlaneFar : no_far_plane;
    // For FBX, Assimp gives half the angle.
    const double half_width = std::tan(camera.mHorizontalFOV / (reading_.format == Format::fbx ? 1.0 : 2.0));
    const auto fov = static_cast<float>(2 * std::atan(half_width / aspect));
    Lens lens = PerspectiveLens{fov > 0 && fov < degrees(179) ? fov : PerspectiveLens{}.fov, near_plane, far_plane};
    if (is_positive(camera.mOrthographicWidth) && is_positive(far_plane)) {
      lens = OrthographicLens{2 * camera.mOrthographicWidth / aspect, near_plane, far_plane};
    }
    const Vec3 forward = direction_or(camera.mLookAt, {0, 0, -1});
    const Vec3 up = direction_or(camera.mUp, {0, 1, 0});
    const Index holder =
        forward == Vec3{0, 0, -1} && up == Vec3{0, 1, 0}
            ? *node
            : add_node(node, {.name = model_.nodes[*node].name, .rotation = look_rotation(forward, up)});
    model_.nodes[holder].lens = lens;
    if (std::isnormal(camera.mAspect) && aspect != 1) {
      model_.lens_metadata[holder].aspect_ratio = aspect;
    }
  }

  void add_clip(const aiAnimation& animation) {
    const double rate = is_positive(animation.mTicksPerSecond) ? animation.mTicksPerSecond : 25;
    const double start = start_of(animation, rate);
    Clip clip{text_of(animation.mName)};
    std::set<std::pair<Index, Property>> taken;
    const auto add_track = [&](Index node, Property property, auto keys, auto append) {
      Track track{node, property};
      for (const auto& key : keys) {
        track.times.push_back(static_cast<float>((key.mTime - start) / rate));
        append(key, track);
      }
      reading_.spend(sizeof(float) * (track.times.size() + track.values.size()));
      if (!is_sound(track)) {
        reading_.warn("skipped tracks of the clip " + quote(clip.name) + " whose keys are out of order or not finite");
      } else if (!keys.empty() && taken.emplace(node, property).second) {
        clip.tracks.push_back(std::move(track));
      }
    };
    const auto append_pose = [](const auto& key, Track& track) { append_value(key.mValue, track); };
    for (const aiNodeAnim* channel : items(animation.mChannels, animation.mNumChannels)) {
      if (const std::optional<Index> node = find(view_of(channel->mNodeName), "the motion")) {
        add_track(*node, Property::position, items(channel->mPositionKeys, channel->mNumPositionKeys), append_pose);
        add_track(*node, Property::rotation, items(channel->mRotationKeys, channel->mNumRotationKeys), append_pose);
        add_track(*node, Property::scale, items(channel->mScalingKeys, channel->mNumScalingKeys), append_pose);
      }
    }
    const auto append_weights = [&](const aiMeshMorphKey& key, Track& track) {
      const std::size_t count = model_.nodes[track.node].weights.size();
      track.values.resize(track.values.size() + count);
      for (unsigned entry = 0; entry < key.mNumValuesAndWeights; ++entry) {
        if (key.mValues[entry] < count) {
          track.values[track.values.size() - count + key.mValues[entry]] = static_cast<float>(key.mWeights[entry]);
        }
      }
    };
    for (const aiMeshMorphAnim* channel : items(animation.mMorphMeshChannels, animation.mNumMorphMeshChannels)) {
      // Assimp may put "*" and a mesh's number after the node's name.
      const std::string_view name = view_of(channel->mName);
      if (const auto node = find(named_.contains(name) ? name : name.substr(0, name.rfind('*')), "the morphing")) {
        for (auto [holder, end] = morphing_.equal_range(*node); holder != end; ++holder) {
          add_track(holder->second, Property::weights, items(channel->mKeys, channel->mNumKeys), append_weights);
        }
      }
    }
    if (!clip.tracks.empty()) {
      model_.clips.push_back(std::move(clip));
    }
  }

  const aiScene& scene_;
  std::span<const ConvertedMesh> meshes_;
  std::span<const Index> materials_;
  Reading& reading_;
  ModelData& model_ = reading_.model;
  std::vector<const aiNode*> sources_;  // of the model's first nodes
  std::map<std::string_view, Index> named_;
  std::multimap<Index, Index> morphing_;  // from a node to those that hold its meshes with morph targets
};

}  // namespace

void convert_nodes(const aiScene& scene, std::span<const ConvertedMesh> meshes, std::span<const Index> materials,
                   const DMat4& turn, Reading& reading) {
  ModelData& model = reading.model;
  const bool has_settings = reading.format == Format::fbx && scene.mMetaData != nullptr;
  const DMat4 own_turn = has_settings ? read_fbx_axes(*scene.mMetaData, model) : turn;
  const bool is_sane = model.metres_per_unit > 1e-20 && model.metres_per_unit < 1e20;
  if (!is_sane) {
    reading.warn("its unit has no sensible length, and is taken as a metre");
    model.metres_per_unit = 1;
  }
  TreeConverter{scene, meshes, materials, reading}.convert(own_turn);
}

}  // namespace myriad::formats::assimp
