#include "system/program.h"

#include <fcntl.h>
#include <json/reader.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <regex>
#include <sstream>
#include <thread>

namespace belfry::test {
namespace {

std::vector<char*> Pointers(Arguments& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

Program::Program(const Arguments& arguments, const Arguments& environment, const char* path) {
  Arguments words = {path};
  words.insert(words.end(), arguments.begin(), arguments.end());
  Arguments variables = environment;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("BELFRY_")) variables.emplace_back(*variable);
  }
  const std::vector<char*> argv = Pointers(words);
  const std::vector<char*> envp = Pointers(variables);
  const std::string out = folder_.Write("out", "");
  const std::string err = folder_.Write("err", "");

  pid_ = fork();
  if (pid_ < 0) throw std::system_error(errno, std::generic_category(), "fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(open(out.c_str(), O_WRONLY), STDOUT_FILENO);
  dup2(open(err.c_str(), O_WRONLY), STDERR_FILENO);
  closefrom(STDERR_FILENO + 1);
  execve(path, argv.data(), envp.data());
  _exit(127);
}

Program::~Program() {
  if (status_) return;
  Signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Program::Signal(int signal) const {
  if (!status_) kill(pid_, signal);
}

bool Program::HasExited() {
  if (int status = 0; !status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }
  return status_.has_value();
}

int Program::Wait() {
  return Eventually([&] { return HasExited(); }) ? status_.value_or(-1) : -1;
}

bool Program::Prints(const std::string& text) const {
  return Eventually([&] { return out().find(text) != std::string::npos; });
}

bool Program::Logs(const std::string& text) const {
  return Eventually([&] { return err().find(text) != std::string::npos; });
}

Json::Value Finished::Json() const {
  Json::Value json;
  std::istringstream(out) >> json;
  return json;
}

Finished Belfry(const Arguments& arguments) { return Program(arguments).Finish(); }

LiveShard::LiveShard(const std::string& content, Arguments flags) : flags_(std::move(flags)) {
  Edit(content);
  Start();
}

void LiveShard::Start() {
  Arguments arguments = {"serve", world(), "--db", database(), "--listen", address_};
  arguments.insert(arguments.end(), flags_.begin(), flags_.end());
  program_ = std::make_unique<Program>(arguments);
  address_ = LoggedAddress(*program_);
}

int LiveShard::Stop(int signal) {
  program_->Signal(signal);
  return program_->Wait();
}

Arguments LiveShard::Command(Arguments arguments) const {
  arguments.insert(arguments.begin() + 1, {"--server", address_});
  return arguments;
}

std::string LoggedAddress(Program& server, const std::string& words) {
  const std::regex line(R"((?:info |"message":"))" + words + R"(.* on ([^\s"]+)("\})?\n)");
  std::string log;
  std::smatch found;
  const auto logged = [&] { return std::regex_search(log = server.err(), found, line); };
  if (!Eventually([&] { return logged() || server.HasExited(); }) || found.empty()) {
    throw std::runtime_error("the shard did not start: " + server.err());
  }
  return found[1];
}

}  // namespace belfry::test
