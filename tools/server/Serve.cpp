#include "tools/server/Serve.h"

#include "tools/server/Router.h"
#include "tools/upstream/Client.h"

#include <condition_variable>
#include <csignal>
#include <thread>

namespace asap::server {

/// How long requests that are under way get to finish at a stop.
constexpr std::chrono::seconds drainTime(5);
/// An answer may have one point for each so many bytes of `--memory`.
constexpr uint64_t memoryPerPoint = 1000;

static sigset_t heldSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (int signal : {SIGTERM, SIGINT, SIGHUP})
    sigaddset(&signals, signal);
  return signals;
}

void holdSignals() {
  sigset_t signals = heldSignals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  // A write that fails must return its error, and not end the process.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

static void waitForStop(Accelerator &accelerator, Log &log) {
  sigset_t signals = heldSignals();
  for (int signal = 0; sigwait(&signals, &signal) == 0 && signal == SIGHUP;) {
    log.info("SIGHUP: planning again; restart to read the inputs again");
    accelerator.requestPlan();
  }
}

static void maintain(const std::stop_token &stop, Accelerator &accelerator) {
  std::mutex mutex;
  std::condition_variable_any stopped;
  std::unique_lock lock(mutex);
  while (!stop.stop_requested())
    stopped.wait_for(lock, stop, accelerator.maintain(), [] { return false; });
}

tl::expected<void, std::string> serve(ServeOptions options,
                                      const AcceleratorFactory &create) {
  Log log;
  std::atomic<bool> isStopping = false;
  options.state.identity = fingerprint(options.upstream);
  options.state.maxPoints = std::min<uint64_t>(
      options.state.maxPoints, options.state.memoryBytes / memoryPerPoint);
  options.state.log = [&](bool isWarning, const std::string &text) {
    if (!isWarning)
      log.info(text);
    else if (!isStopping) // Reads fail then, because we interrupt them.
      log.warn(text);
  };

  std::chrono::milliseconds timeout(options.timeout);
  upstream::Client client(options.upstream, {.timeout = timeout});
  std::unique_ptr<Accelerator> accelerator = create(client, options.state);
  Forwarder forwarder(options.upstream, timeout, log);
  Router router(*accelerator, forwarder,
                Identity(options.upstream.headers, options.ignoredHeaders),
                options.upstream.base, client, std::move(options.rules), log);
  auto server = HttpServer::start(options.listen, options.maxRequests,
                                  std::bind_front(&Router::handle, &router));
  if (!server)
    return tl::unexpected(server.error());
  log.info("listening on http://" + (*server)->getAddress() + ", in front of " +
           options.upstream.base);
  if (!(*server)->isOnLoopback())
    log.warn("other machines can connect, without TLS: keep this address on a "
             "network that you trust");
  if (options.state.stateFolder.empty())
    log.info("with no --state, history is read again after each restart");

  std::jthread maintainer(maintain, std::ref(*accelerator));
  waitForStop(*accelerator, log);
  log.info("stopping");
  maintainer.request_stop();
  (*server)->drain(drainTime);
  isStopping = true;
  client.interrupt();
  forwarder.interrupt();
  // Lets the interrupted requests send their errors.
  (*server)->drain(std::chrono::seconds(1));
  server->reset();
  maintainer.join();
  isStopping = false;
  accelerator->save();
  log.info("stopped");
  return {};
}

} // namespace asap::server
