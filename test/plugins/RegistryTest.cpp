#include "test/plugins/Support.h"
#include "tools/support/Installation.h"

#include <fstream>

using namespace testing;
namespace fs = std::filesystem;

namespace asap::test {
namespace {

std::string plugin(const std::string &name) {
  return TEST_PLUGIN_DIR "/" + name + ".so";
}

class RegistryTest : public Test {
protected:
  void SetUp() override {
    std::string pattern = TempDir() + "asap-registry-XXXXXX";
    ASSERT_NE(mkdtemp(pattern.data()), nullptr);
    folder = pattern;
    unsetenv("ASAP_PLUGIN_PATH");
  }
  void TearDown() override {
    unsetenv("ASAP_PLUGIN_PATH");
    fs::remove_all(folder);
  }

  fs::path folder;
};

TEST_F(RegistryTest, ListsBundledFamiliesByName) {
  Registry registry = must(loadFamilies());
  std::vector<std::string_view> names;
  for (const Family *each : registry.families())
    names.push_back(each->name());
  EXPECT_THAT(names, IsSupersetOf({"cms", "ddsketch", "exact.sum", "kll"}));
  EXPECT_TRUE(std::ranges::is_sorted(names));
  EXPECT_EQ(registry.find("exact"), nullptr);
}

TEST_F(RegistryTest, ReportsAMissingBundledFolder) {
  fs::create_directory(folder / "bin");
  fs::path moved = folder / "bin/moved";
  fs::copy_file("/proc/self/exe", moved);
  auto runMoved = [&] {
    dup2(STDERR_FILENO, STDOUT_FILENO);
    execl(moved.c_str(), "moved", "--gtest_filter=*.ListsBundledFamiliesByName",
          nullptr);
  };
  EXPECT_EXIT(runMoved(), ExitedWithCode(1),
              "bundled families are missing from '.*/lib/asap/families'");
}

TEST_F(RegistryTest, RunsAFamilyWrittenInCAfterTheRegistryIsGone) {
  auto kernel = must(Kernel::create(
      *must(loadFamilies({plugin("sound"), plugin("sound")})).find("test.rows"),
      {}));
  StateArray state = build(kernel, {1, 2, 3});
  EXPECT_THAT(estimate(state, {"rows"}).values, isOnly(3));
  EXPECT_THAT(errorOf(state.merge(build(kernel, {1}))),
              HasSubstr("cannot merge"));
}

TEST_F(RegistryTest, SearchesThePluginPath) {
  fs::copy_file(plugin("sound"), folder / "mine.so");
  std::ofstream(folder / "notes.txt") << "not a library";
  setenv("ASAP_PLUGIN_PATH",
         (":" + folder.string() + "::" + folder.string()).c_str(), 1);
  EXPECT_NE(must(loadFamilies()).find("test.rows"), nullptr);
  setenv("ASAP_PLUGIN_PATH", (folder / "absent").c_str(), 1);
  EXPECT_THAT(errorOf(loadFamilies()),
              ContainsRegex("ASAP_PLUGIN_PATH: .*absent': No such file"));
}

TEST_F(RegistryTest, NamesTheFileAndTheFault) {
  std::ofstream(folder / "text.so") << std::string(200, 'x');
  std::ofstream(folder / "empty.so").flush();
  fs::copy_file(plugin("sound"), folder / "half.so");
  fs::resize_file(folder / "half.so", 1500);
  const std::pair<std::string, std::string> cases[] = {
      {plugin("absent"), "No such file"},
      {folder, "it is not a file"},
      {folder / "text.so", "invalid ELF header"},
      {folder / "empty.so", "file too short"},
      {folder / "half.so", "the file is truncated"},
      {plugin("unresolved"), "undefined symbol: definedNowhere"},
      {plugin("no-entry"), "it does not export asapLibrary"},
      {plugin("wrong-version"),
       "it was built for ABI version 999, and this ASAP needs version 1"},
      {plugin("no-families"), "it has no families"},
      {plugin("no-merge"),
       "family 'test.rows' claims to merge but has no merge function"},
      {plugin("duplicate"), "family 'kll' is already defined by '"},
      {plugin("twice"), "it defines family 'test.rows' twice"}};
  for (const auto &[file, fault] : cases)
    EXPECT_THAT(
        errorOf(loadFamilies({file})),
        StartsWith("cannot load family library '" + file + "': " + fault));
}

} // namespace
} // namespace asap::test
