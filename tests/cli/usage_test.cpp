#include "cli/program.hpp"

namespace myriad::test {
namespace {

using testing::HasSubstr;
using Usage = Program;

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
      {render + "--frames 10", "--animation"},
      {render + "--turntable 0", "--turntable"},
      {render + "--azimuth 10 --eye=1,2,3", "--azimuth"},
      {render + "--label Wheel", "--label"},
      {render + "--label Wheel=4294967296", "32 bits"},
      {render + "--max-bytes 99999999T", "--max-bytes"},
      {render + "--id-output ./out.png", "two outputs"},
      {render + "--depth-output depth.png", ".pfm"},
      {"render model.gltf -o square.bin", "overwritten"},
      {"batch jobs.jsonl --shard 3/2", "--shard"},
      {"batch jobs.jsonl --size 0x0", "--size"},
      {"convert model.gltf -o out.obj", ".scene.json"},
      {"view --size 0x0", "--size"},
      {"render model.gltf -o out.webp", ".png"},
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

TEST_F(Usage, ViewStartsTheViewerBesideItOrSaysThatThereIsNone) {
  const Ran alone = shell(R"(cp "$myriad" . && ./myriad view model.gltf)");
  EXPECT_EQ(alone.status, 1);
  EXPECT_THAT(alone.err, HasSubstr("MYRIAD_APP"));
  write("myriad-view", "#!/bin/sh\nprintf '[%s]' \"$@\"\n");
  EXPECT_EQ(shell("chmod +x myriad-view && ./myriad view 'a b.glb' --no-lod").out, "[a b.glb][--no-lod]");
}

TEST_F(Usage, DevicesMarksTheOneThatWouldBeUsed) {
  EXPECT_THAT(draw("devices").out, testing::MatchesRegex("0  [^\n]*would be used\n.*"));
  EXPECT_EQ(run("devices --adapter 'no such card'").status, 1);
}

}  // namespace
}  // namespace myriad::test
