#include "kernels/user/launch/worker.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <csignal>
#include <cstring>

#include "base/errors.h"

namespace tiletune::user {
namespace {

// Beyond what a kernel's own exit() is likely to give.
constexpr int kAnswered = 120;
constexpr int kFailed = 121;
constexpr std::int64_t kTickUs = 50'000;

// Set only in a worker, for its signal handler.
const SharedBytes* last_words = nullptr;
const char* library_name = nullptr;
Purpose workers_purpose = Purpose::kProof;
std::int64_t ticks_left = 0;

void note_frames_and_die(int signal) {
  std::array<void*, 32> frames{};
  // The heap may be in any state, so this may hang.
  std::signal(SIGALRM, SIG_DFL);
  alarm(1);
  const int count = backtrace(frames.data(), frames.size());
  // The first two are this handler and the kernel's return from it; the third is no return address.
  for (int i = 2; i < count; ++i) {
    Dl_info home{};
    if (dladdr(frames[i], &home) == 0 || std::strcmp(home.dli_fname, library_name) != 0) continue;
    const std::uintptr_t offset =
        static_cast<char*>(frames[i]) - static_cast<char*>(home.dli_fbase) - (i == 2 ? 0 : 1);
    last_words->append({reinterpret_cast<const char*>(&offset), sizeof offset});
  }
  raise(signal);
}

// A kernel may spin or sleep for ever, so its worker looks at the clock for it.
void on_tick(int /*signal*/) {
  if (is_too_late_for(workers_purpose)) _exit(kFailed);
  if (--ticks_left == 0) raise(SIGPROF);
}

// The limit counts processor time, so that a busy machine fails no candidate.
void arm(double limit_s) {
  static std::array<char, 1 << 16> signal_stack;
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_flags = 0, .ss_size = signal_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = note_frames_and_die;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF})
    sigaction(signal, &action, nullptr);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  const auto limit_us = static_cast<std::int64_t>(limit_s * 1e6) + 1;
  const itimerval timer{{}, {limit_us / 1'000'000, limit_us % 1'000'000}};
  setitimer(ITIMER_PROF, &timer, nullptr);
  ticks_left = (10 * limit_us + 5'000'000) / kTickUs;  // for one that sleeps
  std::signal(SIGALRM, on_tick);
  const itimerval ticks{{0, kTickUs}, {0, kTickUs}};
  setitimer(ITIMER_REAL, &ticks, nullptr);
  on_exit([](int code, void*) { _exit(code); }, nullptr);  // the parent's handlers are not ours
}

Library load_library(const char* symbol) {
  void* handle = dlopen(library_name, RTLD_LAZY);
  Library library{handle == nullptr ? nullptr : dlsym(handle, symbol)};
  if (library.symbol == nullptr) throw std::runtime_error(dlerror());
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
        if (std::strcmp(object->dlpi_name, library_name) != 0) return 0;
        Library& ours = *static_cast<Library*>(found);
        ours.base = object->dlpi_addr;
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
          if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)
            ours.constants = std::bit_cast<std::byte*>(ours.base + segment.p_vaddr);
          if (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) != 0)
            ours.variables = {std::bit_cast<std::byte*>(ours.base + segment.p_vaddr),
                              segment.p_memsz};
        }
        return 1;
      },
      &library);
  return library;
}

[[noreturn]] void be_worker(const char* symbol, const WorkerLimits& limits,
                            const std::function<std::string(const Library&)>& work) {
  __fpurge(stdout);
  show_prints(false);
  if (limits.confine) limits.confine();
  arm(limits.processor_s);
  try {
    const std::string answer = work(load_library(symbol));
    std::fflush(stdout);
    if (last_words->append(answer)) _exit(kAnswered);
  } catch (const std::exception& error) {
    last_words->append(error.what());
  }
  _exit(kFailed);
}

std::string crash_text(int signal) {
  if (signal == SIGFPE) return "it divides by zero";
  const bool is_trap = signal == SIGILL || signal == SIGTRAP;
  return fmt::format("it crashed ({}){}", strsignal(signal),
                     is_trap ? ", as an index beyond an array makes it do" : "");
}

InputError out_of_resources() {
  return {"worker", fmt::format("it cannot be started ({})", std::strerror(errno)),
          "Free some memory, or use fewer --jobs"};
}

}  // namespace

SharedBytes::SharedBytes() : descriptor_(memfd_create("tiletune", MFD_CLOEXEC)) {
  if (descriptor_ < 0) throw out_of_resources();
}

SharedBytes::~SharedBytes() { close(descriptor_); }

bool SharedBytes::append(std::string_view bytes) const {
  for (ssize_t written = 0; !bytes.empty(); bytes.remove_prefix(written)) {
    written = write(descriptor_, bytes.data(), bytes.size());
    if (written <= 0) return false;
  }
  return true;
}

std::string SharedBytes::contents() const {
  std::string bytes(lseek(descriptor_, 0, SEEK_END), '\0');
  for (ssize_t at = 0, got = 0; at < std::ssize(bytes); at += got) {
    got = pread(descriptor_, &bytes[at], bytes.size() - at, at);
    if (got <= 0) throw out_of_resources();
  }
  return bytes;
}

void show_prints(bool shown) {
  std::fflush(stdout);
  dup2(shown ? STDERR_FILENO : open("/dev/null", O_WRONLY), STDOUT_FILENO);
}

WorkerEnd run_in_worker(const std::filesystem::path& library, const char* symbol,
                        const WorkerLimits& limits,
                        const std::function<std::string(const Library&)>& work) {
  give_up_if_late(limits.purpose);
  const SharedBytes channel;
  const pid_t child = fork();
  if (child < 0) throw out_of_resources();
  if (child == 0) {
    last_words = &channel;
    library_name = library.c_str();
    workers_purpose = limits.purpose;
    setpgid(0, 0);
    be_worker(symbol, limits, work);
  }
  // It is reaped last, so that no other group can have taken its number.
  siginfo_t ended{};
  while (waitid(P_PID, child, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR) {
  }
  kill(-child, SIGKILL);
  int status = 0;
  waitpid(child, &status, 0);
  if (!WIFEXITED(status) || WEXITSTATUS(status) != kAnswered) give_up_if_late(limits.purpose);

  WorkerEnd end;
  std::string said = channel.contents();
  if (WIFSIGNALED(status)) {
    end.timed_out = WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGALRM;
    end.failure = end.timed_out
                      ? fmt::format("it was still running after {:g} s", limits.processor_s)
                      : crash_text(WTERMSIG(status));
    end.frames.resize(std::min<std::size_t>(said.size() / sizeof(std::uintptr_t), 32));
    said.copy(reinterpret_cast<char*>(end.frames.data()),
              end.frames.size() * sizeof(std::uintptr_t));
  } else if (WEXITSTATUS(status) == kAnswered) {
    end.answer = std::move(said);
  } else {
    end.failure = WEXITSTATUS(status) == kFailed
                      ? "it failed: " + said.substr(0, 300)
                      : fmt::format("it exited with {}, or called a function that nothing defines",
                                    WEXITSTATUS(status));
  }
  return end;
}

}  // namespace tiletune::user
