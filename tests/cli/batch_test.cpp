#include <fmt/format.h>

#include <map>
#include <myriad/export.hpp>
#include <myriad/saving.hpp>
#include <myriad/shapes.hpp>
#include <myriad/webgpu.hpp>

#include "batch/runner.hpp"
#include "cli/program.hpp"

namespace myriad::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

/// By the line of their job.
using Results = std::map<int, json>;

Results results_in(const std::string& output) {
  Results results;
  std::istringstream lines{output};
  for (std::string line; std::getline(lines, line);) {
    const json result = json::parse(line);
    EXPECT_TRUE(results.emplace(result["line"], result).second) << "twice: " << line;
  }
  return results;
}

/// The first letter of each status: done, skipped or failed.
std::string statuses(const Results& results) {
  std::string letters;
  for (const auto& [line, result] : results) {
    letters += result["status"].get<std::string>().front();
  }
  return letters;
}

class Batch : public Program {
 protected:
  /// Each gets the model and an output that is named after its line, unless it has its own.
  void write_jobs(const std::vector<json>& jobs) const {
    std::string text;
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      json job{{"file", "model.gltf"}, {"output", fmt::format("out/{}.png", index + 1)}};
      job.update(jobs[index]);
      text += job.dump() + '\n';
    }
    write("jobs.jsonl", text);
  }

  /// Job N has the background N.
  void write_numbered_jobs(int count) const {
    std::vector<json> jobs;
    for (int line = 1; line <= count; ++line) {
      jobs.push_back({{"background", fmt::format("#{:06x}", line)}});
    }
    write_jobs(jobs);
  }

  void expect_numbered_pictures(int count) const {
    for (int line = 1; line <= count; ++line) {
      EXPECT_EQ(image(fmt::format("out/{}.png", line)).at(0, 0).b, line);
    }
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator{folder / "out"}), count);
  }

  [[nodiscard]] Results batch(const std::string& flags = "", int status = 0) const {
    const Ran ran = run("batch jobs.jsonl --size 64x48 $device " + flags);
    EXPECT_EQ(ran.status, status) << ran.err;
    return results_in(ran.out);
  }
};

TEST_F(Batch, EachPictureIsTheOneThatRenderDrawsWhateverCameBefore) {
  animate();
  model["nodes"][0]["name"] = "Square";
  save_png(Image::filled({16, 8}, {255, 128, 0, 255}), folder / "sky.png");
  const std::vector<std::pair<std::string, std::string>> jobs{
      {R"({"ground": true, "select": ["Square"], "fog": [1, 9], "sky": "gradient"})",
       "--ground --select Square --fog 1,9 --sky gradient"},
      {R"({"animation": "Grow", "time": 1.5, "eye": [1, 2, 6], "tone_map": "agx"})",
       "--animation Grow --time 1.5 --eye=1,2,6 --tone-map agx"},
      {R"({"environment": "sky.png", "sky": "environment"})", "--environment sky.png --sky environment"},
      {R"({"environment": "none", "sky": "gradient", "azimuth": -20})",
       "--environment none --sky gradient --azimuth=-20"},
      {R"({"channel": "label", "label": {"Square": 7}})", "--channel label --label Square=7"},
      {R"({"channel": "label"})", "--channel label"},
      {R"({"sun": "1,1,1", "msaa": false, "shadows": false, "section": [[0, 0, 0, 1, 0, 0]]})",
       "--sun=1,1,1 --no-msaa --shadows off --section=0,0,0,1,0,0"},
      {"{}", ""}};
  std::vector<json> lines(2 * jobs.size());
  for (std::size_t index = 0; index < jobs.size(); ++index) {  // there and back
    lines[index] = lines[lines.size() - 1 - index] = json::parse(jobs[index].first);
  }
  write_jobs(lines);
  EXPECT_EQ(statuses(batch()), std::string(lines.size(), 'd'));
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const Image alone = picture(jobs[index].second);
    EXPECT_TRUE(image(fmt::format("out/{}.png", index + 1)) == alone) << jobs[index].first;
    EXPECT_TRUE(image(fmt::format("out/{}.png", lines.size() - index)) == alone) << jobs[index].first;
  }
}

TEST_F(Batch, OneJobGivesColourDepthAndLabelsWithoutLoss) {
  model["nodes"][0]["name"] = "Square";
  write_jobs({R"({"id": {"pose": 5}, "eye": [0, 0, 2.125], "target": [0, 0, 0], "depth-output": "d/1.pfm",
                  "label-output": "l/1.png", "label": "Square=4294967294", "stats": true})"_json});
  const json result = batch().at(1);
  EXPECT_EQ(result["id"]["pose"], 5);
  EXPECT_EQ(result["output"], "out/1.png");
  EXPECT_EQ(result["other_outputs"], json({"l/1.png", "d/1.pfm"}));
  EXPECT_EQ(result["stats"]["triangles"], 2);
  EXPECT_NEAR(depth("d/1.pfm").at(32, 24), 2.125, 1e-5);
  EXPECT_EQ(image("l/1.png").at(32, 24), (Rgba8{254, 255, 255, 255}));
}

TEST_F(Batch, LineBeatsTheCommandLine) {
  write_jobs({json::object(), {{"size", {8.0, 6}}, {"background", nullptr}, {"no-msaa", false}}});
  EXPECT_EQ(statuses(batch("--background '#000007' --no-msaa")), "dd");
  EXPECT_TRUE(image("out/1.png") == picture("--background '#000007' --no-msaa"));
  EXPECT_TRUE(image("out/2.png") == picture("--background '#000007' --size 8x6"));
}

TEST_F(Batch, BadLineOrFileFailsAloneAndNamesTheCause) {
  write("broken.glb", "glTF and nothing more");
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {R"({"file": "model.gltf", "output": )", "not JSON"},
      {R"("model.gltf")", "an object"},
      {R"({"output": "a.png"})", "file is required"},
      {R"({"file": "model.gltf"})", "--output"},
      {R"({"file": "absent.glb", "output": "b.png"})", "absent.glb"},
      {R"({"file": "broken.glb", "output": "c.png"})", "broken.glb"},
      {R"({"file": "model.gltf", "output": "d.png", "colour": 1})", "colour"},
      {R"({"file": "model.gltf", "output": "e.png", "fov": 40, "FOV": 50})", "twice"},
      {R"({"file": "model.gltf", "output": "f.png", "eye": [1, 2]})", "three numbers"},
      {R"({"file": "model.gltf", "output": "g.png", "ground": "maybe"})", "true or false"},
      {R"({"file": "model.gltf", "output": "h.png", "size": 100000})", "100000"},
      {R"({"file": "model.gltf", "output": "i.png", "select": "Wheel"})", "Wheel"},
      {R"({"file": "model.gltf", "output": "j.png", "environment": "absent.hdr"})", "absent.hdr"},
      {R"({"file": "model.gltf", "output": "k.png", "adapter": "1"})", "one device"},
      {R"({"file": "model.gltf", "output": "square.bin/l.png"})", "square.bin"},
      {R"({"file": "model.gltf", "output": "m\u0000.png"})", "a path"},
      {R"({"file": "model.gltf", "id": )" + std::string(100'000, '['), "nested"}};
  std::string text;
  for (const auto& [line, cause] : mistakes) {
    text += line + '\n';
  }
  write("jobs.jsonl", text + R"({"file": "model.gltf", "output": "good.png"})");
  const Results results = batch("", 1);
  ASSERT_EQ(statuses(results), std::string(mistakes.size(), 'f') + 'd');
  int line = 0;
  for (const auto& [mistake, cause] : mistakes) {
    EXPECT_THAT(results.at(++line)["error"].get<std::string>(), HasSubstr(cause));
  }
  EXPECT_THAT(read("stderr"), HasSubstr("jobs.jsonl:5: "));
  EXPECT_TRUE(image("good.png") == picture(""));
}

TEST_F(Batch, NoFileIsWrittenTwiceOrOverAnInput) {
  animate();
  save_png(Image::filled({16, 8}, {9, 9, 9, 255}), folder / "sky.png");
  std::filesystem::create_directory(folder / "out");
  std::filesystem::create_directory_symlink("out", folder / "link");
  write_jobs({{{"background", "#000001"}},
              {{"output", "out/../out/1.png"}},
              {{"id-output", "link/1.png"}},
              {{"output", "out/#.png"}, {"turntable", 2}},
              {{"output", "sky.png"}},
              {{"environment", "sky.png"}},
              {{"output", "out/%d.png"}, {"animation", 0}, {"fps", 1}}});
  const Results results = batch("", 1);
  EXPECT_EQ(statuses(results), "dffffdf");
  for (const int line : {2, 3, 4}) {
    EXPECT_THAT(results.at(line)["error"].get<std::string>(), HasSubstr("1.png is the output of line 1"));
  }
  EXPECT_THAT(results.at(5)["error"].get<std::string>(), HasSubstr("input of line 6"));
  EXPECT_EQ(image("out/1.png").at(0, 0).b, 1);
  EXPECT_EQ(image("sky.png").width, 16);
}

TEST_F(Batch, FileAsEditorsSaveItIsReadAsACleanOne) {
  write("jobs.jsonl",
        "\xef\xbb\xbf{\"File\": \"model.gltf\", \"--output\": \"é 図.png\"}\r\n\r\n  \t\r\n# a note\r\n"
        "\xef\xbb\xbf {\"file\": \"model.gltf\", \"output\": \"b.png\", \"size\": [64.0, 4.8e1]} \r"
        "{\"file\": \"model.gltf\", \"output\": \"c.png\", \"ground\": \"FALSE\"}");
  const Results results = batch();
  EXPECT_THAT(results, testing::ElementsAre(testing::Key(1), testing::Key(5), testing::Key(6)));
  EXPECT_EQ(read("b.png"), read("é 図.png"));
  EXPECT_EQ(read("b.png"), read("c.png"));

  for (const auto& [text, cause] : {std::pair{std::string{"\xff\xfe{\0}\0", 6}, "UTF-16"}, {"[\n{},\n{}\n]\n", "jq"}}) {
    write("jobs.jsonl", text);
    EXPECT_EQ(statuses(batch("", 1)), "");
    EXPECT_THAT(read("stderr"), HasSubstr(cause));
  }
  write("jobs.jsonl", "\n");
  EXPECT_EQ(statuses(batch()), "");
  EXPECT_EQ(run("batch absent.jsonl").status, 1);
  EXPECT_EQ(run("batch .").status, 1);
}

TEST_F(Batch, ResumesAfterBeingKilled) {
  write_numbered_jobs(12);
  // The third picture goes into a pipe that nobody reads, so the run cannot end by itself.
  const Ran killed = shell(R"(
    mkdir out; mkfifo out/3.png
    sh -c 'echo $$ >pid; exec "$myriad" batch jobs.jsonl --size 64x48 $device' | { head -n 2; kill -KILL $(cat pid); }
    rm out/3.png
    printf '{"job": 12' >>jobs.jsonl.state/shard-0-of-1.jsonl)");
  EXPECT_EQ(statuses(results_in(killed.out)), "dd");
  write("out/" + draft_prefix("3.png") + "123", "half a picture");
  EXPECT_EQ(statuses(batch()), "ssdddddddddd");
  expect_numbered_pictures(12);
  EXPECT_EQ(statuses(batch("--adapter 'none is needed'")), "ssssssssssss");
  EXPECT_EQ(run("batch jobs.jsonl --size 64x48 >/dev/full").status, 1);
}

TEST_F(Batch, InterruptStopsItInGoodOrder) {
  write_jobs({json::object(), {{"output", "f/#.png"}, {"turntable", 20'000}}});
  const Ran ran = shell(R"(
    { sh -c 'echo $$ >pid; exec "$myriad" batch jobs.jsonl --size 64x48 $device'; echo $? >code; } |
      { head -n 1; kill -TERM $(cat pid); cat; }
    find . -name '.myriad*' >drafts)");
  EXPECT_EQ(statuses(results_in(ran.out)), "d");
  EXPECT_THAT(ran.err, HasSubstr("1 left for the next run"));
  EXPECT_EQ(read("code"), "143\n");
  EXPECT_EQ(read("drafts"), "");
}

TEST_F(Batch, ChangedJobInputOrOutputIsDrawnAgain) {
  animate();
  const json frames{{"output", "f#.png"}, {"animation", 0}, {"fps", 1}};
  write_jobs({{{"fov", 40}}, {{"fov", 40}}, {{"fov", 40}}, frames});
  EXPECT_EQ(statuses(batch()), "dddd");
  write_jobs({{{"FOV", "40"}, {"id", 1}}, {{"fov", 50}}, {{"fov", 40}}, frames});
  std::filesystem::remove(folder / "out/3.png");
  EXPECT_EQ(statuses(batch()), "sdds");
  write_jobs({{{"fov", 40}}, {{"fov", 40}}, {{"fov", 40}}, frames});
  write("f1.png", "spoilt");
  EXPECT_EQ(statuses(batch()), "sdsd");
  write("square.bin", read("square.bin") + "more");
  EXPECT_EQ(statuses(batch()), "dddd");
  EXPECT_EQ(statuses(batch("--exposure 2")), "dddd");
  EXPECT_EQ(statuses(batch("--exposure 2 --redo")), "dddd");
}

TEST_F(Batch, GnuParallelSpreadsTheShardsAndEachJobIsDoneOnce) {
  write_numbered_jobs(11);
  const auto spread = [&](const std::string& shards) {
    const Ran ran =
        shell(R"(PARALLEL_HOME=. parallel '"$myriad" batch jobs.jsonl --size 64x48 $device' --shard )" + shards);
    EXPECT_EQ(ran.status, 0) << ran.err;
    return statuses(results_in(ran.out));
  };
  EXPECT_EQ(spread("{}/3 ::: 1 2 3"), "ddddddddddd");
  expect_numbered_pictures(11);
  std::filesystem::remove(folder / "out/5.png");
  EXPECT_EQ(spread("{}/2 ::: 0 1"), "ssssdssssss");
}

TEST_F(Batch, JobsOfOneModelShareAShardAndFitTheLeastMemory) {
  write("other.gltf", model.dump());
  const json other{{"file", "other.gltf"}};
  write_jobs({json::object(), other, json::object(), other});
  EXPECT_THAT(batch("--shard 1/2"), testing::ElementsAre(testing::Key(2), testing::Key(4)));
  EXPECT_EQ(statuses(batch("--redo --memory 1 --threads 1")), "dddd");
}

TEST_F(Batch, TakesJobsFromAPipeAndShowsABarOnlyOnATerminal) {
  write_numbered_jobs(2);
  const Ran piped = shell(R"("$myriad" batch - --size 64x48 $device <jobs.jsonl)");
  expect_numbered_pictures(2);
  EXPECT_THAT(piped.err, testing::Not(HasSubstr("\r")));
  EXPECT_FALSE(exists("-.state"));

  const Ran shown = shell(R"(
    rm out/1.png; mkfifo out/1.png
    { until [ -d jobs.jsonl.state ]; do sleep 0.1; done; sleep 1; cat out/1.png >/dev/null; } &
    LC_ALL=xx_XX script -qec '"$myriad" batch jobs.jsonl --size 64x48 $device >results' /dev/null </dev/null)");
  EXPECT_THAT(shown.out, HasSubstr("50% 1 of 2"));
  EXPECT_EQ(statuses(results_in(read("results"))), "dd");
}

TEST_F(Batch, LostDeviceIsReplacedAndNoJobIsLost) {
  write("model.gltf", model.dump());
  std::vector<json> jobs;
  for (int line = 1; line <= 12; ++line) {
    jobs.push_back({{"file", (folder / "model.gltf").string()},
                    {"output", (folder / fmt::format("out/{}.png", line)).string()},
                    {"size", 16},
                    {"background", fmt::format("#{:06x}", line)}});
  }
  write_jobs(jobs);
  std::vector<Device> devices;
  std::vector<std::size_t> done;
  const auto on_result = [&](const cli::JobResult& result) {
    EXPECT_EQ(result.status, cli::JobStatus::done) << result.error;
    done.push_back(result.line);
    if (done.size() == 2) {
      wgpuDeviceDestroy(devices.back().native());
    }
  };
  cli::run_batch({.jobs = folder / "jobs.jsonl", .budget = {.threads = 1}},
                 {.make_device = [&](bool) { return devices.emplace_back(Device::create()); },
                  .on_start = [](std::size_t, std::size_t) {},
                  .on_result = on_result});
  EXPECT_EQ(devices.size(), 2);
  EXPECT_THAT(done, testing::UnorderedElementsAre(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
  expect_numbered_pictures(12);
}

TEST_F(Batch, SoftwareDeviceIsReplacedAfterManySizesOfTexture) {
  std::vector<json> jobs;
  for (const std::uint32_t height : {1, 2, 3}) {
    ModelData data{.meshes = {{.data = shapes::box()}}, .nodes = {{.parts = {{.mesh = 0}}}}};
    for (std::uint32_t width = 1; width <= 150; ++width) {
      data.textures.push_back({.image = Image::filled({width, height})});
    }
    const std::string stem = (folder / std::to_string(height)).string();
    save_model(data, stem + ".glb");
    jobs.push_back({{"file", stem + ".glb"}, {"output", stem + ".png"}, {"size", 16}});
  }
  write_jobs(jobs);
  std::vector<bool> after_failure;
  AdapterKind kind{};
  const auto make_device = [&](bool last_one_failed) {
    after_failure.push_back(last_one_failed);
    const Device device = Device::create();
    kind = device.adapter().kind;
    return device;
  };
  cli::run_batch({.jobs = folder / "jobs.jsonl", .budget = {.threads = 1}},
                 {.make_device = make_device,
                  .on_start = [](std::size_t, std::size_t) {},
                  .on_result = [](const cli::JobResult& result) { EXPECT_EQ(result.frames, 1U) << result.error; }});
  EXPECT_EQ(after_failure, std::vector<bool>(kind == AdapterKind::software ? 2 : 1, false));
}

}  // namespace
}  // namespace myriad::test
