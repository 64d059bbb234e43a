#include "round.hpp"

#include <semisup/sheet.hpp>

#include "findings.hpp"
#include "words.hpp"

namespace semisup::cli {

void RoundFlags::add_to(CommandLine& command) {
  command.section("Rows to label next");
  command.add("suggest", "N", suggest, "Pick the N most worth labeling; works with no labels too");
  command.add("audit", "N", audit, "Add N random rows to the sheet, for the estimates to rest on");
  command.add("sheet", "FILE", sheet, "Write them as a table to fill in, for --label-file");
}

void RoundFlags::check() const {
  if (audit > 0 && sheet.empty())
    refuse("--audit needs --sheet FILE, which marks its rows as random");
  if (!sheet.empty() && !wanted()) refuse("--sheet needs rows; add --suggest N or --audit N");
  for (const char* extension : {".parquet", ".xlsx", ".xls", ".ods"}) {
    if (sheet.extension() == extension) refuse("a sheet is CSV, so end its name in .csv");
  }
  check_holds_no_labels(sheet);
}

void RoundFlags::pick(const CommandLine& command, const Dataset& data, const Fit& fit,
                      SummaryExtras& extras) const {
  if (!wanted()) return;
  extras.suggestions = semisup::suggest(data.problem, fit, suggest, command.context());
  extras.audit = draw_audit(data.problem, audit, extras.suggestions, command.context());
  if (sheet.empty()) return tell(extras.suggestions, data, fit);
  write_sheet(sheet, data, fit, extras.suggestions, extras.audit);
  command.say(fmt::format("Wrote {} to {}. Fill in its column label, then add --label-file {}.",
                          count_of(extras.suggestions.size() + extras.audit.n_elem, "row"),
                          sheet.string(), sheet.string()));
}

}  // namespace semisup::cli
