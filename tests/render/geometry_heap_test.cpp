#include "render/render_fixture.hpp"
#include "render/renderer_resources.hpp"

namespace myriad::test {
namespace {

class Heap : public RenderTest {
 protected:
  /// Each corner's position, as a kernel reads it.
  std::vector<Vec4> corners_of(Mesh mesh) {
    using gpu::Slot;
    static const render::Layout layout{{Slot::read}, {Slot::read}, {Slot::uniform}, {Slot::write}};
    const std::string wgsl = gpu::assemble_shader(render::shader_files(), "heap.wgsl", {}) + R"(
      @group(0) @binding(0) var<storage> heap: array<u32>;
      @group(0) @binding(1) var<storage> records: array<Record>;
      @group(0) @binding(2) var<uniform> record_and_words: vec2u;
      @group(0) @binding(3) var<storage, read_write> corners: array<vec4f>;
      @compute @workgroup_size(1) fn read(@builtin(global_invocation_id) id: vec3u) {
        corners[id.x] = vec4f(heap_vec3(vertex_word(records[record_and_words.x], id.x, record_and_words.y)), 1.0);
      })";
    gpu::Context& context = shared_.context;
    const auto count = static_cast<std::uint32_t>(mesh.draw_count());
    gpu::Readback readback;
    const auto read = [&](render::SceneMirror& mirror, auto&, gpu::Commands& commands) {
      const auto& stored = mirror.geometry.mesh(detail::Access::ref(mesh).index);
      const gpu::Buffer asked = context.create_buffer(8, gpu::use::uniform, "a test");
      const gpu::Buffer found = context.create_buffer(count * sizeof(Vec4), gpu::use::storage, "a test");
      commands.write(asked, std::array{stored.runs.front().record, stored.format.words()});
      {
        gpu::CachedBindGroup group;
        gpu::ComputePass pass = commands.compute({});
        pass.bind(0, shared_.cache.group(group, layout,
                                         {mirror.geometry.heap().buffer(stored.vertices.slab),
                                          mirror.geometry.records().buffer(), asked, found}));
        const gpu::Shader shader = gpu::create_shader(context, "read", wgsl);
        pass.dispatch(gpu::create_compute_pipeline(context, shader, "read", {shared_.cache.layout(layout)}), count);
      }
      readback = commands.read(found, found.size);
      context.advance(commands.submit());
    };
    shared_.record(render::id_of(scene), render::UploadBudget::unlimited, nullptr, false, read);
    const auto corners = readback->as<Vec4>().first(count);
    return {corners.begin(), corners.end()};
  }

 private:
  render::RendererResources shared_{gpu::Context::of(shared_device())};
};

TEST_F(Heap, AKernelReadsMeshesOfEveryFormatAsTheyComeAndGo) {
  std::vector<Mesh> meshes;
  for (std::uint32_t round = 0; round < 12; ++round) {
    MeshData data = shapes::sphere({.radius = 1.0F + static_cast<float>(round), .segments = 3 + round, .rings = 3});
    data.normals.resize(round % 2 == 0 ? data.normals.size() : 0);
    data.uv0.resize(round % 3 == 0 ? data.uv0.size() : 0);
    data.custom0.resize(round % 5 == 0 ? data.positions.size() : 0);
    meshes.push_back(scene.add_mesh(data));
    if (round % 3 == 2) {
      scene.remove(meshes.front());
      meshes.erase(meshes.begin());
    }
    meshes.front().update_vertices({.first = 1, .positions = std::array{Vec3{static_cast<float>(round)}}});
    for (const Mesh mesh : {meshes.front(), meshes.back()}) {
      std::vector<Vec4> expected;
      for (const std::uint32_t index : mesh.data().indices) {
        expected.emplace_back(mesh.data().positions[index], 1);
      }
      ASSERT_EQ(corners_of(mesh), expected) << "round " << round;
    }
  }
}

TEST_F(Heap, AChangedMeshSendsOnlyItsOwnObjectsAgain) {
  Mat4 off_screen{1};
  off_screen[3].x = 1000;
  const std::vector<Mat4> many(50'000, off_screen);
  const Mesh moving = scene.add_mesh(square_data());
  const Material glow = unlit(red);
  scene.add({.mesh = moving, .material = glow, .position = {-51, 0, 0}});
  scene.add_copies({.mesh = box, .material = matte}, many);
  scene.add({.mesh = moving, .material = glow, .position = {-49, 0, 0}});
  scene.add_copies({.mesh = box, .material = matte}, many);
  EXPECT_EQ(count_of(frame(), red), 0U);

  MeshData shifted = square_data();
  for (Vec3& position : shifted.positions) {
    position.x += 50;
  }
  moving.set(shifted);
  EXPECT_EQ(count_of(frame(), red), 128U);  // with no statistics, so chunks are skipped by their bounds
  moving.set(square_data());
  EXPECT_LT(counted_frame().upload_bytes, 4000U);
  EXPECT_EQ(count_of(frame(), red), 0U);
}

}  // namespace
}  // namespace myriad::test
