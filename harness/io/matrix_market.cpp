#include "harness/io/matrix_market.hpp"

#include <fast_float/fast_float.h>

#include <cmath>
#include <mutex>

#include "harness/core/error.hpp"
#include "harness/core/parallel.hpp"
#include "harness/core/text.hpp"
#include "harness/io/byte_stream.hpp"

namespace phenoproof {
namespace {

// Whole lines, about a megabyte at a time.
class LineBlocks {
 public:
  explicit LineBlocks(const Path& path) : path_(path), bytes_(path) {}

  /// Each block ends with a line feed. It is empty at the end of the file.
  void next(LargeVector<char>& text) {
    constexpr size_t block_size = size_t{1} << 20U;
    text.resize(rest_.size() + block_size + 1);
    std::ranges::copy(rest_, text.begin());
    const size_t count = bytes_.read(text.data() + rest_.size(), block_size);
    text.resize(rest_.size() + count);
    if (count < block_size && !text.empty()) text.push_back('\n');
    const auto end = std::find(text.rbegin(), text.rend(), '\n').base();
    if (end == text.begin() && !text.empty())
      throw InputError("{}: a line is beyond the limit of 1 MB, so this is no Matrix Market file.",
                       path_.string());
    rest_.assign(end, text.end());
    text.erase(end, text.end());
  }

  void put_back(std::string_view lines) { rest_.insert(0, lines); }

 private:
  Path path_;
  ByteStream bytes_;
  std::string rest_;
};

struct MarketHeader {
  size_t rows = 0;
  size_t columns = 0;
  size_t entries = 0;
  /// Otherwise every entry is 1.
  bool has_values = true;
  bool cells_in_rows = false;
  size_t lines = 0;
};

// Stops at the line feed at the latest, as do the others.
void skip_blanks(const char*& at) {
  while (*at == ' ' || *at == '\t' || *at == '\r') ++at;
}

bool read_general_number(const char*& at, const char* end, double& number) {
  const auto [after, error] = fast_float::from_chars(*at == '+' ? at + 1 : at, end, number);
  at = after;
  return error == std::errc() && static_cast<unsigned char>(*at) <= ' ';
}

// R writes even a position as 1e+05.
inline bool read_market_number(const char*& at, const char* end, double& number) {
  skip_blanks(at);
  const char* after = at;
  uint64_t whole = 0;
  for (unsigned digit = 0; (digit = static_cast<unsigned>(*after - '0')) < 10; ++after)
    whole = whole * 10 + digit;
  if (after == at || after - at > 15 || static_cast<unsigned char>(*after) > ' ')
    return read_general_number(at, end, number);
  number = static_cast<double>(static_cast<int64_t>(whole));
  at = after;
  return true;
}

inline bool read_whole(const char*& at, const char* end, size_t least, size_t most, size_t& whole) {
  double number = 0;
  if (!read_market_number(at, end, number) || !(number >= 0 && number < 1e15)) return false;
  const auto truncated = static_cast<int64_t>(number);
  whole = static_cast<size_t>(truncated);
  return static_cast<double>(truncated) == number && whole >= least && whole <= most;
}

std::string quoted_line(const char* start, const char* end) {
  return printable(trim(std::string_view(start, std::find(start, end, '\n')).substr(0, 80)));
}

MarketHeader read_market_header(LineBlocks& blocks, const Path& path) {
  LargeVector<char> text;
  blocks.next(text);
  const char* at = text.data();
  const char* const end = at + text.size();
  if (std::string_view(at, end).starts_with("\xEF\xBB\xBF")) at += 3;
  const std::string banner = quoted_line(at, end);
  const Names words = split_words(lower_case(banner), " \t");
  if (words.size() != 5 || words[0] != "%%matrixmarket" || words[1] != "matrix" || words[2] != "coordinate" ||
      !position_of({"integer", "unsigned-integer", "real", "double", "pattern"}, words[3]) ||
      words[4] != "general") {
    throw InputError(
        "{}:1: expected '%%MatrixMarket matrix coordinate integer general', or 'real', found '{}'. Save it "
        "as a general sparse matrix.",
        path.string(), banner);
  }
  MarketHeader header{.has_values = words[3] != "pattern", .lines = 1};
  for (; at < end && (*at == '%' || quoted_line(at, end).empty()); ++header.lines)
    at = std::find(at, end, '\n') + 1;
  const std::string found = quoted_line(at, end);
  bool valid = at < end;
  for (size_t* size : {&header.rows, &header.columns, &header.entries})
    valid = valid && read_whole(at, end, 0, SIZE_MAX, *size);
  if (!valid || !quoted_line(at, end).empty())
    throw InputError("{}:{}: expected the numbers of rows, columns and entries, found '{}'.", path.string(),
                     header.lines, found);
  blocks.put_back({std::find(at, end, '\n') + 1, end});
  return header;
}

// The entries of a block. Those of one cell mostly come together, as one run.
struct MarketEntries {
  struct Run {
    uint32_t cell;
    uint32_t count;
  };
  std::vector<Run> runs;
  SparseRow genes;
  size_t lines = 0;
  /// The last line, if it is no entry.
  std::optional<std::string> fault;

  void parse(const LargeVector<char>& text, const MarketHeader& header) {
    const char* const end = text.data() + text.size();
    genes.resize(static_cast<size_t>(std::ranges::count(text, '\n')));
    size_t count = 0;
    for (const char* at = text.data(); at < end; ++at) {
      const char* const start = at;
      ++lines;
      skip_blanks(at);
      if (*at == '\n') continue;
      size_t gene = 0;
      size_t cell = 0;
      double value = 1;
      const bool valid = read_whole(at, end, 1, header.rows, gene) &&
                         read_whole(at, end, 1, header.columns, cell) &&
                         (!header.has_values || read_market_number(at, end, value));
      skip_blanks(at);
      if (!valid || *at != '\n' || !(std::abs(value) <= std::numeric_limits<float>::max())) {
        fault = quoted_line(start, end);
        return;
      }
      if (header.cells_in_rows) std::swap(gene, cell);
      if (runs.empty() || runs.back().cell != cell - 1) runs.push_back({static_cast<uint32_t>(cell - 1), 0});
      ++runs.back().count;
      genes.columns[count] = static_cast<uint32_t>(gene - 1);
      genes.values[count++] = static_cast<float>(value);
    }
    genes.resize(count);
  }
};

// Threads take turns to inflate a block, and parse it while the next one does.
std::vector<MarketEntries> read_market_entries(LineBlocks& blocks, const MarketHeader& header,
                                               const Path& path) {
  std::vector<MarketEntries> parts;
  std::mutex mutex;
  size_t entries = 0;
  bool stop = false;
  parallel_for(static_cast<size_t>(thread_count()), [&](size_t) {
    LargeVector<char> text;
    std::unique_lock lock(mutex);
    while (!stop && (blocks.next(text), !text.empty())) {
      const size_t index = parts.size();
      parts.emplace_back();
      lock.unlock();
      MarketEntries part;
      part.parse(text, header);
      lock.lock();
      entries += part.genes.size();
      stop = stop || part.fault || entries > header.entries;
      parts[index] = std::move(part);
    }
  });
  size_t line = header.lines;
  for (const MarketEntries& part : parts) {
    line += part.lines;
    if (part.fault) {
      throw InputError("{}:{}: expected a row from 1 to {}, a column from 1 to {}{}, found '{}'.",
                       path.string(), line, header.rows, header.columns,
                       header.has_values ? " and a finite number" : "", *part.fault);
    }
  }
  if (entries != header.entries) {
    throw InputError("{}: it declares {}, but holds {}. The file is damaged or cut short.", path.string(),
                     count_of(header.entries, "value"),
                     entries > header.entries ? "more" : std::to_string(entries));
  }
  return parts;
}

}  // namespace

SparseRows read_matrix_market(const Path& path, size_t cells, size_t genes) {
  LineBlocks blocks(path);
  MarketHeader header = read_market_header(blocks, path);
  header.cells_in_rows = header.rows != genes;
  if (std::pair(header.rows, header.columns) !=
      (header.cells_in_rows ? std::pair(cells, genes) : std::pair(genes, cells))) {
    throw InputError(
        "{}: it is {} by {}, but the files beside it list {} and {}. They must be of one sample, with one "
        "name a line and no heading.",
        path.string(), header.rows, header.columns, count_of(genes, "feature"), count_of(cells, "barcode"));
  }
  std::vector<MarketEntries> parts = read_market_entries(blocks, header, path);
  std::vector<size_t> next(cells + 1);
  for (const MarketEntries& part : parts) {
    for (const auto [cell, count] : part.runs) next[cell + 1] += count;
  }
  std::partial_sum(next.begin(), next.end(), next.begin());
  SparseRows matrix(genes, next);
  for (MarketEntries& part : parts) {
    size_t first = 0;
    for (const auto [cell, count] : part.runs) {
      matrix.set_columns(next[cell], {part.genes.columns.data() + first, count});
      matrix.set_values(next[cell], {part.genes.values.data() + first, count});
      next[cell] += count;
      first += count;
    }
    part = {};
  }
  return matrix;
}

}  // namespace phenoproof
