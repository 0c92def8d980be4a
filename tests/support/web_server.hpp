#pragma once

#include <atomic>
#include <string>
#include <thread>
#include <vector>

namespace phenoproof {

struct Reply {
  /// All that is sent, with its headers.
  std::string bytes;
  /// The connection then stays open and silent.
  bool stalls = false;

  static Reply with_body(const std::string& body);
  /// Only the first half of the body that it announces.
  static Reply cut_short(const std::string& body, bool stalls = false);
  static Reply with_status(int status, const std::string& location = "");
};

/// Answers requests on loopback with each reply in turn, and then with the last one.
class WebServer {
 public:
  explicit WebServer(std::vector<Reply> replies);
  ~WebServer();
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;

  std::string url(const std::string& name = "file") const;
  size_t requests() const { return requests_; }

 private:
  void serve(const std::vector<Reply>& replies);

  int listener_;
  int port_ = 0;
  std::atomic<size_t> requests_ = 0;
  std::thread thread_;
};

}  // namespace phenoproof
