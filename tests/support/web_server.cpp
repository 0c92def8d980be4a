#include "tests/support/web_server.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <stdexcept>

namespace phenoproof {

Reply Reply::with_body(const std::string& body) {
  return {
      fmt::format("HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{}", body.size(), body)};
}

Reply Reply::cut_short(const std::string& body, bool stalls) {
  const std::string whole = with_body(body).bytes;
  return {whole.substr(0, whole.size() - body.size() / 2), stalls};
}

Reply Reply::with_status(int status, const std::string& location) {
  return {fmt::format("HTTP/1.1 {} Status\r\nConnection: close\r\nContent-Length: 0\r\n{}\r\n", status,
                      location.empty() ? "" : "Location: " + location + "\r\n")};
}

WebServer::WebServer(std::vector<Reply> replies) : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* const generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, generic, size) != 0 || listen(listener_, 8) != 0 ||
      getsockname(listener_, generic, &size) != 0)
    throw std::runtime_error("cannot listen on loopback");
  port_ = ntohs(address.sin_port);
  thread_ = std::thread(&WebServer::serve, this, std::move(replies));
}

WebServer::~WebServer() {
  shutdown(listener_, SHUT_RDWR);
  thread_.join();
  close(listener_);
}

std::string WebServer::url(const std::string& name) const {
  return fmt::format("http://127.0.0.1:{}/{}", port_, name);
}

void WebServer::serve(const std::vector<Reply>& replies) {
  std::vector<int> stalled;
  for (int client = 0; (client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
    std::string request;
    for (char letter = 0; !request.ends_with("\r\n\r\n") && read(client, &letter, 1) == 1;) request += letter;
    const Reply& reply = replies[std::min(requests_++, replies.size() - 1)];
    send(client, reply.bytes.data(), reply.bytes.size(), MSG_NOSIGNAL);
    if (reply.stalls) {
      stalled.push_back(client);
    } else {
      close(client);
    }
  }
  for (const int client : stalled) close(client);
}

}  // namespace phenoproof
