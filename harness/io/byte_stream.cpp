#include "harness/io/byte_stream.hpp"

#include <isa-l/igzip_lib.h>

#include <algorithm>

#include "harness/core/error.hpp"

namespace phenoproof {
namespace {

[[noreturn]] void fail_to_read(const Path& path) {
  throw InputError("{}: cannot be read: {}.", path.string(), std::generic_category().message(errno));
}

}  // namespace

ByteStream::ByteStream(const Path& path) : path_(path), file_(std::fopen(path.c_str(), "rb"), std::fclose) {
  if (!file_) fail_to_read(path);
  if (has_input() && std::string_view(input_.data(), input_.size()).starts_with("\x1F\x8B")) {
    gzip_ = std::make_shared<inflate_state>();
    isal_inflate_init(gzip_.get());
    gzip_->crc_flag = ISAL_GZIP;
  }
}

size_t ByteStream::read(char* to, size_t count) {
  if (gzip_) return unpack(to, count);
  const size_t waiting = std::min(count, input_.size() - input_used_);
  std::copy_n(input_.data() + input_used_, waiting, to);
  input_used_ += waiting;
  return waiting + read_stored(to + waiting, count - waiting);
}

double ByteStream::share_read() const {
  std::error_code has_no_size;
  const size_t used = bytes_read_ - (input_.size() - input_used_);
  return static_cast<double>(used + 1) / (static_cast<double>(file_size(path_, has_no_size)) + 1);
}

size_t ByteStream::read_stored(char* to, size_t count) {
  const size_t given = std::fread(to, 1, count, file_.get());
  if (std::ferror(file_.get()) != 0) fail_to_read(path_);
  bytes_read_ += given;
  return given;
}

bool ByteStream::has_input() {
  if (input_used_ == input_.size()) {
    input_.resize(size_t{1} << 16U);
    input_.resize(read_stored(input_.data(), input_.size()));
    input_used_ = 0;
  }
  return !input_.empty();
}

size_t ByteStream::unpack(char* to, size_t count) {
  inflate_state& state = *gzip_;
  state.next_out = reinterpret_cast<uint8_t*>(to);
  state.avail_out = static_cast<uint32_t>(count);
  while (state.avail_out > 0) {
    // bgzip and `cat` join several streams, and archives pad the last with zeros.
    if (state.block_state == ISAL_BLOCK_FINISH) {
      while (has_input() && input_[input_used_] == 0) ++input_used_;
      if (!has_input()) break;
      isal_inflate_reset(&state);
      state.crc_flag = ISAL_GZIP;
    }
    const bool ended = !has_input();
    const uint32_t room = state.avail_out;
    state.next_in = reinterpret_cast<uint8_t*>(input_.data() + input_used_);
    state.avail_in = static_cast<uint32_t>(input_.size() - input_used_);
    const int status = isal_inflate(&state);
    input_used_ = input_.size() - state.avail_in;
    if (status != ISAL_DECOMP_OK ||
        (ended && state.avail_out == room && state.block_state != ISAL_BLOCK_FINISH)) {
      throw InputError("{}: its gzip stream is damaged or cut short. Download or copy it again.",
                       path_.string());
    }
  }
  return count - state.avail_out;
}

}  // namespace phenoproof
