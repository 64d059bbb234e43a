#include "bytes/line_reader.hpp"

#include <algorithm>

#include "bytes/limits.hpp"
#include "bytes/utf8.hpp"
#include "core/fail.hpp"
#include "core/progress.hpp"

namespace semisup {

LineReader::LineReader(InputFile& file) : file_(&file) {
  file.seek(0);
  refill();
  if (buffer_.starts_with(byte_order_mark)) begin_ = byte_order_mark.size();
}

bool LineReader::refill() {
  constexpr std::size_t chunk = 1 << 16;
  buffer_.erase(0, begin_);
  feed_ -= begin_;
  return_ -= begin_;
  begin_ = 0;
  const std::size_t held = buffer_.size();
  buffer_.resize(held + chunk);
  buffer_.resize(held + file_->read(std::span(buffer_).subspan(held)));
  report_progress(file_->context(),
                  {"reading", static_cast<std::size_t>(100 * file_->fraction_read()), 100});
  return buffer_.size() > held;
}

std::size_t LineReader::find_line_end() {
  feed_ = std::min(buffer_.find('\n', std::max(feed_, begin_)), buffer_.size());
  return_ = std::min(buffer_.find('\r', std::max(return_, begin_)), buffer_.size());
  return std::min(feed_, return_);
}

std::optional<std::string_view> LineReader::next() {
  // One byte past the line's end must be there too, to tell CR from CRLF.
  while (find_line_end() + 1 >= buffer_.size() && buffer_.size() - begin_ <= max_line_bytes + 1) {
    if (!refill()) break;
  }
  if (begin_ == buffer_.size()) return {};
  const std::size_t end = find_line_end();
  const std::string_view line = std::string_view(buffer_).substr(begin_, end - begin_);
  begin_ = std::min(buffer_.size(), end + (end == return_ && feed_ == end + 1 ? 2 : 1));
  ++line_;
  if (!is_text(line)) {
    fail(
        "{} is not UTF-8 text, or holds a zero byte; save the file as \"CSV UTF-8\", or name its "
        "encoding, as with {}",
        place().text(), option("encoding", "windows-1252"));
  }
  if (line.size() > max_line_bytes) {
    fail("{} is longer than the limit, {} bytes", place().text(), max_line_bytes);
  }
  return line;
}

}  // namespace semisup
