// Gathers what several inputs state into one workload.

#ifndef ASAP_TOOLS_INPUT_BUILDER_H
#define ASAP_TOOLS_INPUT_BUILDER_H

#include "tools/input/Field.h"
#include "tools/input/UniqueNames.h"
#include "tools/input/dashboard/Variables.h"

namespace asap::input {

class Builder {
public:
  explicit Builder(Messages &messages) : messages(messages) {}

  Messages &getMessages() { return messages; }
  GivenValues &getGivenValues() { return given; }
  Deployment &getDeployment(const Position &statedAt);
  Source &getSource(const std::string &name, const Position &statedAt);

  /// A table may be declared again, with the same columns and keys.
  void declareTable(sql::Table table, const Position &at);
  /// The table of that name in any case, or else the only one that has it after
  /// a schema. Null if there is none.
  Source *findTable(llvm::StringRef name);

  /// Stores `value`, which was read from `field`, unless another input has put
  /// a different one in `slot`.
  template <typename T>
  void state(std::optional<T> &slot, const std::optional<T> &value,
             const Field &field) {
    if (!value)
      return;
    if (!slot)
      slot = value;
    checkAgreement(&*slot, *slot == *value, field);
  }
  template <typename T>
  void state(std::map<std::string, T> &slots, const std::string &key,
             const std::optional<T> &value, const Field &field) {
    if (!value)
      return;
    T &slot = slots.try_emplace(key, *value).first->second;
    checkAgreement(&slot, slot == *value, field);
  }

  std::string nameGroup(llvm::StringRef name) { return groups.take(name); }
  bool hasGroup(llvm::StringRef name) const { return groups.contains(name); }

  /// Checks the query's settings against each other. Its name may be empty.
  void addQuery(Query query);
  /// The same for a query outside a dashboard, whose variables come from
  /// `--var`.
  void addWrittenQuery(Query query);
  /// Calls `read`, and takes back its queries if it reports an error, which
  /// becomes a warning.
  void tryOrSkip(llvm::function_ref<void()> read);
  /// Whether a limit has been passed, so that reading on is pointless.
  bool isFull() const;

  void addIR(IRFile file) { workload.irFiles.push_back(std::move(file)); }

  /// Gives every query a name of its own.
  Workload finish();

private:
  void reportFull();
  void checkAgreement(const void *slot, bool agrees, const Field &field);

  Messages &messages;
  Workload workload;
  GivenValues given;
  /// The workload's tables, by their name in lower case.
  llvm::StringMap<Source *> tables;
  UniqueNames groups;
  std::map<const void *, Position> firstStated;
  size_t queryBytes = 0;
};

} // namespace asap::input

#endif // ASAP_TOOLS_INPUT_BUILDER_H
