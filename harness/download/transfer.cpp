#include "harness/download/transfer.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <memory>
#include <optional>

#include "harness/core/progress.hpp"

namespace phenoproof {
namespace {

struct Receiver {
  CURL* curl;
  std::ofstream file;
  std::FILE* log;
  const std::function<bool()>& stopped;
  std::optional<Progress> progress = {};
  size_t received = 0;
  int write_error = 0;

  /// Negative if the server did not say.
  curl_off_t stated_length() const {
    curl_off_t length = -1;
    curl_easy_getinfo(curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    return length;
  }

  bool written() {
    if (!file && write_error == 0) write_error = errno;
    return !file.fail();
  }
};

size_t receive(char* bytes, size_t /*one*/, size_t count, void* context) {
  constexpr size_t megabyte = 1'000'000;
  Receiver& to = *static_cast<Receiver*>(context);
  if (!to.progress) {
    const auto length = static_cast<size_t>(std::max<curl_off_t>(to.stated_length(), 0));
    to.progress.emplace(to.log, static_cast<double>(length), length / megabyte, "MB");
  }
  const size_t before = std::exchange(to.received, to.received + count);
  to.progress->advance(static_cast<double>(count), to.received / megabyte - before / megabyte);
  // Without a length there is no share to show.
  if (to.log != nullptr && to.stated_length() < 0 &&
      std::bit_width(to.received / megabyte) > std::bit_width(before / megabyte))
    std::fputs(fmt::format("{} MB so far\n", to.received / megabyte).c_str(), to.log);
  to.file.write(bytes, static_cast<std::streamsize>(count));
  return to.written() ? count : 0;
}

int should_stop(void* context, curl_off_t /*to_receive*/, curl_off_t /*received*/, curl_off_t /*to_send*/,
                curl_off_t /*sent*/) {
  return static_cast<Receiver*>(context)->stopped() ? 1 : 0;
}

}  // namespace

Transfer transfer(const std::string& url, const Path& file, const DownloadOptions& options,
                  const std::function<bool()>& stopped) {
  const std::unique_ptr<CURL, void (*)(CURL*)> handle(curl_easy_init(), curl_easy_cleanup);
  if (!handle) throw std::bad_alloc();
  CURL* const curl = handle.get();
  Receiver receiver{curl, std::ofstream(file, std::ios::binary), options.log, stopped};
  std::array<char, CURL_ERROR_SIZE> detail{};
  const long patience = options.patience.count();
  curl_easy_setopt(curl, CURLOPT_URL, url.c_str());
  // This binds redirects too.
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(curl, CURLOPT_MAXREDIRS, 10L);
  curl_easy_setopt(curl, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "phenoproof");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, patience);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, patience);
  curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);
  curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail.data());
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &receiver);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_stop);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &receiver);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  const CURLcode code = receiver.written() ? curl_easy_perform(curl) : CURLE_WRITE_ERROR;
  receiver.file.close();
  if (!receiver.written())
    return {fmt::format("cannot write in {}: {}", file.parent_path().string(),
                        std::generic_category().message(receiver.write_error))};
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (code == CURLE_OK) return {"", receiver.stated_length() < 0};
  if (code == CURLE_HTTP_RETURNED_ERROR)
    return {fmt::format("the server answered {}", status), status >= 500 || status == 408 || status == 429};
  if (code == CURLE_UNSUPPORTED_PROTOCOL) return {"it leads to something other than http or https"};
  return {detail[0] != '\0' ? detail.data() : curl_easy_strerror(code),
          code != CURLE_URL_MALFORMAT && code != CURLE_TOO_MANY_REDIRECTS &&
              code != CURLE_PEER_FAILED_VERIFICATION && code != CURLE_ABORTED_BY_CALLBACK};
}

}  // namespace phenoproof
