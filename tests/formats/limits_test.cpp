#include <myriad/shapes.hpp>
#include <thread>

#include "formats/samples.hpp"

namespace myriad::test {
namespace {

/// The limit must let the file through at `enough`, and refuse it at one less.
template <class Value>
void expect_edge(const GltfFile& file, Value ReadLimits::* limit, unsigned enough, const std::string& name) {
  ReadOptions options;
  options.limits.*limit = enough;
  EXPECT_NO_THROW(static_cast<void>(file.read(options)));
  options.limits.*limit = enough - 1;
  EXPECT_TRUE(refuses([&] { return file.read(options); }, "ReadLimits::" + name, ErrorCode::limit));
}

TEST(Limits, VerticesAreThoseOfAllMeshes) {
  GltfFile file = GltfFile::triangle();
  file.add_mesh({.positions = std::vector<Vec3>(6)});
  expect_edge(file, &ReadLimits::vertices, 9, "vertices");
}

TEST(Limits, MeshesArePastThemTogetherBeforeAnyIsRead) {
  GltfFile file = GltfFile::triangle().set("/meshes/0/primitives/0/attributes/NORMAL", "1");  // a fault, were it read
  const std::size_t zeros = file.add("accessors", {{"count", 1U << 24U}, {"type", "VEC3"}, {"componentType", f32}});
  const json moved{{"POSITION", zeros}};
  file.primitive(1) = {{"attributes", moved}, {"targets", std::vector(100, moved)}};
  EXPECT_TRUE(file.is_refused("meshes: the model is past the limit of 8589934592 bytes", ErrorCode::limit));
}

TEST(Limits, NodesCountEachPartOfEachCopy) {
  GltfFile file = GltfFile::triangle().set("/nodes/1", "{}");
  expect_edge(file, &ReadLimits::nodes, 2, "nodes");
  file.root["meshes"][0]["primitives"] = std::vector(10, file.primitive());
  file.set("/nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/SCALE", "0");
  expect_edge(file, &ReadLimits::nodes, 2 + 10 + 30, "nodes");
}

TEST(Limits, AnImageWithTooManyPixelsFailsTheLoad) {
  GltfFile file;
  file.root["materials"][0]["normalTexture"]["index"] = file.add_texture({});
  expect_edge(file, &ReadLimits::pixels, 6, "pixels");
}

TEST(Limits, HoldForImagesAndPanoramasToo) {
  const Bytes webp = webp_of(Image::filled({20, 10}));
  const Bytes hdr = [] {
    Bytes bytes;
    formats::append(bytes, bytes_of("#?RADIANCE\n\n-Y 10 +X 20\n" + std::string(800, 'a')));
    return bytes;
  }();
  for (const ReadLimits limits : {ReadLimits{.bytes = 799}, ReadLimits{.pixels = 199}}) {
    EXPECT_TRUE(refuses([&] { return read_image(webp, limits); }, "20x10, past the limit", ErrorCode::limit));
    EXPECT_TRUE(refuses([&] { return read_panorama(webp, limits); }, "20x10, past the limit", ErrorCode::limit));
    EXPECT_TRUE(refuses([&] { return read_panorama(hdr, limits); }, "20x10, past the limit", ErrorCode::limit));
  }
  EXPECT_EQ(read_image(webp, {.bytes = 800, .pixels = 200}).width, 20);
  EXPECT_EQ(read_panorama(hdr, {.pixels = 200}).images()[0].width, 20);
}

std::string with_extras(const std::string& extras) {
  return R"({"asset": {"version": "2.0"}, "extras": )" + extras + R"(, "nodes": [{"mesh": 0}]})";
}

TEST(Limits, NestingMayBeRaisedFarPastWhatAStackCouldHold) {
  expect_edge(GltfFile{}.set("/extras", R"([[["[[[\"[["]]])"), &ReadLimits::nesting, 4, "nesting");
  const std::string deep = with_extras(std::string(200'000, '[') + std::string(200'000, ']'));
  const ReadOptions options{.limits = {.nesting = 300'000}};
  EXPECT_TRUE(refuses([&] { return read_model(bytes_of(deep), {}, options); }, "nodes[0].mesh: ", ErrorCode::bad_file));
  const Folder folder;
  EXPECT_TRUE(refuses([&] { return cook_model(folder.write("a.gltf", bytes_of(deep)), folder / "a.glb", options); },
                      "more than 1024 deep", ErrorCode::limit));
}

TEST(Limits, ParsedJsonCountsAsMemory) {
  const std::string text = with_extras(json(std::vector(50'000, json::object())).dump());
  ASSERT_LT(text.size(), 200'000);
  EXPECT_TRUE(refuses([&] { return read_model(bytes_of(text), {}, {.limits = {.bytes = 1'000'000}}); },
                      "the JSON would take", ErrorCode::limit));
}

TEST(Progress, OfReadingRisesToOneAndCanBeStoppedAnywhere) {
  GltfFile file = draco_file(shapes::sphere({.segments = 8, .rings = 4}), DracoMethod::edgebreaker);
  file.root["materials"][0]["normalTexture"]["index"] = file.add_texture({});
  file.root["nodes"] = std::vector(5, file.root["nodes"][0]);
  file.root["extras"] = std::string(600'000, 'a');
  const Folder folder;
  const std::filesystem::path path = folder.write("a.glb", file.glb());
  expect_progress_and_stops(10, [&](const OnProgress& on_progress) {
    static_cast<void>(read_model(path, {.jobs = serial_jobs(), .on_progress = on_progress}));
  });
}

TEST(Progress, IsReportedOnlyOnTheCallersThread) {
  GltfFile file;
  for (int count = 0; count < 200; ++count) {
    file.add("materials", {{"normalTexture", {{"index", file.add_texture({})}}}});
  }
  // Runs every job on a new thread.
  struct Elsewhere : JobRunner {
    void run(std::size_t count, const std::function<void(std::size_t)>& job) override {
      std::thread{[&] { serial_jobs()->run(count, job); }}.join();
    }
    void run_in_background(std::function<void()> job) override { job(); }
  };
  std::set<std::thread::id> threads;
  const OnProgress note_thread = [&](double /*done*/) {
    threads.insert(std::this_thread::get_id());
    return true;
  };
  EXPECT_EQ(file.read({.jobs = std::make_shared<Elsewhere>(), .on_progress = note_thread}).textures.size(), 200);
  EXPECT_THAT(threads, ElementsAre(std::this_thread::get_id()));
}

}  // namespace
}  // namespace myriad::test
