#pragma once

#include <chrono>
#include <cstdio>
#include <functional>
#include <mutex>
#include <string>

namespace phenoproof {

/// Told by a long computation what share of itself is done.
using ReportShare = std::function<void(double)>;

/// Shows how far a run is: a bar with the time remaining on a terminal, a line for each tenth elsewhere.
class Progress {
 public:
  /// A null stream shows nothing.
  Progress(std::FILE* stream, double total_work, size_t total_items, std::string unit = "fits");
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// Safe to call from any thread.
  void advance(double work, size_t items = 0);

 private:
  std::FILE* stream_;
  bool terminal_;
  double total_work_;
  size_t total_items_;
  std::string unit_;
  std::mutex mutex_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double work_ = 0;
  size_t items_ = 0;
  double shown_at_ = 0;
  int shown_tenths_ = 0;
};

/// "45 s", "3 min 20 s", "2 h 05 min".
std::string describe_duration(double seconds);

}  // namespace phenoproof
