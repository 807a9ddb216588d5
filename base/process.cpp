#include "base/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <utility>

#include "base/stopping.h"

namespace tiletune {

namespace {

std::string describe_exit(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("it was ended by a signal ({})", strsignal(WTERMSIG(status)));
  return WEXITSTATUS(status) == 0 ? "" : fmt::format("it exited with {}", WEXITSTATUS(status));
}

// As exec takes them.
std::vector<char*> c_words(const std::vector<std::string>& words) {
  std::vector<char*> all(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) all[i] = const_cast<char*>(words[i].c_str());
  return all;
}

std::vector<std::string> environment_with(std::vector<std::string> variables) {
  const auto name_in = [](std::string_view text) { return text.substr(0, text.find('=')); };
  for (char** own = environ; *own != nullptr; ++own) {
    if (std::ranges::count(variables, name_in(*own), name_in) == 0) variables.emplace_back(*own);
  }
  return variables;
}

}  // namespace

Exited run_program(const std::vector<std::string>& arguments, std::chrono::duration<double> limit,
                   const std::vector<std::string>& variables) {
  give_up_if_late(Purpose::kProof);
  constexpr std::size_t kMostBytes = 1 << 20;
  constexpr int kPollMs = 10;
  const std::vector<char*> words = c_words(arguments);
  std::array<pollfd, 2> streams{};
  std::array<int, 2> write_ends{};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  for (int i = 0; i < 2; ++i) {
    std::array<int, 2> ends{-1, -1};
    if (pipe2(ends.data(), O_CLOEXEC) == 0)
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO + i);
    streams[i] = {ends[0], POLLIN, 0};
    write_ends[i] = ends[1];
  }
  posix_spawnattr_t own_group;
  posix_spawnattr_init(&own_group);
  posix_spawnattr_setflags(&own_group, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  sigaddset(&ignored_here, SIGPIPE);
  posix_spawnattr_setsigdefault(&own_group, &ignored_here);
  pid_t child = 0;
  const int error = posix_spawnp(&child, words[0], &actions, &own_group, words.data(),
                                 c_words(environment_with(variables)).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&own_group);
  for (const int end : write_ends) close(end);

  Exited exited;
  exited.started = error == 0;
  if (error != 0)
    exited.failure = fmt::format("{} cannot be started ({})", arguments[0], std::strerror(error));
  const auto deadline = std::chrono::steady_clock::now() + limit;
  int status = 0;
  for (bool running = error == 0, reading = running; running || reading;) {
    running = running && waitpid(child, &status, WNOHANG) == 0;
    reading = poll(streams.data(), streams.size(), running ? kPollMs : 0) > 0;
    for (pollfd& stream : streams) {
      if (stream.revents == 0) continue;
      std::array<char, 65536> buffer;
      const ssize_t got = read(stream.fd, buffer.data(), buffer.size());
      std::string& text = &stream == streams.data() ? exited.output : exited.errors;
      if (got > 0 && text.size() < kMostBytes) text.append(buffer.data(), got);
      if (got <= 0) close(std::exchange(stream.fd, -1));
    }
    if (std::chrono::steady_clock::now() < deadline && !is_too_late_for(Purpose::kProof)) continue;
    kill(-child, SIGKILL);
    if (running) {
      waitpid(child, &status, 0);
      exited.failure = fmt::format("it was stopped after {} s", limit.count());
    }
    break;
  }
  for (const pollfd& stream : streams) close(stream.fd);
  if (!exited.failure.empty()) give_up_if_late(Purpose::kProof);
  if (exited.failure.empty()) exited.failure = describe_exit(status);
  return exited;
}

}  // namespace tiletune
