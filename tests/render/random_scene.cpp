#include "render/random_scene.hpp"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>

namespace myriad::test {

RandomScene::RandomScene(std::uint32_t seed, std::uint32_t spare_slots)
    : dice_{seed}, centre_{dice_.point(seed % 2 == 0 ? 0 : 1e6)} {
  scene.add().set_light(DirectionalLight{.toward_light = {1, 2, 3}});
  for (int count = 0; count < 2; ++count) {
    textures_.push_back(scene.add_texture(image()));
  }
  for (int count = 0; count < 14; ++count) {
    meshes_.push_back(scene.add_mesh(mesh_data()));
    materials_.push_back(scene.add_material(material_desc()));
  }
  groups_ = {add_group(), add_group(), add_group()};
  for (int count = 0; count < 600; ++count) {
    add_object();
    if (count % 75 == 0) {
      add_wall();
      scene.add_copies({}, std::vector<Mat4>(spare_slots / 8, Mat4{1}));
    }
  }
}

MeshData RandomScene::mesh_data() {
  const std::size_t kind = dice_.below(8);
  // Spheres are small enough to get no automatic levels, which could arrive between two pictures.
  MeshData data = kind < 3 ? shapes::sphere({.radius = between(0.3, 0.9), .segments = 10, .rings = 6})
                           : shapes::box({between(0.05, 3), between(0.3, 1.5), between(0.3, 1.5)});
  if (kind >= 6) {
    data = {.topology = kind == 6 ? Topology::lines : Topology::points};
    std::generate_n(std::back_inserter(data.positions), 8, [&] { return dice_.point(1); });
  }
  const Vec3 offset{dice_.point(0.7)};
  for (Vec3& position : data.positions) {
    position += offset;
  }
  return data;
}

Image RandomScene::image() {
  Image noise = Image::filled({static_cast<std::uint32_t>(2 + dice_.below(3)), 3});
  std::ranges::generate(noise.pixels, [&] {
    return Rgba8{static_cast<std::uint8_t>(dice_.below(256)), 255, 255, static_cast<std::uint8_t>(one_in(2) ? 0 : 255)};
  });
  return noise;
}

// Few kinds, because each is a pipeline to build.
MaterialDesc RandomScene::material_desc() {
  MaterialDesc desc{.base_color = color(), .unlit = true};
  switch (dice_.below(10)) {
    case 0:
    case 1:
      desc.alpha_mode = AlphaMode::masked;
      desc.cull = CullMode::none;
      desc.base_color_map = {.texture = dice_.one_of(textures_), .offset = {between(0, 1), 0}};
      break;
    case 2:
      desc.alpha_mode = one_in(2) ? AlphaMode::blended : AlphaMode::additive;
      desc.base_color.a = 0.4F;
      break;
    case 3:
      desc.unlit = false;
      break;
    default:
      break;
  }
  return desc;
}

LevelGroup RandomScene::add_group() {
  LevelGroupDesc desc{.metric = one_in(2) ? LevelMetric::distance : LevelMetric::screen_size};
  for (const float distance : {between(3, 9), between(10, 20), 30.0F}) {
    desc.levels.push_back({scene.add_mesh(mesh_data()), one_in(2) ? dice_.one_of(materials_) : Material{},
                           desc.metric == LevelMetric::distance ? distance : 2 / distance});
  }
  return scene.add_levels(desc);
}

Part RandomScene::part() {
  const Material material = dice_.one_of(materials_);
  return one_in(6) ? Part{.material = material, .levels = dice_.one_of(groups_)}
                   : Part{dice_.one_of(meshes_), material};
}

void RandomScene::add_object() {
  const Node parent = !nodes_.empty() && one_in(3) ? dice_.one_of(nodes_) : Node{};
  const Node node = scene.add({.position = parent ? dice_.point(3) : place(),
                               .rotation = dice_.rotation(),
                               .scale = dice_.scale(),
                               .parent = parent,
                               .color = color()});
  node.add_part(part());
  if (one_in(12)) {
    node.add_part({scene.add_mesh(mesh_data()), dice_.one_of(materials_)});
  }
  nodes_.push_back(node);
}

void RandomScene::add_wall() {
  nodes_.push_back(scene.add(
      {.mesh = wall_, .material = stone_, .position = place(), .rotation = dice_.rotation(), .color = color()}));
}

void RandomScene::edit_pose(Node node) {
  switch (dice_.below(6)) {
    case 0:
      return node.set_rotation(dice_.rotation());
    case 1:
      return node.set_scale(one_in(6) ? Vec3{0} : dice_.scale() * between(0.2, 2.5));
    case 2: {
      DMat4 sheared = node.parent_from_local();
      sheared[0] += sheared[1] * dice_.between(-1, 1);
      return node.set_matrix(sheared);
    }
    case 3: {
      const Node parent = dice_.one_of(nodes_);
      if (parent != node && node.children().empty()) {
        node.set_parent(parent);
        node.set_position(dice_.point(3));
      }
      return;
    }
    case 4:
      node.set_parent({});
      return node.set_position(place() + (one_in(4) ? dice_.point(200) : DVec3{0}));
    default:
      return node.translate(dice_.point(1));
  }
}

void RandomScene::edit_look(Node node) {
  switch (dice_.below(9)) {
    case 0:
      return node.set_visible(!node.visible());
    case 1:
      return node.set_layers(static_cast<std::uint32_t>(1 + dice_.below(3)), Reach::subtree);
    case 2:
      // Each kind of surface would need another pipeline to be translucent.
      node.set_parts({{dice_.one_of(meshes_), stone_}});
      return node.set_opacity(0.5F);
    case 3:
      return node.set_material_override(one_in(4) ? MaterialOverride{}
                                                  : MaterialOverride{.base_color = color(), .alpha_cutoff = 0.7F});
    case 4:
      node.set_parts({{dice_.one_of(meshes_), stone_}});
      return node.set_material_override({.cull = CullMode::front});
    case 5:
      return node.set_never_culled(!node.never_culled());
    case 6:
      return node.set_detail_pinned(!node.detail_pinned());
    default:
      node.set_color(color());
      node.set_material_override({});
      return node.set_parts({part()});
  }
}

void RandomScene::edit_asset() {
  Mesh& mesh = meshes_[dice_.below(meshes_.size())];
  Material& material = materials_[dice_.below(materials_.size())];
  Texture& texture = textures_[dice_.below(textures_.size())];
  LevelGroup& group = groups_[dice_.below(groups_.size())];
  switch (dice_.below(16)) {
    case 0:
      scene.remove(std::exchange(mesh, {}));
      mesh = scene.add_mesh(mesh_data());
      return;
    case 1:
      scene.remove(std::exchange(material, {}));
      material = scene.add_material(material_desc());
      return;
    case 2:
      scene.remove(std::exchange(texture, {}));
      texture = scene.add_texture(image());
      return;
    case 3:
      scene.remove(std::exchange(group, {}));
      group = add_group();
      return;
    case 4:
    case 5:
      return texture.set(image());
    case 6:
    case 7:
    case 8:
      return material.set(material_desc());
    case 9:
    case 10:
      return mesh.set(mesh_data());
    case 11:
      return mesh.set_draw_count(mesh.draw_count() / 12 * 6);
    default: {
      const std::size_t first = dice_.below(mesh.data().positions.size() - 1);
      return mesh.update_vertices({first, std::array<Vec3, 2>{dice_.point(2.5), dice_.point(1)}});
    }
  }
}

void RandomScene::edit() {
  const Node node = dice_.one_of(nodes_);
  const std::size_t kind = dice_.below(40);
  if (kind < 14) {
    edit_pose(node);
  } else if (kind < 24) {
    edit_look(node);
  } else if (kind < 27) {
    edit_asset();
  } else if (kind < 31) {
    scene.remove(node);
    std::erase_if(nodes_, [](Node other) { return !other.alive(); });
  } else if (kind < 39) {
    add_object();
  } else {
    add_wall();
  }
}

void RandomScene::cut(Size picture) {
  const double aspect = static_cast<double>(picture.width) / picture.height;
  camera.position = centre_ + dice_.point(18);
  camera.look_at(centre_ + dice_.point(8), dice_.point(1));
  const std::vector<Lens> lenses{
      PerspectiveLens{.fov = between(0.3, 2)},
      PerspectiveLens{.fov = between(0.6, 1.4), .near_plane = 2, .far_plane = 25},
      OrthographicLens{.height = between(6, 30), .near_plane = between(-10, 1), .far_plane = 40},
      PinholeLens{{between(50, 120), between(50, 120)}, {between(10, 90), between(10, 50)}, {100, 60}},
      MatrixLens{glm::frustumRH_NO(-0.05 * aspect, 0.2 * aspect, -0.15, 0.1, 0.2, 60.0), ClipDepth::minus_one_to_one},
      MatrixLens{glm::orthoRH_ZO(-4 * aspect, 9 * aspect, -8.0, 5.0, 0.0, 50.0), ClipDepth::zero_to_one}};
  camera.lens = dice_.one_of(lenses);
}

void RandomScene::move_camera(Size picture) {
  if (!std::exchange(has_cut_, true) || one_in(4)) {
    cut(picture);
  } else if (!one_in(4)) {
    camera.position += dice_.point(0.4);
    camera.rotation = glm::normalize(camera.rotation * from_euler(dice_.point(0.05)));
  }
}

}  // namespace myriad::test
