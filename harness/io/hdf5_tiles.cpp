#include "harness/io/hdf5_tiles.hpp"

#include <libdeflate.h>
#include <lzf.h>

#include <tuple>

#include "harness/core/error.hpp"
#include "harness/io/hdf5_library.hpp"
#include "harness/io/input_limits.hpp"

namespace phenoproof {
namespace {

// The library converts any other type to the last.
using StoredTypes =
    std::tuple<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>;

std::array<hid_t, std::tuple_size_v<StoredTypes>> stored_types() {
  return {H5T_NATIVE_INT8,   H5T_NATIVE_UINT8, H5T_NATIVE_INT16,  H5T_NATIVE_UINT16, H5T_NATIVE_INT32,
          H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
}

template <class Visit>
void visit_numbers(size_t type_number, const LargeVector<uint8_t>& bytes, Visit visit) {
  const auto visit_as = [&]<class Number>(Number /*tag*/) {
    if (type_number-- == 0)
      visit(std::span(reinterpret_cast<const Number*>(bytes.data()), bytes.size() / sizeof(Number)));
  };
  std::apply([&](auto... tags) { (visit_as(tags), ...); }, StoredTypes{});
}

template <class Number>
uint32_t as_position(Number number) {
  if constexpr (std::is_floating_point_v<Number>) {
    const uint32_t whole = number >= 0 && number < 2e9F ? static_cast<uint32_t>(number) : kAbsent;
    return static_cast<Number>(whole) == number ? whole : kAbsent;
  } else {
    const auto wide = static_cast<uint64_t>(+number);
    return static_cast<uint32_t>(wide >> 32U) == 0 ? static_cast<uint32_t>(wide) : kAbsent;
  }
}

template <size_t kWidth>
void unshuffle(const uint8_t* __restrict from, uint8_t* __restrict to, size_t count) {
  for (size_t i = 0; i < count; ++i) {
#pragma GCC unroll 8
    for (size_t byte = 0; byte < kWidth; ++byte) to[i * kWidth + byte] = from[byte * count + i];
  }
}

}  // namespace

Hdf5Tiles::Hdf5Tiles(Hdf5Object dataset, Gaps gaps)
    : dataset_(std::move(dataset)), gaps_(gaps), rank_(dataset_.shape().size()) {
  const size_t count = dataset_.checked_count(1);
  const Hdf5Object::Handle stored = dataset_.value_type();
  const H5T_class_t kind = H5Tget_class(stored);
  if (rank_ < 1 || rank_ > 2 || (kind != H5T_INTEGER && kind != H5T_FLOAT && kind != H5T_ENUM))
    throw InputError("{}: it is not a vector or matrix of numbers.", dataset_.where());
  shape_ = {dataset_.shape()[0], rank_ == 2 ? dataset_.shape()[1] : 1};
  if (rank_ == 2 && std::max(shape_[0], shape_[1]) > kLongestSide)
    fail(fmt::format("a side is beyond the limit of {}", count_of(kLongestSide, "name")));
  const auto types = stored_types();
  while (type_number_ + 1 < types.size() && H5Tequal(stored, types[type_number_]) <= 0) ++type_number_;
  type_ = types[type_number_];
  width_ = H5Tget_size(type_);

  constexpr size_t plain_tile = size_t{1} << 16U;
  tile_ = {plain_tile / std::max<size_t>(shape_[1], 1) + 1, std::max<size_t>(shape_[1], 1)};
  tile_[0] = std::min(tile_[0], std::max<size_t>(shape_[0], 1));
  const Hdf5Object::Handle creation = dataset_.checked(H5Dget_create_plist(dataset_.id()));
  if (dataset_.field_ >= 0 || count == 0) return;
  if (H5Dget_storage_size(dataset_.id()) == 0 && gaps_ == Gaps::refused)
    fail("its values were never written");
  if (H5Pget_layout(creation) != H5D_CHUNKED) return;
  std::array<hsize_t, 2> chunk{1, 1};
  if (H5Pget_chunk(creation, 2, chunk.data()) != static_cast<int>(rank_) || chunk[0] == 0 || chunk[1] == 0)
    fail("its chunks do not fit its shape");
  tile_ = {chunk[0], chunk[1]};
  unsigned options = 0;
  raw_chunks_ = H5Tequal(stored, type_) > 0 && H5Pget_chunk_opts(creation, &options) >= 0 && options == 0;
  for (int i = 0; i < H5Pget_nfilters(creation); ++i) {
    const H5Z_filter_t filter =
        H5Pget_filter2(creation, static_cast<unsigned>(i), nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    const bool compresses = filter == H5Z_FILTER_DEFLATE || filter == kLzfFilter;
    raw_chunks_ &= compresses ? i + 1 == H5Pget_nfilters(creation) : filter == H5Z_FILTER_SHUFFLE && i == 0;
    filters_.push_back(filter);
  }
  if (!raw_chunks_) filters_.clear();
}

void Hdf5Tiles::fail(std::string_view fault) const {
  throw InputError("{}: the file is corrupt: {}. Fetch or save it again.", dataset_.where(), fault);
}

uint32_t Hdf5Tiles::fetch(const Sides& corner, LargeVector<uint8_t>& bytes) const {
  const auto lock = lock_hdf5();
  const std::array<hsize_t, 2> offset{corner[0], corner[1]};
  hsize_t size = 0;
  if (raw_chunks_ && H5Dget_chunk_storage_size(dataset_.id(), offset.data(), &size) >= 0 && size > 0) {
    if (size > 2 * tile_bytes() + 1024) fail("a chunk is larger than its values");
    bytes.resize(size);
    uint32_t skipped = 0;

#if H5_VERS_MAJOR >= 2
    size_t room = size;
    dataset_.check(H5Dread_chunk2(dataset_.id(), H5P_DEFAULT, offset.data(), &skipped, bytes.data(), &room));
#else
    dataset_.check(H5Dread_chunk(dataset_.id(), H5P_DEFAULT, offset.data(), &skipped, bytes.data()));
#endif
    return skipped;
  }
  if (raw_chunks_ && gaps_ == Gaps::refused) fail("some of its values were never written");
  std::vector<size_t> start(corner.begin(), corner.end());
  std::vector<size_t> sizes{std::min(tile_[0], shape_[0] - corner[0]),
                            std::min(tile_[1], shape_[1] - corner[1])};
  const size_t row_bytes = sizes[1] * width_;
  start.resize(rank_);
  sizes.resize(rank_);
  bytes.resize(tile_bytes());
  dataset_.read_into(type_, bytes.data(), start, sizes);
  // The rows of a tile at the right edge come packed.
  for (size_t row = sizes[0] - 1; row > 0 && row_bytes < tile_[1] * width_; --row)
    std::copy_backward(bytes.data() + row * row_bytes, bytes.data() + (row + 1) * row_bytes,
                       bytes.data() + row * tile_[1] * width_ + row_bytes);
  return ~0U;
}

Hdf5Tiles::Reader::Reader(const Hdf5Tiles& tiles)
    : tiles_(tiles), inflater_(libdeflate_alloc_decompressor(), libdeflate_free_decompressor) {
  if (!inflater_) throw std::bad_alloc();
}

void Hdf5Tiles::Reader::undo(int filter) {
  const size_t size = tiles_.tile_bytes();
  spare_.resize(size);
  bool whole = true;
  if (filter == H5Z_FILTER_DEFLATE) {
    whole = libdeflate_zlib_decompress(inflater_.get(), bytes_.data(), bytes_.size(), spare_.data(), size,
                                       nullptr) == LIBDEFLATE_SUCCESS;
  } else if (filter == kLzfFilter) {
    whole = lzf_decompress(bytes_.data(), static_cast<unsigned>(bytes_.size()), spare_.data(),
                           static_cast<unsigned>(size)) == size;
  } else {
    if (bytes_.size() != size) return;
    visit_numbers(tiles_.type_number_, bytes_, [&]<class Number>(std::span<const Number> numbers) {
      unshuffle<sizeof(Number)>(bytes_.data(), spare_.data(), numbers.size());
    });
  }
  if (!whole) tiles_.fail("a chunk cannot be decompressed");
  bytes_.swap(spare_);
}

void Hdf5Tiles::Reader::load(const Sides& corner) {
  const uint32_t skipped = tiles_.fetch(corner, bytes_);
  for (size_t i = tiles_.filters_.size(); i-- > 0;) {
    if ((skipped >> i & 1U) == 0) undo(tiles_.filters_[i]);
  }
  if (bytes_.size() != tiles_.tile_bytes()) tiles_.fail("a chunk is of the wrong size");
}

std::span<const float> Hdf5Tiles::Reader::values(const Sides& corner) {
  load(corner);
  std::span<const float> values;
  visit_numbers(tiles_.type_number_, bytes_, [&]<class Number>(std::span<const Number> numbers) {
    if constexpr (std::is_same_v<Number, float>) {
      values = numbers;
    } else {
      values_.resize(numbers.size());
      std::ranges::transform(numbers, values_.begin(),
                             [](Number number) { return static_cast<float>(number); });
      values = values_;
    }
  });
  return values;
}

std::span<const uint32_t> Hdf5Tiles::Reader::positions(const Sides& corner) {
  load(corner);
  std::span<const uint32_t> positions;
  visit_numbers(tiles_.type_number_, bytes_, [&]<class Number>(std::span<const Number> numbers) {
    if constexpr (std::is_integral_v<Number> && sizeof(Number) == 4) {
      positions = {reinterpret_cast<const uint32_t*>(numbers.data()), numbers.size()};
    } else {
      positions_.resize(numbers.size());
      std::ranges::transform(numbers, positions_.begin(), [](Number number) { return as_position(number); });
      positions = positions_;
    }
  });
  return positions;
}

}  // namespace phenoproof
