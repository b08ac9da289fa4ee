// Files as people save them, and bad ones.
#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <clocale>

#include "assimp/samples.hpp"
#include "export/same_model.hpp"

namespace myriad::test {
namespace {

/// The triangle as Assimp writes it, for the forms that are too long to spell out.
std::string exported(const char* format) {
  Assimp::Importer importer;
  Assimp::Exporter exporter;
  const aiExportDataBlob* blob =
      exporter.ExportToBlob(importer.ReadFileFromMemory(obj_triangle.data(), obj_triangle.size(), 0, "obj"), format);
  return {static_cast<const char*>(blob->data), blob->size};
}

Files text_samples() {
  return {
      {"a.obj", obj_triangle}, {"a.stl", text_stl}, {"a.ply", text_ply}, {"a.dae", collada()}, {"a.fbx", text_fbx()}};
}

Files all_samples() {
  Files files = text_samples();
  files.insert(
      {{"b.stl", binary_stl()}, {"b.ply", binary_ply()}, {"b.fbx", exported("fbx")}, {"b.3mf", archive_3mf()}});
  return files;
}

testing::AssertionResult is_refused(const std::string& file, const std::string& words, ErrorCode code,
                                    const ReadOptions& options = {}) {
  return refuses([&] { return read_text(file, {}, options); }, words, code);
}

TEST(Input, EachFormatIsKnownWithoutItsName) {
  for (const auto& [name, file] : all_samples()) {
    const ModelData model = read_text(file);
    EXPECT_EQ(model.meshes.at(0).data.positions, (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 2, 3}})) << name;
    EXPECT_THAT(model.warnings, IsEmpty()) << name;
  }
  EXPECT_TRUE(is_refused("OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "none of", ErrorCode::unsupported));
}

TEST(Input, TextAsPeopleSaveItGivesTheSameModel) {
  const Folder folder;
  for (const auto& [name, file] : text_samples()) {
    std::string wide = "\xff\xfe";
    for (const char letter : file) {
      wide += {letter, '\0'};
    }
    for (const std::string& variant : {"\xef\xbb\xbf" + file, with(file, "\n", "\r\n"), with(file, "\n", "\r"), wide,
                                       file.substr(0, file.size() - 1), file + "\n\n"}) {
      SCOPED_TRACE(name + ": " + variant.substr(0, 30));
      std::string odd_name = "模型 é " + name;
      odd_name.back() = static_cast<char>(odd_name.back() - 'a' + 'A');
      expect_same_model(read_model(folder.write(odd_name, bytes_of(variant))), read_text(file));
    }
  }
}

TEST(Input, ADecimalCommaInTheLocaleChangesNothing) {
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) {
    GTEST_SKIP() << "there is no German locale here";
  }
  const ModelData model =
      read_text(archive_3mf(model_3mf("<object id=\"1\">" + with(mesh_3mf, "1.0", "1.5") + "</object>")));
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  std::setlocale(LC_ALL, "C");
  EXPECT_EQ(model.meshes.at(0).data.positions.at(1).x, 1.5F);
}

TEST(Input, AFileCutAnywhereIsRefusedOrWhole) {
  for (const auto& [name, file] : all_samples()) {
    // OBJ has no counts and no end mark, so what is left of one is a model too.
    for (std::size_t size = 1; size < file.size(); size += 1 + (file.size() / 400) + (name == "a.obj" ? 2 : 0)) {
      try {
        const ModelData model = read_text(file.substr(0, size), {}, {.name = name});
        EXPECT_TRUE(name == "a.obj" || model.meshes.at(0).data.indices.size() == 3) << name << " at " << size;
      } catch (const Error& error) {
        EXPECT_THAT(error.what(), testing::StartsWith(name + ": "));
      }
    }
  }
}

TEST(Input, ACountThatTheFileCannotHoldIsRefused) {
  EXPECT_TRUE(is_refused(binary_stl("", 4'000'000'000), "ReadLimits::vertices", ErrorCode::limit, {.name = "a.stl"}));
  EXPECT_TRUE(is_refused(binary_stl("", 50'000'000), "1 of its 50000000", ErrorCode::bad_file, {.name = "a.stl"}));
  EXPECT_TRUE(is_refused(with(text_ply, "vertex 3", "vertex 9000000000"), "ReadLimits::vertices", ErrorCode::limit));
  EXPECT_TRUE(is_refused(with(binary_ply(), "face 1", "face 4000000000"), "cut short", ErrorCode::bad_file));
  EXPECT_TRUE(is_refused(with(text_ply, "3 0 1 2", "2000000000 0 1 2"), "cut short", ErrorCode::bad_file));
  EXPECT_TRUE(is_refused(with(text_fbx(), "*3", "*3000000000"), "no room", ErrorCode::bad_file));
  EXPECT_TRUE(is_refused(with(collada(), "count=\"9\"", "count=\"2000000000\""), "no room", ErrorCode::bad_file));
}

TEST(Input, AnIndexPastTheVerticesIsRefused) {
  EXPECT_TRUE(is_refused(with(text_ply, "3 0 1 2", "4 0 1 2 7"), "uses vertex 7", ErrorCode::bad_file));
  EXPECT_TRUE(is_refused(with(obj_triangle, "3/3", "9/3"), "out of range", ErrorCode::bad_file));
  const std::string model = model_3mf(
      R"(<m:colorgroup id="2"><m:color color="#FF0000"/></m:colorgroup><object id="1">)" + mesh_3mf + "</object>");
  EXPECT_TRUE(is_refused(archive_3mf(with(model, "v3=\"2\"", "v3=\"-1\"")), "v3 of a <triangle>", ErrorCode::bad_file));
  EXPECT_TRUE(
      is_refused(archive_3mf(with(model, "v3=", R"(pid="2" p1="1" v3=)")), "p1 of a <triangle>", ErrorCode::bad_file));
}

TEST(Input, AZipBombIsRefusedBeforeItIsUnpacked) {
  std::string file = archive_3mf();
  file.replace(file.find("PK\x01\x02") + 24, 4, packed(1'500'000'000));
  EXPECT_TRUE(is_refused(file, "would unpack to 1500000000", ErrorCode::limit));
  EXPECT_TRUE(is_refused(with(archive_3mf(), "1.0", "2.0"), "checksum", ErrorCode::bad_file));
}

TEST(Input, AnObjectThatHoldsItselfIsRefused) {
  const std::string loop = R"(<object id="1"><components><component objectid="1"/></components></object>)";
  for (const std::string& file : {collada(R"(<node id="a"><node><instance_node url="#a"/></node></node>)"),
                                  text_fbx({}, "Model: 3, \"Model::b\", \"Null\" {\n}", "C: \"OO\",3,2\nC: \"OO\",2,3"),
                                  archive_3mf(model_3mf(loop))}) {
    EXPECT_TRUE(is_refused(file, "its own ancestor", ErrorCode::bad_file));
  }
}

TEST(Input, NestingAndExpansionHaveLimits) {
  std::string doubling;
  std::string deep;
  for (int level = 0; level < 60; ++level) {
    doubling += fmt::format(R"(<node id="n{0}"><instance_node url="#n{1}"/><instance_node url="#n{1}"/></node>)", level,
                            level + 1);
  }
  for (int level = 0; level < 100'000; ++level) {
    deep += "<node>";
  }
  EXPECT_TRUE(is_refused(collada(doubling), "ReadLimits::nodes", ErrorCode::limit));
  EXPECT_TRUE(is_refused(collada(deep), "ReadLimits::nesting", ErrorCode::limit));
  EXPECT_TRUE(is_refused(text_fbx({}, with(deep, "<node>", "A: {\n")), "ReadLimits::nesting", ErrorCode::limit));
}

TEST(Input, WhatIsShortInTheFileButDearToReadHasLimits) {
  std::string face = "f";
  std::string materials;
  for (int number = 0; number < 40'000; ++number) {
    face += " " + std::to_string(1 + (number % 3));
    materials += fmt::format("usemtl {}\n", number);
  }
  EXPECT_TRUE(is_refused(obj_triangle + face, "40000 corners", ErrorCode::limit));
  EXPECT_TRUE(is_refused(obj_triangle + materials, "ReadLimits::bytes", ErrorCode::limit,
                         {.limits = {.bytes = 1'000'000'000}}));
}

TEST(Input, EachFormatObeysLoweredLimits) {
  for (const auto& [name, file] : all_samples()) {
    EXPECT_TRUE(is_refused(file, "ReadLimits::vertices", ErrorCode::limit, {.limits = {.vertices = 2}})) << name;
    EXPECT_TRUE(is_refused(file, "ReadLimits::bytes", ErrorCode::limit, {.limits = {.bytes = file.size()}})) << name;
  }
}

TEST(Input, ProgressRisesToOneAndEachReportCanCancel) {
  for (const auto& [name, file] : all_samples()) {
    std::vector<double> reports;
    const auto record = [&](double done) {
      reports.push_back(done);
      return true;
    };
    static_cast<void>(read_text(file, {}, {.on_progress = record}));
    EXPECT_TRUE(std::ranges::is_sorted(reports) && reports.size() > 2 && reports.back() == 1) << name;
    for (std::size_t stop = 0; stop < reports.size(); ++stop) {
      std::size_t calls = 0;
      const auto once = [&](double) { return calls++ != stop; };
      EXPECT_TRUE(is_refused(file, "cancelled", ErrorCode::cancelled, {.on_progress = once})) << name << stop;
    }
  }
}

}  // namespace
}  // namespace myriad::test
