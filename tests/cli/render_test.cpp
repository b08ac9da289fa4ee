#include <fmt/format.h>

#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using Render = Program;

constexpr Rgba8 magenta{255, 0, 255, 255};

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
  EXPECT_NEAR(depth("out.pfm").at(32, 24), 2, 1e-4);
  EXPECT_EQ(depth("out.pfm").at(0, 0), 0);
}

TEST_F(Render, SeveralChannelsComeFromOneRunAndOnlyColourHasTheGround) {
  model["nodes"][0]["name"] = "A=B";
  model["materials"][0]["doubleSided"] = true;
  const std::string flags = "--eye=0,2,4 --target=0,0,0 --sun=0,1,-1 --background transparent ";
  const Image color =
      picture(flags + "--ground --depth-output d.pfm --id-output i.png --label-output l.png --label A=B=4278387201");
  const Image ids = image("i.png");
  EXPECT_GT(covered(color).height, covered(picture(flags)).height);
  EXPECT_EQ(color, picture(flags + "--ground"));
  EXPECT_EQ(ids, picture(flags + "--channel id"));
  EXPECT_EQ(image("l.png").at(32, 24), (Rgba8{1, 2, 3, 255}));
  EXPECT_EQ(std::ranges::count(depth("d.pfm").pixels, 0), std::ranges::count(ids.pixels, Rgba8{}));
}

TEST_F(Render, AzimuthAndElevationChooseTheSide) {
  const std::string clear = "--background transparent ";
  const Rect front = covered(picture(clear + "--azimuth 0 --elevation 0"));
  EXPECT_EQ(front, (Rect{11, 3, 42, 42}));
  EXPECT_EQ(covered(picture(clear + "--azimuth 180 --elevation 0")), Rect{});  // it has no back
  const Rect above = covered(picture(clear + "--azimuth 0 --elevation 75"));
  EXPECT_LT(above.height, above.width / 2);
}

TEST_F(Render, LimitsAreSetByFlags) {
  const Ran ran = run("render model.gltf -o out.png --max-vertices 5");
  EXPECT_EQ(ran.status, 1);
  EXPECT_THAT(ran.err, HasSubstr("limit"));
  EXPECT_EQ(run("inspect model.gltf --max-bytes 64").status, 1);
  EXPECT_EQ(run("inspect model.gltf --max-bytes 1M --max-vertices 6").status, 0);
}

TEST_F(Render, AnyLocaleAndAnyScriptGiveTheSamePicture) {
  const Image plain = picture("--eye=0.5,0.25,3.5");
  for (const std::string locale : {"C", "de_DE.UTF-8", "xx_XX.nonsense"}) {
    const Ran ran =
        shell("cp model.gltf 'Модель 模型.GLTF'; LC_ALL=" + locale +
              R"( "$myriad" render 'Модель 模型.GLTF' -o 'صورة é.PNG' --size 64x48 --eye=0.5,0.25,3.5 $device)");
    ASSERT_EQ(ran.status, 0) << ran.err;
    EXPECT_EQ(image("صورة é.PNG"), plain) << locale;
  }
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

}  // namespace
}  // namespace myriad::test
