#include "tools/upstream/Endpoint.h"

#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/Regex.h"

#include <curl/curl.h>

using namespace llvm;

namespace asap::upstream {

/// Undoes percent-encoding, and reads `+` as `plus`.
static std::optional<std::string> unescape(StringRef text, char plus) {
  std::string plain;
  plain.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = text[i] == '+' ? plus : text[i];
    if (byte == '%') {
      if (i + 2 >= text.size() ||
          !tryGetHexFromNibbles(text[i + 1], text[i + 2], byte))
        return std::nullopt;
      i += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

// No error here quotes its text, since that may hold a secret.

tl::expected<Url, std::string> parseUrl(StringRef text) {
  SmallVector<StringRef> parts;
  uint16_t port = 0;
  if (!Regex(R"(^(https?://)(([^/:]*):([^/]*)@)?)"
             R"(([-A-Za-z0-9._]+|\[[0-9A-Fa-f:.]+\])(:([0-9]+))?(/[^?# ]*)?$)")
           .match(text, &parts) ||
      (!parts[7].empty() && parts[7].getAsInteger(10, port)))
    return tl::unexpected<std::string>(
        "expected http[s]://[USER:PASSWORD@]HOST[:PORT][/PREFIX]");
  auto decode = [](StringRef part) {
    return unescape(part, '+').value_or(part.str());
  };
  return Url{(parts[1] + parts[5] + parts[6] + parts[8].rtrim('/')).str(),
             decode(parts[3]), decode(parts[4])};
}

tl::expected<Header, std::string> parseHeader(StringRef text) {
  if (!Regex("^[-A-Za-z0-9_]+:").match(text) || !all_of(text, isPrint))
    return tl::unexpected<std::string>("expected 'NAME: VALUE' on one line");
  auto [name, value] = text.split(':');
  return Header(name, value.trim());
}

const std::string *findHeader(const std::vector<Header> &headers,
                              StringRef name) {
  for (const auto &[other, value] : headers)
    if (name.equals_insensitive(other))
      return &value;
  return nullptr;
}

static std::string escape(StringRef text) {
  std::unique_ptr<char, void (*)(void *)> escaped(
      curl_easy_escape(nullptr, text.str().c_str(),
                       static_cast<int>(text.size())),
      curl_free);
  return escaped.get();
}

std::string encodeForm(const Parameters &parameters) {
  std::string form;
  for (const auto &[name, value] : parameters)
    form += (form.empty() ? "" : "&") + escape(name) + '=' + escape(value);
  return form;
}

std::optional<Parameters> decodeForm(StringRef text) {
  if (text.contains(';'))
    return std::nullopt;
  Parameters parameters;
  for (StringRef pair : split(text, '&')) {
    if (pair.empty())
      continue;
    auto [rawName, rawValue] = pair.split('=');
    auto name = unescape(rawName, ' '), value = unescape(rawValue, ' ');
    if (!name || !value)
      return std::nullopt;
    parameters.emplace_back(std::move(*name), std::move(*value));
  }
  return parameters;
}

static tl::expected<std::string, std::string> read(const std::string &path) {
  return readFile(path, mebibyte).map_error([&](const std::string &cause) {
    return path + ": " + cause;
  });
}

static tl::expected<std::string, std::string>
readSecret(const std::string &path) {
  auto contents = read(path);
  if (!contents)
    return contents;
  StringRef secret = *contents;
  secret.consume_front("\xEF\xBB\xBF");
  secret = secret.trim();
  if (secret.empty() || any_of(secret, [](uint8_t c) { return c < ' '; }))
    return tl::unexpected(path + ": expected a secret on one line");
  return secret.str();
}

tl::expected<Endpoint, std::string> EndpointOptions::resolve() const {
  auto fail = [](const char *why) { return tl::unexpected<std::string>(why); };
  if (!url.user.empty() + !bearerTokenFile.empty() +
          (findHeader(headers, "Authorization") != nullptr) >
      1)
    return fail("give only one of a user in the URL, --bearer-token-file and "
                "an Authorization header");
  if (!passwordFile.empty() && (url.user.empty() || !url.password.empty()))
    return fail("--password-file needs a URL with a user and no password, as "
                "in https://USER:@HOST");
  if (!keyFile.empty() && certificateFile.empty())
    return fail("--key-file needs --cert-file");

  Endpoint endpoint{url.base, headers, caFile, certificateFile, keyFile};
  for (const std::string &path : {caFile, certificateFile, keyFile}) {
    if (path.empty())
      continue;
    if (!url.base.starts_with("https"))
      return fail("--ca-file and --cert-file need an https URL");
    auto contents = read(path);
    if (!contents)
      return tl::unexpected(contents.error());
    if (!StringRef(*contents).contains("-----BEGIN "))
      return tl::unexpected(path + ": expected a file in PEM format");
  }

  const std::string &path = url.user.empty() ? bearerTokenFile : passwordFile;
  auto secret = path.empty() ? url.password : readSecret(path);
  if (!secret)
    return tl::unexpected(secret.error());
  if (!url.user.empty())
    endpoint.headers.emplace_back(
        "Authorization", "Basic " + encodeBase64(url.user + ':' + *secret));
  else if (!bearerTokenFile.empty())
    endpoint.headers.emplace_back("Authorization", "Bearer " + *secret);
  return endpoint;
}

} // namespace asap::upstream
