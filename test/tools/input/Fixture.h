// Runs the readers on files in a scratch folder.

#ifndef ASAP_TEST_TOOLS_INPUT_FIXTURE_H
#define ASAP_TEST_TOOLS_INPUT_FIXTURE_H

#include "tools/input/Reader.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <gmock/gmock.h>

namespace asap::input {

class InputTest : public testing::Test {
protected:
  void SetUp() override {
    folder = testing::TempDir() + "asap-input-XXXXXX";
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    std::filesystem::current_path(folder);
  }
  void TearDown() override {
    std::filesystem::current_path(home);
    std::filesystem::remove_all(folder);
  }

  static void write(const std::string &path, const std::string &text) {
    std::filesystem::create_directories(
        std::filesystem::absolute(path).parent_path());
    std::ofstream(path, std::ios::binary) << text;
  }

  /// Keeps the messages in `log`, one a line.
  std::optional<Workload> tryRead(const Inputs &inputs) {
    ReadResult result = readWorkload(inputs);
    log.clear();
    for (const Message &message : result.messages)
      log += message.str() + "\n";
    return result.workload;
  }

  Workload read(const Inputs &inputs) {
    std::optional<Workload> workload = tryRead(inputs);
    if (!workload)
      throw std::runtime_error(log);
    return *workload;
  }

  Workload readText(const std::string &text, const Settings &defaults = {}) {
    write("w.yaml", text);
    return read({.paths = {"w.yaml"}, .defaults = defaults});
  }

  std::string errorsOf(const std::string &text) {
    write("w.yaml", text);
    return tryRead({{"w.yaml"}}) ? "no error" : log;
  }

  /// Each case is a file and a part of its error.
  void expectErrors(
      std::initializer_list<std::pair<std::string, std::string>> cases) {
    for (const auto &[text, error] : cases)
      EXPECT_THAT(errorsOf(text), testing::HasSubstr(error))
          << text.substr(0, 200);
  }

  static std::string namesOf(const Workload &workload) {
    std::string names;
    for (const Query &query : workload.queries)
      names += (names.empty() ? "" : " ") + query.name;
    return names;
  }

  std::string log;

private:
  std::string folder;
  std::filesystem::path home = std::filesystem::current_path();
};

} // namespace asap::input

#endif // ASAP_TEST_TOOLS_INPUT_FIXTURE_H
