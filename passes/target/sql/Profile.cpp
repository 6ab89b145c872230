#include "passes/target/sql/Profile.h"

#include "llvm/ADT/StringExtras.h"

using namespace asap::sql;
using llvm::ArrayRef, llvm::StringRef;

Profile Profile::of(mlir::DictionaryAttr target) {
  Profile profile;
  if (auto name = target.getAs<mlir::StringAttr>("name"))
    profile.name = name;
  if (auto spellings = target.getAs<mlir::DictionaryAttr>("spellings"))
    for (mlir::NamedAttribute entry : spellings)
      if (auto text = llvm::dyn_cast<mlir::StringAttr>(entry.getValue()))
        profile.spellings[entry.getName()] = text;
  return profile;
}

llvm::SmallVector<StringRef> Profile::listAt(const llvm::Twine &key) const {
  llvm::SmallVector<StringRef> list;
  for (std::string next = key.str(); has(next);
       next = (key + "." + llvm::Twine(list.size())).str())
    list.push_back(spellings.lookup(next));
  return list;
}

std::string Profile::fill(StringRef spelling, ArrayRef<std::string> arguments,
                          ArrayRef<Placeholder> placeholders) {
  std::string out;
  for (size_t at; (at = spelling.find('$')) != StringRef::npos;) {
    out += spelling.take_front(at);
    spelling = spelling.drop_front(at + 1);
    size_t index = 0;
    if (spelling.consume_front("*")) {
      out += llvm::join(arguments, ", ");
    } else if (StringRef rest = spelling;
               !rest.consumeInteger(10, index) && index < arguments.size()) {
      out += arguments[index];
      spelling = rest;
    } else {
      Placeholder meant = {"", "$"};
      for (const Placeholder &placeholder : placeholders)
        if (placeholder.name.size() > meant.name.size() &&
            spelling.starts_with(placeholder.name))
          meant = placeholder;
      out += meant.text;
      spelling = spelling.drop_front(meant.name.size());
    }
  }
  return out += spelling;
}

static std::string quote(const Profile &profile, const std::string &kind,
                         StringRef text) {
  std::string escaped;
  auto escapeOf = [&](size_t length) {
    return profile.spellings.lookup(kind + ".escape." +
                                    text.take_front(length).str());
  };
  while (!text.empty()) {
    size_t length = escapeOf(2).empty() ? 1 : 2;
    escaped += escapeOf(length).empty() ? text.take_front() : escapeOf(length);
    text = text.substr(length);
  }
  return Profile::fill(profile.spellings.lookup(kind), {escaped});
}

std::string Profile::quoteName(StringRef text) const {
  return quote(*this, "name", text);
}

std::string Profile::quoteText(StringRef text) const {
  if (!text.contains('\0') || !has("text.nul"))
    return quote(*this, "text", text);
  // A statement cannot hold a NUL.
  auto pieces = llvm::to_vector(
      llvm::map_range(llvm::split(text, '\0'), [&](StringRef piece) {
        return quote(*this, "text", piece);
      }));
  return "(" + llvm::join(pieces, spellings.lookup("text.nul")) + ")";
}
