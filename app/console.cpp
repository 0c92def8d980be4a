#include "app/commands.hpp"
#include "reports/document.hpp"

namespace phenoproof {

void Console::print(std::string_view text) const {
  if (out == nullptr) return;
  std::fputs(printable(text).c_str(), out);
  std::fflush(out);
}

void Console::note(std::string_view line) const { Console{log}.print(std::string(line) + '\n'); }

}  // namespace phenoproof
