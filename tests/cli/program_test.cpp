#include "cli/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Usage = Program;
using Render = Program;
using Inspect = Program;
using Bench = Program;

constexpr Rgba8 magenta{255, 0, 255, 255};

TEST_F(Usage, HelpAndVersionGoToStandardOutput) {
  const Ran help = run("render --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--tone-map"));
  EXPECT_THAT(run("--version").out, testing::StartsWith("myriad 0."));
}

TEST_F(Usage, MistakesExitWithTwoAndNameTheCause) {
  const std::string render = "render model.gltf -o out.png ";
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"", "render"},
      {"paint", "paint"},
      {"render model.gltf", "--output"},
      {render + "--colour red", "--colour"},
      {render + "--size 0x10", "--size"},
      {render + "--size 10x10x10", "--size"},
      {render + "--size=-1x10", "--size"},
      {render + "--eye=1,2", "--eye"},
      {render + "--eye=1,nan,2", "--eye"},
      {render + "--eye=1,2,3 --target=1,2,3", "--target"},
      {render + "--fov 180", "--fov"},
      {render + "--near 2 --far 1", "--far"},
      {render + "--background '#12345'", "--background"},
      {render + "--sun=0,0,0", "--sun"},
      {render + "--ambient=-1", "--ambient"},
      {render + "--tone-map filmic", "neutral|aces|agx|none"},
      {render + "--scene Night", "0 \"Main\""},
      {render + "--camera 0", "no such camera"},
      {render + "--channel depth", ".pfm"},
      {render + "--variant Red", "no such variant"},
      {render + "--shadows soft", "on|off"},
      {render + "--shadows off --ground", "--ground"},
      {render + "--environment none --sky environment", "no environment"},
      {render + "--sky gradient --sky-blur 0.5", "--sky-blur"},
      {render + "--fog 5,2", "--fog"},
      {render + "--section=1,2,3,0,0,0", "--section"},
      {render + "--select Wheel", "no node of this name"},
      {render + "--animation 0", "no such animation"},
      {render + "--time 1", "--animation"},
      {"render model.gltf -o out.jpg", ".png"},
      {"render model.gltf -o ./model.gltf", "overwritten"},
      {"bench meadow", "field|unique"},
      {"bench field --count 0", "--count"},
      {"bench field --bulk", "--moving"},
      {"bench city --moving", "--moving"},
      {"bench city --interpolated", "--interpolated"},
      {"bench field --moving --interpolated", "--interpolated"},
      {"bench field --model model.gltf", "--model"},
      {"bench crowd --model model.gltf", "no animation"},
  };
  for (const auto& [arguments, cause] : mistakes) {
    const Ran ran = run(arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(cause)) << arguments;
    EXPECT_EQ(ran.out, "") << arguments;
  }
  EXPECT_FALSE(exists("out.png"));
}

TEST_F(Usage, DevicesMarksTheOneThatWouldBeUsed) {
  EXPECT_THAT(draw("devices").out, testing::MatchesRegex("0  [^\n]*would be used\n.*"));
  EXPECT_EQ(run("devices --adapter 'no such card'").status, 1);
}

TEST_F(Render, BadFileExitsWithOneNamesThePlaceAndWritesNothing) {
  model["accessors"][0]["count"] = 600;
  write("old.png", "what was there");
  for (const std::string command :
       {"render model.gltf -o out.png", "render model.gltf -o old.png", "inspect model.gltf"}) {
    const Ran ran = run(command);
    EXPECT_EQ(ran.status, 1);
    EXPECT_THAT(ran.err, HasSubstr("accessors[0]"));
  }
  EXPECT_FALSE(exists("out.png"));
  EXPECT_EQ(read("old.png"), "what was there");
}

TEST_F(Render, MissingFileFolderOrAdapterExitsWithOne) {
  for (const std::string arguments :
       {"absent.glb -o out.png", "model.gltf -o absent/out.png --size 8x8", "model.gltf -o out.png --adapter absent"}) {
    const Ran ran = run("render " + arguments);
    EXPECT_EQ(ran.status, 1) << arguments;
    EXPECT_THAT(ran.err, HasSubstr("absent"));
  }
  EXPECT_FALSE(exists("out.png"));
}

TEST_F(Render, RootWidensWhatAModelMayRead) {
  std::filesystem::create_directory(folder / "inner");
  model["buffers"][0]["uri"] = "../square.bin";
  write("inner/model.gltf", model.dump());
  EXPECT_EQ(run("inspect inner/model.gltf").status, 1);
  EXPECT_EQ(run("inspect inner/model.gltf --root .").status, 0);
}

TEST_F(Render, WithNoFlagsAModelOfAnySizeIsFramedAndLit) {
  for (const double scale : {1e-4, 1.0, 1e5}) {
    model["nodes"][0]["scale"] = {scale, scale, scale};
    model["nodes"][0]["translation"] = {6e6 * scale, 0, 0};
    const Image image = picture("--background transparent");
    const Rect box = covered(image);
    EXPECT_GT(box.height, 40) << scale;
    EXPECT_GT(box.y, 0) << scale;
    EXPECT_LT(box.y + box.height, 48) << scale;
    EXPECT_GT(image.at(32, 24).g, 180) << scale;
  }
}

TEST_F(Render, EyeOrTargetAloneStillShowsTheModel) {
  model["nodes"][0]["translation"] = {7, 0, 0};
  model["nodes"][0]["scale"] = {1e-3, 1e-3, 1e-3};
  EXPECT_EQ(covered(picture("--eye=7,0,0.002 --fov 90 --background transparent")), (Rect{20, 12, 24, 24}));
  const Rect box = covered(picture("--target=7.003,0,0 --background transparent"));
  EXPECT_GT(box.x, 0);
  EXPECT_GT(box.width, 4);
  EXPECT_LT(box.x + box.width, 32);
}

TEST_F(Render, GivenLightIsAllTheLight) {
  const std::string plain = from_front + "--tone-map none --background '#ff00ff' --environment none --shadows off ";
  const Image ambient = picture(plain + "--sun=0,0,-1 --ambient 0.5");  // this sun is behind the square
  EXPECT_EQ(ambient.at(0, 0), magenta);
  EXPECT_NEAR(ambient.at(32, 24).g, 188, 1);  // 0.5 in sRGB
  EXPECT_NEAR(picture(plain + "--ambient 0.25 --exposure 2").at(32, 24).g, 188, 1);
  EXPECT_NEAR(picture(plain + "--sun=0,0,1 --sun-intensity 1.571 --ambient 0").at(32, 24).g, 188, 3);
}

TEST_F(Render, FileWithLightsGetsNoSunOfOurs) {
  model["extensionsUsed"] = {"KHR_lights_punctual"};
  model["extensions"]["KHR_lights_punctual"]["lights"] =
      json::parse(R"([{"type": "directional", "color": [1, 0, 0]}])");
  model["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = 0;
  const Rgba8 centre = picture(from_front + "--tone-map none --environment none").at(32, 24);
  EXPECT_NEAR(centre.g, 124, 1);  // a scene's ambient 0.2
  EXPECT_GT(centre.r, 180);
}

TEST_F(Render, EnvironmentFileIsAllTheLightAndCanBeTheSky) {
  Image sky = Image::filled({64, 32}, {255, 0, 0, 255});
  save_png(sky, folder / "sky.png");
  const std::string flags = from_front + "--tone-map none --environment sky.png ";
  const Image lit = picture(flags + "--environment-intensity 0.5 --sky environment");
  for (const Rgba8 pixel : {lit.at(32, 24), lit.at(0, 0)}) {
    EXPECT_NEAR(pixel.r, 188, 1);
    EXPECT_EQ(pixel.g, 0);
  }
  for (std::uint32_t y = 0; y < sky.height; ++y) {
    std::fill_n(&sky.at(32, y), 32, Rgba8{0, 255, 0, 255});  // the half toward +Z
  }
  save_png(sky, folder / "sky.png");
  EXPECT_EQ(picture(flags + "--sky environment").at(0, 24), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(picture(flags + "--sky environment --environment-rotation 180").at(0, 24), (Rgba8{0, 255, 0, 255}));
  EXPECT_EQ(run("render model.gltf -o sky.png --environment sky.png").status, 2);
  EXPECT_EQ(run("render model.gltf -o out.png --environment absent.hdr").status, 1);
}

TEST_F(Render, FogFadesTowardTheBackground) {
  const std::string white_on_black = from_front + "--tone-map none --ambient 1 --background '#000000' ";
  EXPECT_NEAR(picture(white_on_black + "--fog 0,4").at(32, 24).g, 188, 1);
  EXPECT_NEAR(picture(white_on_black + "--fog 0.3466").at(32, 24).g, 188, 1);  // ln 2 over 2 m
}

TEST_F(Render, GroundShowsTheShadowWhereTheSunPutsItAndNothingElse) {
  // From above, a metre is 4 pixels at the square's foot, and its shadow reaches 2 m toward -Z.
  model["materials"][0]["doubleSided"] = true;
  const std::string flags = "--eye=0,5,0 --target=0,-1,-1e-3 --fov 90 --sun=0,1,1 --background transparent";
  const Image image = picture(flags + " --ground");
  EXPECT_GT(image.at(32, 20).a, 60);
  EXPECT_EQ(image.at(32, 13).a, 0);
  EXPECT_EQ(image.at(39, 20).a, 0);
  EXPECT_EQ(image.at(32, 28).a, 0);
  EXPECT_EQ(picture("--channel id --ground"), picture("--channel id"));
}

TEST_F(Render, ShadowsAreOnUnlessSwitchedOff) {
  model["materials"][0]["doubleSided"] = true;
  model["nodes"].push_back({{"mesh", 0}, {"translation", {3, 0, 3}}});
  model["scenes"][0]["nodes"].push_back(1);
  const std::string flags = from_front + "--sun=1,0,1 --ambient 0 ";
  EXPECT_EQ(picture(flags).at(32, 24).g, 0);
  EXPECT_GT(picture(flags + "--shadows off").at(32, 24).g, 180);
}

TEST_F(Render, EachSectionCutsAndSelectionOutlines) {
  model["nodes"][0]["name"] = "Square";
  const std::string flags = from_front + "--background transparent ";
  EXPECT_EQ(covered(picture(flags + "--section=0,0,0,1,0,0 --section=0,0.5,0,0,2,0")), (Rect{20, 18, 12, 18}));
  const Image outlined = picture(flags + "--select Square");
  EXPECT_GT(outlined.at(19, 24).r, outlined.at(19, 24).b + 100);
}

TEST_F(Render, VariantIsChosenByNameOrIndexAndListed) {
  model["extensions"]["KHR_materials_variants"]["variants"] = json::parse(R"([{"name": "Plain"}, {"name": "Loud"}])");
  model["materials"].push_back(json::parse(
      R"({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 1, 1]}, "extensions": {"KHR_materials_unlit": {}}})"));
  model["meshes"][0]["primitives"][0]["extensions"]["KHR_materials_variants"]["mappings"] =
      json::parse(R"([{"material": 1, "variants": [1]}])");
  EXPECT_EQ(picture(from_front + "--variant Loud").at(32, 24), magenta);
  EXPECT_NE(picture(from_front + "--variant 0").at(32, 24), magenta);
  EXPECT_EQ(run("inspect model.gltf --json").json()["variants"], json({"Plain", "Loud"}));
}

TEST_F(Render, MapsPastTheBudgetAreNamedByRenderAndInspect) {
  save_png(Image::filled({1, 1}, {128, 128, 255, 255}), folder / "map.png");
  model["images"] = json::parse(R"([{"uri": "map.png"}])");
  model["textures"] = json::parse(R"([{"source": 0}])");
  model["accessors"].push_back({{"bufferView", 0}, {"componentType", 5126}, {"count", 6}, {"type", "VEC2"}});
  model["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_0"] = 1;
  json& material = model["materials"][0];
  material["extensions"] = json::parse(
      R"({"KHR_materials_clearcoat": {"clearcoatFactor": 1}, "KHR_materials_sheen": {"sheenColorFactor": [1, 1, 1]}})");
  for (const char* map : {"pbrMetallicRoughness/baseColor", "pbrMetallicRoughness/metallicRoughness", "normal",
                          "occlusion", "emissive"}) {
    material[json::json_pointer{fmt::format("/{}Texture/index", map)}] = 0;
  }
  for (const char* map : {"clearcoat/clearcoat", "clearcoat/clearcoatRoughness", "clearcoat/clearcoatNormal",
                          "sheen/sheenColor", "sheen/sheenRoughness", "specular/specular", "specular/specularColor"}) {
    material[json::json_pointer{fmt::format("/extensions/KHR_materials_{}Texture/index", map)}] = 0;
  }
  EXPECT_THAT(draw("render model.gltf -o out.png --size 8x8").err,
              testing::ContainsRegex("warning.*sheen_roughness_map"));
  EXPECT_THAT(run("inspect model.gltf").out, testing::ContainsRegex("warning.*Chalk.*sheen_roughness_map"));
}

TEST_F(Render, SceneAndCameraAreChosenByNameOrIndexAndFlagsBeatThem) {
  model["cameras"] = json::parse(R"([{"type": "perspective", "perspective": {"yfov": 1.5707963, "znear": 0.1}}])");
  model["nodes"].push_back({{"name", "Front"}, {"camera", 0}, {"translation", {0, 0, 4}}});
  model["scenes"].push_back({{"name", "Filmed"}, {"nodes", {0, 1}}});
  const std::string clear = "--background transparent ";
  EXPECT_EQ(covered(picture(clear + "--scene Filmed --camera 0")), (Rect{26, 18, 12, 12}));
  EXPECT_EQ(covered(picture(clear + "--scene 1 --camera Front --eye=0,0,2")), (Rect{20, 12, 24, 24}));
  EXPECT_EQ(covered(picture(clear + "--scene 1 --camera Front --far 3")), Rect{});
}

TEST_F(Render, ChannelsHoldIdsNormalsAndMetres) {
  const Image ids = picture(from_front + "--channel id");
  EXPECT_EQ(std::ranges::count(ids.pixels, ids.at(32, 24)), 24 * 24);
  EXPECT_EQ(std::ranges::count(ids.pixels, Rgba8{}), (64 * 48) - (24 * 24));
  EXPECT_EQ(picture(from_front + "--channel label"), Image::filled({64, 48}));

  const Image normals = picture(from_front + "--channel normal");
  EXPECT_NEAR(normals.at(32, 24).r, 127.5, 0.5);
  EXPECT_EQ(normals.at(32, 24).b, 255);
  EXPECT_EQ(normals.at(0, 0), Rgba8{});

  draw("render model.gltf -o out.pfm --size 64x48 --channel depth " + from_front);
  const std::string file = read("out.pfm");
  ASSERT_THAT(file, testing::StartsWith("Pf\n64 48\n"));
  auto depth = ImageOf<float>::filled({64, 48});
  const std::size_t bytes = depth.pixels.size() * sizeof(float);
  ASSERT_GT(file.size(), bytes);
  std::memcpy(depth.pixels.data(), &file[file.size() - bytes], bytes);
  EXPECT_NEAR(depth.at(32, 24), 2, 1e-4);
  EXPECT_EQ(depth.at(0, 0), 0);
}

TEST_F(Render, StatsAreOneLineOfJsonAndTheTraceHasEvents) {
  model["nodes"].push_back({{"mesh", 0}, {"translation", {0, 0, 10}}});  // behind the camera
  model["scenes"][0]["nodes"].push_back(1);
  const Ran ran = draw("render model.gltf -o out.png --size 64x48 --stats --trace trace.json " + from_front);
  EXPECT_EQ(std::ranges::count(ran.out, '\n'), 1);
  const json stats = ran.json();
  EXPECT_EQ(stats["objects"], 2);
  EXPECT_EQ(stats["frustum_culled"], 1);
  EXPECT_EQ(stats["drawn"], 1);
  EXPECT_EQ(stats["triangles"], 2);
  EXPECT_THAT(read("trace.json"), HasSubstr("traceEvents"));
  EXPECT_EQ(draw("render model.gltf -o out.png --size 64x48 --stats --no-culling " + from_front).json()["drawn"], 2);
}

TEST_F(Inspect, CountsWhatIsStoredAndWhatIsDrawn) {
  model["nodes"].push_back({{"mesh", 0}, {"translation", {4, 0, 0}}});
  model["scenes"][0]["nodes"].push_back(1);
  model["extensionsUsed"] = {"ACME_glitter"};
  const json report = run("inspect model.gltf --json").json();
  EXPECT_EQ(report["objects"], 2);
  EXPECT_EQ(report["stored_triangles"], 2);
  EXPECT_EQ(report["triangles"], 4);
  EXPECT_EQ(report["bounds"]["max"], json({5, 1, 0}));
  EXPECT_THAT(report["warnings"].dump(), HasSubstr("ACME_glitter"));
  EXPECT_EQ(report["advice"], json::array());
  EXPECT_THAT(run("inspect model.gltf").out, HasSubstr("Nothing here will make it slow"));
}

TEST_F(Inspect, AdviceComesWorstFirstAndNamesTheMaterials) {
  model["extensionsUsed"] = {"KHR_lights_punctual"};
  model["extensions"]["KHR_lights_punctual"]["lights"] = json::parse(R"([{"type": "point"}])");
  model["materials"].push_back({{"name", "Leaf"}, {"doubleSided", true}});
  model["meshes"].push_back(model["meshes"][0]);
  model["meshes"][1]["primitives"][0]["material"] = 1;
  for (int i = 1; i <= 40; ++i) {
    model["nodes"].push_back({{"mesh", i == 1 ? 1 : 0}});
    model["nodes"][i]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    model["scenes"][0]["nodes"].push_back(i);
  }
  const json advice = run("inspect model.gltf --json").json()["advice"];
  ASSERT_EQ(advice.size(), 2);
  EXPECT_EQ(advice[0]["reason"], "lamps");
  EXPECT_EQ(advice[0]["count"], 40);
  EXPECT_EQ(advice[0]["severity"], "high");
  EXPECT_EQ(advice[1]["reason"], "cull_or_alpha");
  EXPECT_EQ(advice[1]["names"], json({"Leaf"}));
}

TEST_F(Inspect, GlassAndLayersCostTimeAndLampsWithARangeDoNot) {
  model["extensions"]["KHR_lights_punctual"]["lights"] = json::parse(R"([{"type": "point", "range": 2}])");
  model["materials"].push_back(
      json::parse(R"({"name": "Pane", "extensions": {"KHR_materials_transmission": {"transmissionFactor": 1}}})"));
  model["meshes"][0]["primitives"].push_back({{"attributes", {{"POSITION", 0}}}, {"material", 1}});
  for (int i = 1; i <= 40; ++i) {
    model["nodes"][i]["extensions"]["KHR_lights_punctual"]["light"] = 0;
    model["scenes"][0]["nodes"].push_back(i);
  }
  const json advice = run("inspect model.gltf --json").json()["advice"];
  ASSERT_EQ(advice.size(), 2);
  EXPECT_EQ(advice[0]["reason"], "transmission");
  EXPECT_EQ(advice[0]["names"], json({"Pane"}));
  EXPECT_EQ(advice[1]["reason"], "shader");
}

TEST_F(Inspect, FlagsLargeUncookedMeshesAndHugeTextures) {
  constexpr std::size_t corners = 300'000;
  write("square.bin", std::string(corners * sizeof(Vec3), '\0'));
  model["accessors"][0]["count"] = corners;
  model["bufferViews"][0]["byteLength"] = model["buffers"][0]["byteLength"] = corners * sizeof(Vec3);
  save_png(Image::filled({4096, 384}), folder / "wide.png");
  model["images"] = json::parse(R"([{"uri": "wide.png"}])");
  model["textures"] = json::parse(R"([{"source": 0}])");
  model["materials"][0]["emissiveTexture"]["index"] = 0;
  const json advice = run("inspect model.gltf --json").json()["advice"];
  ASSERT_EQ(advice.size(), 2);
  EXPECT_EQ(advice[0]["reason"], "uncooked_mesh");
  EXPECT_EQ(advice[0]["count"], 100'000);
  EXPECT_EQ(advice[1]["reason"], "huge_texture");
  EXPECT_EQ(advice[1]["count"], 8);
}

TEST_F(Bench, StillFieldAndUniqueTakeTwoDrawsAndUnderFourKilobytes) {
  for (const std::string workload : {"field", "unique"}) {
    const json report = draw(fmt::format("bench {} --count 1000{}", workload, briefly)).json();
    EXPECT_EQ(report["workload"], workload);
    EXPECT_EQ(report["frames"], 2);
    EXPECT_EQ(report["objects"], 1000);
    EXPECT_GT(report["drawn"], 20);
    EXPECT_GT(report["frustum_culled"], 700);
    EXPECT_THAT(report["draws"]["opaque"].get<int>(), testing::AnyOf(1, 2));
    EXPECT_LT(report["upload_bytes"], 4096);
    for (const char* figure : {"frame_ms", "frame_ms_p99", "cpu_ms", "peak_rss_mb", "first_frame_s"}) {
      EXPECT_GT(report.at(figure).get<double>(), 0) << figure;
    }
    EXPECT_TRUE(report["gpu_ms"].is_object());
  }
}

TEST_F(Bench, SetterAndBulkMoveTheFieldAlike) {
  const std::string field = "bench field --count 3000" + briefly;
  draw(field + " --png still.png");
  EXPECT_GT(draw(field + " --moving --png setter.png").json()["upload_bytes"], 3000 * 4);
  draw(field + " --moving --bulk --png bulk.png");
  EXPECT_EQ(read("setter.png"), read("bulk.png"));
  EXPECT_NE(read("setter.png"), read("still.png"));
}

TEST_F(Bench, ChurnKeepsEveryCellFilled) {
  EXPECT_EQ(draw("bench churn --count 1000 --png churn.png" + briefly).json()["objects"], 1000);
  draw("bench field --count 1000 --png field.png" + briefly);
  EXPECT_EQ(read("churn.png"), read("field.png"));
}

TEST_F(Bench, CityHasShadowsAndTheFieldNoneUnlessTold) {
  const auto maps = [&](const std::string& words) {
    return draw("bench " + words + briefly).json()["draws"]["shadow"].size();
  };
  EXPECT_EQ(maps("city --count 16000"), 4);
  EXPECT_EQ(maps("city --count 16 --shadows off"), 0);
  EXPECT_EQ(maps("field --count 27"), 0);
}

TEST_F(Bench, LampsAllMoveInAFieldOfAHundredThousand) {
  const json report = draw("bench lamps --count 2000" + briefly).json();
  EXPECT_EQ(report["count"], 2000);
  EXPECT_EQ(report["objects"], 100'000);
  EXPECT_GT(report["upload_bytes"], 2000 * sizeof(Vec3));
}

TEST_F(Bench, EachEffectChangesThePicture) {
  const std::string city = "bench city --count 1600 --shadows off --png out.png" + briefly;
  draw(city);
  const std::string plain = read("out.png");
  for (const char* flags : {"--ao-radius 3", "--saturation 0", "--fxaa", "--taa", "--select 64", "--fog 0.05",
                            "--sky gradient", "--environment studio", "--section=0,5,0,0,1,0"}) {
    draw(city + ' ' + flags);
    EXPECT_NE(read("out.png"), plain) << flags;
  }
}

TEST_F(Bench, CityAndScanHaveTheirStatedTriangles) {
  const std::string everything = " --no-culling --no-lod" + briefly;
  const json city = draw("bench city --count 16" + everything).json();
  EXPECT_EQ(city["objects"], 17);
  EXPECT_EQ(city["triangles"], 2 + 12 + (15 * 5120));

  const json scan = draw("bench scan --count 18000 --rays 400" + everything).json();
  EXPECT_EQ(scan["triangles"], 18000);
  EXPECT_NEAR(scan["rays"]["pixel_hits"].get<int>(), 190, 50);  // the horizon halves the picture
}

}  // namespace
}  // namespace myriad::test
