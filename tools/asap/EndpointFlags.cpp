#include "tools/asap/EndpointFlags.h"

void asap::addEndpointFlags(Flags &flags, upstream::EndpointOptions &options) {
  auto addHeader = [&options](llvm::StringRef text) {
    return upstream::parseHeader(text).map(
        [&](const auto &header) { options.headers.push_back(header); });
  };
  flags.add("--header", "'NAME: VALUE'", "Send this with each request",
            addHeader, Flags::Times::Many);
  flags.addText("--password-file", "FILE",
                "Read the password of the URL's user from here",
                options.passwordFile);
  flags.addText("--bearer-token-file", "FILE", "Send the token in this file",
                options.bearerTokenFile);
  flags.addText("--ca-file", "FILE",
                "Trust these authorities, in place of the system's",
                options.caFile);
  flags.addText("--cert-file", "FILE", "Present this client certificate",
                options.certificateFile);
  flags.addText("--key-file", "FILE", "The key of that certificate",
                options.keyFile);
}
