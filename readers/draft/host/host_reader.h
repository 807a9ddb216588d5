// Follows host code as far as it is plain arithmetic. See host_launch.h.
#pragma once

#include <deque>

#include "readers/draft/host/host_launch.h"

namespace tiletune::draft {

class HostReader {
 public:
  HostReader(const Outline& outline, const std::string& entry, const Device& device,
             const Scale& scale);

  std::optional<HostLaunch> read();

 private:
  enum class Flow { kNext, kBreak, kContinue, kReturn };

  struct Variable {
    Quantity value{};
    std::string type{};
  };

  struct Frame {
    const Function* function = nullptr;
    std::map<std::string, Variable> variables{};
    std::map<std::string, std::string> types{};  // of template parameters
    Quantity result{};
  };

  // What an assignment can change.
  struct Place {
    std::string name;  // with its index, if it is an element
    bool is_field;
  };

  struct Operator {
    std::size_t at;
    std::string text;
  };

  // Code may loop or recurse for ever, and nest without bound. Each step holds one of these.
  class Step {
   public:
    explicit Step(HostReader& reader, Span span);
    Step(const Step&) = delete;
    ~Step() { --reader_.depth_; }
    [[nodiscard]] bool may_go_on() const;

   private:
    HostReader& reader_;
  };

  // host_launch.cpp
  [[nodiscard]] bool is_launch(std::size_t token) const;
  [[nodiscard]] bool leads_to_launch(Span span) const;
  [[nodiscard]] const Function* outermost() const;
  void take_launch(std::size_t token);
  [[nodiscard]] std::string template_argument(Span span);

  // host_statements.cpp
  [[nodiscard]] std::size_t end_of_statement(std::size_t first, std::size_t limit,
                                             int depth = 0) const;
  Flow run_block(Span span);
  Flow run_statement(Span span);
  Flow run_choice(Span span);
  void forget_zeros_set_in(Span span);
  Flow run_loop(Span span);
  Flow run_in_doubt(Span span, const std::set<std::string>& guesses);
  void run_simple(Span span);
  bool run_declaration(Span span);
  void fill_record(const Record& record, Span values);

  // host_expressions.cpp
  Quantity value_of(Span span);
  [[nodiscard]] std::optional<Operator> outermost_operator(Span span);
  Quantity value_of_operator(Span span, const Operator& outer);
  Quantity value_of_operand(Span span);
  [[nodiscard]] bool is_type(Span span);
  [[nodiscard]] std::string resolved_type(std::string type) const;
  std::optional<Place> place_of(Span span);
  Variable* variable(const std::string& name);
  Quantity load(const Place& place);
  void store(const Place& place, Quantity value);
  Quantity guess(const std::string& name, const std::string& type);

  // host_calls.cpp
  Quantity value_of_call(Span callee, Span list);
  std::optional<Quantity> value_of_known_call(std::string_view name,
                                              const std::vector<Span>& given);
  Quantity run_function(const Function& function, const std::vector<Span>& template_arguments,
                        const std::vector<Span>& given);

  const Outline& outline_;
  const user::Tokens& tokens_;
  const std::string& entry_;
  const Device& device_;
  const Scale& scale_;

  std::set<std::string, std::less<>> launchers_;  // the functions that lead to the launch
  std::deque<Frame> frames_{1};                   // the first holds the globals
  std::set<std::string> doubts_;                  // what the conditions around this point rest on
  HostLaunch launch_;
  bool is_launched_ = false;
  int depth_ = 0;
  std::size_t tokens_read_ = 0;
};

}  // namespace tiletune::draft
