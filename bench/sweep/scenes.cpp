// Kinds of scene, and ways to look at one, that no workload of `myriad bench` has.
#include <algorithm>
#include <glm/ext/matrix_transform.hpp>
#include <myriad/app.hpp>

#include "trial.hpp"

namespace myriad::sweep {
namespace {

void time_turning(Trial& trial) {
  trial.time_frames("camera turns",
                    [&](std::uint32_t frame) { trial.camera.rotation = from_euler({0, 0.01 * frame, 0}); });
}

void blended(Trial& trial) {
  trial.time_and_show("add", [&] { trial.add_boxes({.color = {1, 1, 1, 0.1F}}); });
  time_turning(trial);
}

void textures(Trial& trial) {
  trial.time_and_show("add", [&] {
    for (std::uint32_t number = 0; number < trial.count; ++number) {
      const auto shade = [&](std::uint32_t step) { return static_cast<std::uint8_t>(number * step); };
      const Texture texture =
          trial.scene.add_texture(Image::filled({128, 128}, {shade(7), shade(31), shade(101), 255}));
      const Material material = trial.scene.add_material({.base_color_map = {texture}});
      trial.scene.add({.mesh = trial.box, .material = material, .position = trial.random_place()});
    }
  });
  time_turning(trial);
}

/// Parts of 60 to 250 triangles, a hundred in each group.
void assembly(Trial& trial) {
  std::vector<Node> groups;
  trial.time_and_show("add", [&] {
    for (std::uint32_t number = 0; number < trial.count; ++number) {
      if (number % 100 == 0) {
        groups.push_back(trial.scene.add({.position = trial.random_place()}));
      }
      const auto radius = static_cast<float>(0.4 + (0.3 * trial.random()));
      trial.scene.add(
          {.mesh = trial.scene.add_mesh(shapes::cylinder({.radius = radius, .segments = 16 + (number % 48)})),
           .material = trial.paint,
           .position = DVec3{trial.random(), trial.random(), trial.random()} * 6.0,
           .parent = groups.back()});
    }
  });
  time_turning(trial);
  trial.time_frames("a group moves", [&](std::uint32_t frame) { groups[frame % groups.size()].translate({0, 1, 0}); });
  trial.time_frames("a part is remodelled", [&](std::uint32_t frame) {
    groups[frame % groups.size()].children().front().mesh().set(shapes::box());
  });
}

/// As many triangles as the workload `assembly` has, drawn before any levels are ready.
void large_parts(Trial& trial) {
  trial.time_and_show("add", [&] {
    MeshData ring = shapes::torus({.segments = 24, .tube_segments = 24});
    ring.uv0.clear();
    for (std::uint32_t number = 0; number < trial.count; ++number) {
      trial.scene.add(
          {.mesh = trial.scene.add_mesh(ring),
           .material = trial.scene.add_material({.roughness = static_cast<float>(std::abs(trial.random()))}),
           .position = trial.random_place()});
    }
  });
}

/// A column that bends at each of its joints, at a pace of its own.
ModelData bending_column(std::uint32_t joints, float seconds) {
  ModelData model{.meshes = {{.data = shapes::capsule({.segments = 8})}},
                  .nodes = {{.parts = {{.mesh = 0}}, .skin = 0}},
                  .skins = {{}},
                  .clips = {{}},
                  .scenes = {{.roots = {0, 1}}}};
  MeshData& mesh = model.meshes.front().data;
  for (std::size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    mesh.skin0.push_back({{static_cast<std::uint16_t>(vertex * joints / mesh.positions.size())}, {1, 0, 0, 0}});
  }
  for (std::uint32_t joint = 1; joint <= joints; ++joint) {
    model.nodes.push_back({.children = joint < joints ? std::vector{joint + 1} : std::vector<std::uint32_t>{}});
    model.skins.front().joints.push_back(joint);
    model.clips.front().tracks.push_back(
        {joint, Property::rotation, Interpolation::linear, {0, seconds}, {0, 0, 0, 1, 0.05F, 0, 0, 0.99875F}});
  }
  return model;
}

/// What comes into an open window: meshes of `count` triangles and their levels, textures, and new kinds of object.
void arrivals(Trial& trial) {
  constexpr std::uint32_t frames_between = 30;
  trial.renderer().set_upload_budget(AppOptions{}.upload_budget);
  const auto show = [&](Mesh mesh, const MaterialDesc& material) {
    return trial.scene.add({.mesh = mesh,
                            .material = trial.scene.add_material(material),
                            .position = {4 * trial.random(), 2 * trial.random(), -8 + trial.random()}});
  };
  const auto side = static_cast<std::uint32_t>(std::sqrt(trial.count / 2));
  const MeshData ring = shapes::torus({.segments = side, .tube_segments = side});
  const Image image = Image::filled({2048, 2048}, {200, 120, 40, 255});
  show(trial.box, {});
  trial.time_and_show("first", [] {});
  const auto time_arrivals = [&](std::string_view measure, std::uint32_t count, const auto& add) {
    trial.time_paced_frames(measure, count * frames_between, [&](std::uint32_t frame) {
      if (frame % frames_between == 0 && frame / frames_between < count) {
        add(frame / frames_between);
      }
    });
  };
  time_arrivals("meshes", 6, [&](std::uint32_t) { show(trial.scene.add_mesh(ring), {}); });
  time_arrivals("textures", 4,
                [&](std::uint32_t) { show(trial.box, {.base_color_map = {trial.scene.add_texture(image)}}); });
  const std::uint32_t large = std::min(12 * side, 8192U);
  time_arrivals("a large texture", 1, [&](std::uint32_t) {
    show(trial.box, {.base_color_map = {trial.scene.add_texture(Image::filled({large, large}, {40, 120, 200, 255}))}});
  });
  const MeshData part = shapes::torus({.segments = 10, .tube_segments = 10});
  time_arrivals("many small meshes", 1, [&](std::uint32_t) {
    for (std::uint32_t triangles = 0; triangles < trial.count; triangles += 200) {
      show(trial.scene.add_mesh(part), {}).set_scale(Vec3{0.05F});
    }
  });
  const Node parent = trial.scene.add({.position = {0, 0, -8}});
  trial.time_paced_frames("a parent of many turns", frames_between, [&](std::uint32_t frame) {
    for (int child = 0; frame == 0 && child < 5000; ++child) {
      trial.scene.add(
          {.mesh = trial.box, .position = {trial.random(), trial.random(), 0}, .scale = Vec3{0.01F}, .parent = parent});
    }
    parent.rotate_y(0.01F);
  });
  time_arrivals("the first custom data", 1, [&](std::uint32_t) { parent.set_custom({1, 1, 0, 0}); });
  const std::array kinds{MaterialDesc{.unlit = true}, MaterialDesc{.clearcoat = 1}, MaterialDesc{.iridescence = 1},
                         MaterialDesc{.alpha_mode = AlphaMode::masked}};
  time_arrivals("kinds of material", kinds.size(), [&](std::uint32_t kind) { show(trial.box, kinds.at(kind)); });
  time_arrivals("the first blended part", 1,
                [&](std::uint32_t) { show(trial.box, {.alpha_mode = AlphaMode::blended}); });
  time_arrivals("the first glass", 1, [&](std::uint32_t) { show(trial.box, {.transmission = 1}); });
  trial.scene.set_paused(true);  // or what plays would keep the frames going
  time_arrivals("the first skin", 1, [&](std::uint32_t) {
    trial.scene.spawn(trial.scene.add_model(bending_column(10, 2)), {.position = {0, 0, -5}}).play(std::size_t{0});
  });
  time_arrivals("the first emitter", 1, [&](std::uint32_t) {
    trial.scene.add({.position = {0, 0, -5}}).set_emitter(ParticleEmitter{});
    trial.scene.set_paused(false);
    trial.scene.advance(1);
    trial.scene.set_paused(true);
  });
  time_arrivals("the first lamp", 1,
                [&](std::uint32_t) { trial.scene.add({.position = {0, 2, -5}}).set_light(PointLight{}); });
  time_arrivals("a sky", 1, [&](std::uint32_t) { trial.scene.set_sky(GradientSky{}); });
  time_arrivals("an environment", 1, [&](std::uint32_t) { trial.scene.set_environment(Environment{}); });
  ViewSettings& settings = trial.views.front().settings;
  time_arrivals("MSAA", 1, [&](std::uint32_t) { settings.msaa = !settings.msaa; });
  time_arrivals("bloom", 1, [&](std::uint32_t) { settings.effects.bloom = Bloom{}; });
  time_arrivals("an outline", 1, [&](std::uint32_t) { settings.effects.outline = Outline{}; });
  time_arrivals("a section", 1, [&](std::uint32_t) { settings.sections = {{.point = {0, 0, -6}}}; });
  time_arrivals("a shader of your own", 1, [&](std::uint32_t) {
    const char* wgsl = "fn surface(in: SurfaceInput, given: Surface) -> Surface { return given; }";
    show(trial.box, {.shader = trial.scene.add_shader({.wgsl = wgsl})});
  });
}

void points(Trial& trial) {
  constexpr std::uint32_t frames = 100;
  MeshData patch{.topology = Topology::points};
  for (std::uint32_t done = 0; done < trial.count / frames; ++done) {
    patch.positions.emplace_back(trial.random(), trial.random(), trial.random());
    patch.colors.push_back({0.5F, 0.7F, static_cast<float>(done % 2)});
  }
  const auto add_patch = [&](std::uint32_t) {
    trial.scene.add({.mesh = trial.scene.add_mesh(patch),
                     .position = trial.random_place(),
                     .scale = Vec3{static_cast<float>(trial.reach / 5)}});
  };
  trial.time_and_show("first patch", [&] { add_patch(0); });
  trial.time_cold_frames("streaming in", frames - 1, add_patch);
  time_turning(trial);
}

void skeletons(Trial& trial) {
  trial.time_and_show("add", [&] {
    for (std::uint32_t number = 0; number < trial.count; ++number) {
      const auto seconds = static_cast<float>(2 + trial.random());
      const Model model = trial.scene.add_model(bending_column(10 + (number % 30), seconds));
      trial.scene.spawn(model, {.position = trial.random_place()}).play(std::size_t{0});
    }
  });
  trial.time_frames("all play", [&](std::uint32_t) { trial.scene.advance(1.0 / 60); });
}

void eight_views(Trial& trial) {
  trial.add_boxes();
  trial.views.clear();
  const Size tile{trial.size.width / 4, trial.size.height / 2};
  for (std::uint32_t number = 0; number < 8; ++number) {
    const Rect viewport{number % 4 * tile.width, number / 4 * tile.height, tile.width, tile.height};
    trial.views.emplace_back(ViewSettings{.viewport = viewport, .msaa = false});
  }
  time_turning(trial);
}

void cuts(Trial& trial) {
  trial.add_boxes();
  trial.time_frames("a cut every 20 frames", [&](std::uint32_t frame) {
    if (frame % 20 == 0) {
      trial.camera.position = trial.random_place() / 2.0;
      trial.camera.look_at(trial.random_place());
    }
  });
}

void captures(Trial& trial) {
  trial.add_boxes();
  Renderer& renderer = trial.renderer();
  const auto capture = [&](const CaptureOptions& options) {
    std::ignore = renderer.capture(trial.scene, trial.camera, trial.size, options);
  };
  const CaptureOptions all{.depth = true, .normals = true, .ids = true, .labels = true};
  Trial::time("first", [&] { capture(all); });
  Trial::time("colour", [&] { capture({}); });
  Trial::time("all channels", [&] { capture(all); });
  Trial::time("pick", [&] {
    renderer.pick(trial.scene, trial.camera, {}, trial.size, {9, 9, 1, 1}, [](const auto&) {});
    renderer.device().wait();
  });
}

void rays(Trial& trial) {
  const std::vector<Node> nodes = trial.add_boxes();
  const auto cast = [&](std::uint32_t count) {
    for (std::uint32_t done = 0; done < count; ++done) {
      std::ignore = trial.scene.cast_ray({trial.random_place(), trial.random_place()});
    }
  };
  Trial::time("first", [&] { cast(1); });
  Trial::time("10,000", [&] { cast(10'000); });
  Trial::time("one, after 1% moved", [&] {
    for (std::uint32_t done = 0; done < trial.count / 100; ++done) {
      nodes[trial.random_index()].set_position(trial.random_place());
    }
    cast(1);
  });
}

constexpr std::array cases{
    Case{"large-parts", {50, 5000, 50'000}, large_parts}, Case{"arrivals", {20'000, 200'000, 2'000'000}, arrivals},
    Case{"blended", {1000, 100'000, 1'000'000}, blended}, Case{"textures", {20, 2000, 20'000}, textures},
    Case{"assembly", {200, 20'000, 200'000}, assembly},   Case{"points", {20'000, 2'000'000, 20'000'000}, points},
    Case{"skeletons", {10, 1000, 10'000}, skeletons},     Case{"eight-views", {1000, 100'000, 1'000'000}, eight_views},
    Case{"cuts", {1000, 100'000, 1'000'000}, cuts},       Case{"captures", {1000, 100'000, 1'000'000}, captures},
    Case{"rays", {1000, 100'000, 1'000'000}, rays}};

}  // namespace

std::span<const Case> scene_cases() { return cases; }

}  // namespace myriad::sweep
