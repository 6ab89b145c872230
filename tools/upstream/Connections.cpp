#include "tools/upstream/Connections.h"

#include <curl/curl.h>

using namespace llvm;

namespace asap::upstream {

constexpr long connectSeconds = 10;
/// How often a waiting exchange looks whether it is still wanted.
constexpr int pollMs = 200;
constexpr size_t maxHeaders = 200;

/// libcurl's handles, which between them keep one connection open.
class Connection {
public:
  explicit Connection(const Endpoint &endpoint) {
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_PROXY, "");
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
    set(CURLOPT_PATH_AS_IS, 1L);
    set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    set(CURLOPT_CONNECTTIMEOUT, connectSeconds);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_BUFFERSIZE, 128L << 10);
    set(CURLOPT_ERRORBUFFER, error);
    set(CURLOPT_HEADERFUNCTION, takeHeader);
    set(CURLOPT_WRITEFUNCTION, takeBody);

    // libcurl does not read OpenSSL's variable itself.
    const char *authorities = endpoint.caFile.empty()
                                  ? std::getenv("SSL_CERT_FILE")
                                  : endpoint.caFile.c_str();
    if (authorities)
      set(CURLOPT_CAINFO, authorities);
    if (!endpoint.caFile.empty())
      set(CURLOPT_CAPATH, nullptr);
    if (!endpoint.certificateFile.empty())
      set(CURLOPT_SSLCERT, endpoint.certificateFile.c_str());
    if (!endpoint.keyFile.empty())
      set(CURLOPT_SSLKEY, endpoint.keyFile.c_str());
    // Otherwise OpenSSL would ask the terminal for an encrypted key's password.
    set(CURLOPT_KEYPASSWD, "");
  }
  Connection(const Connection &) = delete;
  ~Connection() {
    curl_easy_cleanup(easy);
    curl_multi_cleanup(multi);
  }

  void begin(const Endpoint &endpoint, const HttpRequest &request,
             Exchange &exchange) {
    set(CURLOPT_URL, (endpoint.base + request.target).c_str());
    set(CURLOPT_HTTPGET, 1L);
    set(CURLOPT_NOBODY, static_cast<long>(request.method == "HEAD"));
    if (request.method == "POST") {
      set(CURLOPT_POSTFIELDSIZE, static_cast<long>(request.body.size()));
      set(CURLOPT_POSTFIELDS, request.body.data());
    }
    set(CURLOPT_CUSTOMREQUEST, request.method.c_str());

    // To libcurl, `NAME;` is an empty header, and `NAME:` drops its default.
    for (const auto &[name, value] : request.headers)
      if (!StringRef(name).equals_insensitive("Host"))
        addHeader(value.empty() ? name + ';' : name + ": " + value);
    for (const char *name : {"Accept", "Content-Type", "Expect"})
      if (!findHeader(request.headers, name))
        addHeader(std::string(name) + ':');
    if (const std::string *host = findHeader(endpoint.headers, "Host"))
      addHeader("Host: " + *host);
    set(CURLOPT_HTTPHEADER, headers);

    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request.timeout.count()));
    set(CURLOPT_HEADERDATA, &exchange);
    set(CURLOPT_WRITEDATA, &exchange);
    curl_multi_add_handle(multi, easy);
  }

  /// Closes the connection too, if the reply is not complete.
  void end() {
    curl_multi_remove_handle(multi, easy);
    curl_slist_free_all(std::exchange(headers, nullptr));
  }

  /// Does what can be done without waiting. Returns the outcome, once there is
  /// one.
  std::optional<CURLcode> advance() {
    int count = 0;
    if (curl_multi_perform(multi, &count) != CURLM_OK)
      return CURLE_RECV_ERROR;
    if (CURLMsg *message = curl_multi_info_read(multi, &count))
      return message->data.result;
    return std::nullopt;
  }

  void wait() { curl_multi_poll(multi, nullptr, 0, pollMs, nullptr); }

  Failure explain(CURLcode code) const {
    using enum Failure::Kind;
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
      return {Unreachable, "cannot find the host"};
    case CURLE_COULDNT_CONNECT:
      return {Unreachable, "cannot connect"};
    case CURLE_PEER_FAILED_VERIFICATION:
      return {Unreachable, std::string("its certificate is not trusted (") +
                               error + "); --ca-file names whom to trust"};
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_SSL_CERTPROBLEM:
    case CURLE_SSL_CACERT_BADFILE:
      return {Unreachable, std::string("cannot start TLS: ") + error};
    case CURLE_OPERATION_TIMEDOUT:
      return {TimedOut, "it did not answer in time"};
    default:
      // A refused client certificate shows only here, under TLS 1.3.
      return {Cut, std::string("the answer did not arrive whole: ") +
                       (*error ? error : curl_easy_strerror(code))};
    }
  }

private:
  template <typename T>
  void set(CURLoption option, T value) {
    curl_easy_setopt(easy, option, value);
  }

  void addHeader(const std::string &line) {
    headers = curl_slist_append(headers, line.c_str());
  }

  static size_t takeHeader(char *data, size_t, size_t size, void *target) {
    auto &exchange = *static_cast<Exchange *>(target);
    StringRef line(data, size);
    if (line.starts_with("HTTP/")) {
      // What came before this line belonged to an interim reply.
      exchange.headers.clear();
      line.split(' ').second.take_front(3).getAsInteger(10, exchange.status);
    } else if (line.contains(':')) {
      auto [name, value] = line.split(':');
      exchange.headers.emplace_back(name, value.trim());
    }
    return exchange.headers.size() <= maxHeaders ? size : 0;
  }

  static size_t takeBody(char *data, size_t, size_t size, void *target) {
    static_cast<Exchange *>(target)->body.append(data, size);
    return size;
  }

  CURL *easy = curl_easy_init();
  CURLM *multi = curl_multi_init();
  curl_slist *headers = nullptr;
  char error[CURL_ERROR_SIZE] = {};
};

Connections::Connections(Endpoint endpoint) : endpoint(std::move(endpoint)) {
  curl_global_init(CURL_GLOBAL_DEFAULT);
}

Connections::~Connections() = default;

Exchange::Exchange(Connections &pool, HttpRequest request)
    : pool(pool), request(std::move(request)) {
  if (std::lock_guard lock(pool.mutex); !pool.idle.empty()) {
    connection = std::move(pool.idle.back());
    pool.idle.pop_back();
  }
  if (!connection)
    connection = std::make_unique<Connection>(pool.endpoint);
  connection->begin(pool.endpoint, this->request, *this);
}

Exchange::~Exchange() {
  connection->end();
  std::lock_guard lock(pool.mutex);
  pool.idle.push_back(std::move(connection));
}

tl::expected<void, Failure> Exchange::receive(size_t bytes) {
  for (bool isFirst = true; !complete && body.size() <= bytes;
       isFirst = false) {
    if (!isFirst)
      connection->wait();
    if (pool.interrupted)
      return tl::unexpected(
          Failure{Failure::Kind::Interrupted, "the server is stopping"});
    std::optional<CURLcode> outcome = connection->advance();
    if (outcome && outcome != CURLE_OK)
      return tl::unexpected(connection->explain(*outcome));
    complete = outcome.has_value();
    if (!complete && !isFirst && request.isAbandoned && request.isAbandoned())
      return tl::unexpected(
          Failure{Failure::Kind::Interrupted, "the client has gone"});
  }
  return {};
}

} // namespace asap::upstream
