#include "report/confusion.hpp"

#include <algorithm>

#include "report/plot.hpp"
#include "report/words.hpp"

namespace semisup::report {

Drawing confusion_panel(std::vector<std::string> names, const std::string& title,
                        const arma::mat& shares, double width) {
  const std::size_t classes = names.size();
  if (shares.col(classes).max() > 0) names.emplace_back("none");
  constexpr double top = 22;
  const double size = std::min(10.5, 0.6 * width / classes);
  double widest = 0;
  for (const std::string& name : names) widest = std::max(widest, text_width(name, size));
  widest = std::min(widest, 0.3 * width);
  const double left = widest + 21;
  const double side = std::min(100.0, (width - left - 1) / names.size());
  const bool upright = widest < side;
  const double bottom = top + side * classes;

  Drawing drawing({width, bottom + (upright ? size : widest) + 26}, "Confusions of " + title);
  draw_title(drawing, left, title);
  drawing.text({6, (top + bottom) / 2}, "True", {.anchor = "middle", .angle = -90});
  drawing.text({left + side * names.size() / 2, drawing.size().y - 7}, "Predicted",
               {.anchor = "middle"});
  const Font beside{.size = size, .anchor = "end", .color = soft_ink, .room = widest + 1};
  Font below = beside;
  below.anchor = upright ? "middle" : "end";
  below.angle = upright ? 0 : -90;
  for (std::size_t answer = 0; answer < names.size(); ++answer) {
    const double x = left + side * (answer + 0.5);
    drawing.text({x, bottom + (upright ? 10 : 5)}, names[answer], below);
    for (std::size_t k = 0; k < classes; ++k) {
      const double y = top + side * (k + 0.5);
      const double share = shares(k, answer);
      if (answer == 0) drawing.text({left - 5, y}, names[k], beside);
      if (share <= 0.005) continue;
      // The root makes a few percent visible.
      drawing.box({x - side / 2, y - side / 2}, {side, side},
                  tint("#08457e", std::pow(share, 0.7)));
      if (side < 14) continue;
      drawing.text({x, y}, whole(100 * share),
                   {.size = std::min(12.0, side / 2.2),
                    .anchor = "middle",
                    .color = share > 0.45 ? "#fff" : ink});
    }
  }
  drawing.box({left, top}, {side * names.size(), side * classes}, "none", rule_gray);
  return drawing;
}

}  // namespace semisup::report
