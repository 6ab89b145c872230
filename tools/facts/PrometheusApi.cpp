#include "tools/facts/PrometheusApi.h"

#include "llvm/Support/raw_ostream.h"

#include <thread>

using Clock = std::chrono::steady_clock;

namespace asap::facts {

tl::expected<std::unique_ptr<input::YamlFile>, upstream::Failure>
PrometheusApi::get(const std::string &endpoint, const Parameters &parameters) {
  std::this_thread::sleep_until(rested);
  Clock::time_point start = Clock::now();
  auto reply = server.get(endpoint, {parameters.begin(), parameters.end()});
  rested = Clock::now() + (Clock::now() - start);
  if (!reply)
    return tl::unexpected(reply.error());

  for (const std::string &warning : reply->warnings)
    llvm::errs() << "asap: warning: the server says: "
                 << upstream::printable(warning) << '\n';
  input::ParsedFile answer = input::parseJson(endpoint, reply->json);
  if (!answer || (*answer)->documents.size() != 1)
    return tl::unexpected(upstream::Failure{upstream::Failure::Kind::Malformed,
                                            "the server's answer at /api/v1/" +
                                                endpoint + " cannot be read"});
  return std::move(*answer);
}

} // namespace asap::facts
