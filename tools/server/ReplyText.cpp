#include "tools/server/ReplyText.h"

#include "dialects/support/Number.h"
#include "dialects/support/Text.h"
#include "dialects/support/Time.h"

#include "llvm/ADT/StringExtras.h"

using llvm::ListSeparator, llvm::StringRef;

namespace asap::server {

using upstream::ResultType;

static void addText(std::string &json, StringRef text) {
  if (llvm::any_of(text, [](char c) {
        return !llvm::isPrint(c) || c == '"' || c == '\\';
      }))
    json += quoteJson(text);
  else
    json.append(1, '"').append(text).append(1, '"');
}

/// As `[1700000000.250,"1.5"]`.
static void addSample(std::string &json, int64_t time, double value) {
  char digits[24];
  json += time < 0 ? "[-" : "[";
  time = std::abs(time);
  json.append(digits, std::to_chars(digits, std::end(digits), time / 1000).ptr);
  if (time % 1000 != 0) {
    std::to_chars(digits, std::end(digits), 1000 + time % 1000);
    json.append(1, '.').append(digits + 1, 3);
  }
  json.append(",\"").append(formatNumber(value)).append("\"]");
}

static void addSeries(std::string &json, const upstream::Series &series,
                      ResultType type) {
  json += R"({"metric":{)";
  ListSeparator labelComma(",");
  for (const auto &[name, value] : series.labels) {
    json += StringRef(labelComma);
    addText(json, name);
    json += ':';
    addText(json, value);
  }
  json += type == ResultType::Matrix ? R"(},"values":[)" : R"(},"value":)";
  for (size_t i = 0; i < series.times.size(); ++i) {
    if (i > 0)
      json += ',';
    addSample(json, series.times[i], series.values[i]);
  }
  json += type == ResultType::Matrix ? "]}" : "}";
}

static void addAnnotations(std::string &json, const char *name,
                           const std::vector<std::string> &texts) {
  if (!texts.empty())
    json += ",\"" + std::string(name) + "\":[" +
            llvm::join(llvm::map_range(texts, quoteJson), ",") + ']';
}

std::string writeReply(const upstream::Reply &reply) {
  std::string json = R"({"status":"success","data":{"resultType":)";
  if (reply.type == ResultType::Scalar || reply.type == ResultType::String) {
    const upstream::Series &only = reply.series.front();
    bool isScalar = reply.type == ResultType::Scalar;
    json += isScalar ? R"("scalar","result":[)" : R"("string","result":[)";
    json += formatUnixSeconds(only.times.front()) + ',';
    addText(json, isScalar ? formatDecimal(only.values.front()) : reply.text);
  } else {
    size_t likelySize = 256;
    for (const upstream::Series &series : reply.series)
      likelySize += 32 * (series.labels.size() + 1) + 36 * series.times.size();
    json.reserve(likelySize);
    json += reply.type == ResultType::Vector ? R"("vector","result":[)"
                                             : R"("matrix","result":[)";
    ListSeparator comma(",");
    for (const upstream::Series &series : reply.series) {
      json += StringRef(comma);
      addSeries(json, series, reply.type);
    }
  }
  json += "]}";
  addAnnotations(json, "warnings", reply.warnings);
  addAnnotations(json, "infos", reply.infos);
  json += '}';
  return json;
}

} // namespace asap::server
